package dev.tidemark.internal.connector.file;

import com.google.common.hash.Hashing;
import dev.tidemark.internal.spi.source.Survey;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;

/** An even sample of a stream of unknown length. Picking by hash repeats exactly, and follows no rhythm in the data. */
final class FileSample {
    private record Pick(int rank, long ordinal, FileReader.Line line) {}

    private final PriorityQueue<Pick> picks =
            new PriorityQueue<>(Comparator.comparingInt(Pick::rank).reversed());
    private final int size;
    private long offered;
    private long bytes;
    private int worstRank = Integer.MAX_VALUE;

    FileSample(int size) {
        this.size = size;
    }

    void offer(FileReader.Line line) {
        int rank = Hashing.murmur3_32_fixed().hashLong(offered++).asInt();
        if (rank > worstRank) {
            return;
        }
        picks.add(new Pick(rank, offered, line));
        bytes += line.bytes();
        while (picks.size() > size || (bytes > Survey.SAMPLE_BYTES && picks.size() > 1)) {
            Pick dropped = picks.remove();
            bytes -= dropped.line().bytes();
            worstRank = dropped.rank();
        }
    }

    List<FileReader.Line> lines() {
        return picks.stream()
                .sorted(Comparator.comparingLong(Pick::ordinal))
                .map(Pick::line)
                .toList();
    }
}
