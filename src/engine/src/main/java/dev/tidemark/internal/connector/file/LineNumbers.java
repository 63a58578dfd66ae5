package dev.tidemark.internal.connector.file;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** Counts the line breaks before a place in a plain file. It remembers counts, so that many batches make one pass. */
final class LineNumbers {
    private final Map<SourceFile, NavigableMap<Long, Long>> known = new HashMap<>();

    /** CR and LF together are one break, which counts at the CR. */
    static boolean isBreak(int previous, byte character) {
        return character == '\r' || (character == '\n' && previous != '\r');
    }

    synchronized long breaksBefore(SourceFile file, long offset) throws IOException {
        NavigableMap<Long, Long> counts = known.computeIfAbsent(file, unused -> new TreeMap<>(Map.of(0L, 0L)));
        Map.Entry<Long, Long> nearest = requireNonNull(counts.floorEntry(offset));
        long breaks = nearest.getValue();
        try (InputStream in = Files.newInputStream(file.path())) {
            in.skipNBytes(Math.max(0, nearest.getKey() - 1));
            int previous = nearest.getKey() == 0 ? 0 : in.read();
            byte[] block = new byte[1 << 20];
            for (long at = nearest.getKey(); at < offset; ) {
                int count = in.read(block, 0, (int) Math.min(block.length, offset - at));
                if (count < 0 || Thread.currentThread().isInterrupted()) {
                    throw new IOException("The count of lines was cut short");
                }
                for (int i = 0; i < count; i++) {
                    breaks += isBreak(previous, block[i]) ? 1 : 0;
                    previous = block[i];
                }
                at += count;
                // Parallel readers ask out of order.
                counts.put(at, breaks);
            }
        }
        return breaks;
    }
}
