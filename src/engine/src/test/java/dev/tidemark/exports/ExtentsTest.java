package dev.tidemark.exports;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.collect.Comparators;
import com.google.common.primitives.UnsignedBytes;
import dev.tidemark.internal.document.Cursor;
import dev.tidemark.internal.document.CursorKind;
import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.document.Times;
import dev.tidemark.internal.export.Session;
import dev.tidemark.internal.spi.source.Extent;
import dev.tidemark.internal.spi.source.Grid;
import dev.tidemark.internal.spi.source.TableView;
import dev.tidemark.internal.table.TableDocuments;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A false edge would delete a document that exists, so the warehouses must order names exactly as the sources do. */
class ExtentsTest extends OnBothWarehouses {
    private static final List<String> PIECES =
            List.of("a", "b", "-", " ", "/", "/", "\1", "\0", "'", "\\", "é", "\uFF5E", "😀");
    private static final Comparator<String> BY_SEGMENT = Comparator.comparing(
            name -> Splitter.on('/').split(name),
            Comparators.lexicographical(Comparator.<String, byte[]>comparing(
                    segment -> segment.getBytes(UTF_8), UnsignedBytes.lexicographicalComparator())));

    @Test
    void countsAndMarksFollowTheOrderOfSegments() {
        Random random = new Random(7);
        List<String> names = Stream.generate(() -> "n"
                        + random.ints(4, 0, PIECES.size()).mapToObj(PIECES::get).collect(joining()))
                .distinct()
                .limit(60)
                .sorted(BY_SEGMENT)
                .toList();
        ChangingSource source = new ChangingSource(false);
        names.forEach(name -> source.write(name, T.plusSeconds(names.indexOf(name)), ChangingSource.Life.LIVE));
        rig.madeSource = source;
        rig.source = "{type: firestore, project: demo-simulation, collection: orders, emulator: '127.0.0.1:1'}";
        rig.settings = "cursor: changed";
        rig.run(Rig.Tap.NONE);
        Session session = rig.session(Rig.Tap.NONE);
        Cursor cursor = new Cursor(FieldPath.of("changed"), CursorKind.TIMESTAMP);
        TableView table = new TableDocuments(
                session.table(),
                session.table().read(),
                cursor,
                null,
                null,
                session.conversion().rowMaker(cursor));

        List<Extent> extents = List.of(
                new Extent.Names(null, names.get(7)),
                new Extent.Names(names.get(7), names.get(20)),
                new Extent.Names(names.get(41), null));
        assertThat(table.count(extents)).containsExactly(7L, 13L, 19L);
        assertThat(table.marks(List.of(Extent.ALL), 1)).containsExactly(names.subList(1, 60));
        assertThat(table.marks(extents, 10)).containsExactly(List.of(), List.of(names.get(17)), List.of(names.get(51)));

        Map<String, Long> segments = new TreeMap<>(BY_SEGMENT);
        names.forEach(name -> segments.merge(Splitter.on('/').splitToList(name).get(0), 1L, Long::sum));
        assertThat(table.countBySegment()).isEqualTo(new HashMap<>(segments));
        assertThat(table.count(segments.keySet().stream().map(Extent::under).toList()))
                .containsExactlyElementsOf(segments.values());

        long first = Times.micros(T);
        assertThat(table.count(List.of(
                        new Extent.Cursors(Long.MIN_VALUE, first + 1),
                        new Extent.Cursors(first + 50_000_000, Long.MAX_VALUE))))
                .containsExactly(1L, 10L);
        Grid grid = Grid.over(List.of(first + 3_000_000, first + 10_000_000, first + 55_000_000), 130, 1_000)
                .orElseThrow();
        assertThat(table.count(grid, List.of(Extent.ALL))).isEqualTo(table.count(List.copyOf(grid.cells())));
        assertThat(table.count(grid, extents).stream()
                        .mapToLong(Long::longValue)
                        .sum())
                .isEqualTo(39);
    }
}
