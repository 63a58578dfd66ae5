package dev.tidemark.internal.spi.source;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class GridTest {
    @Test
    void cellsAdjoinAndAreNumberedAsTheirPiecesSay() {
        Random random = new Random(1);
        for (int round = 0; round < 300; round++) {
            long unit = random.nextBoolean() ? 1 : 1_000;
            List<Long> sample = random.longs(1 + random.nextInt(200))
                    .map(any -> (any >> random.nextInt(64)) / unit * unit)
                    .boxed()
                    .toList();
            int wanted = random.nextInt(2_000);
            Grid.over(sample, wanted, unit).ifPresent(grid -> {
                List<Extent.Cursors> cells = grid.cells();
                assertThat(cells.size()).isLessThanOrEqualTo(Math.max(32, wanted) + 2);
                assertThat(cells.stream().skip(1).map(Extent.Cursors::from))
                        .containsExactlyElementsOf(cells.stream()
                                .limit(cells.size() - 1)
                                .map(Extent.Cursors::until)
                                .toList())
                        .allMatch(edge -> edge % unit == 0);
                assertThat(cells).allMatch(cell -> cell.from() < cell.until());
                assertThat(grid.pieces())
                        .allMatch(piece -> cells.get(piece.first()).from() == piece.from());
            });
        }
    }

    @Test
    void aStrayPositionLeavesTheOthersFinelyCut() {
        List<Long> sample = LongStream.range(0, 1_000)
                .map(i -> i == 0 ? -1L << 60 : 1_000 * i)
                .boxed()
                .toList();

        List<Extent.Cursors> cells = Grid.over(sample, 3_200, 1).orElseThrow().cells();

        assertThat(cells.stream().filter(cell -> cell.from() >= 50_000 && cell.from() < 999_000))
                .isNotEmpty()
                .allMatch(cell -> cell.until() - cell.from() <= 320);
    }
}
