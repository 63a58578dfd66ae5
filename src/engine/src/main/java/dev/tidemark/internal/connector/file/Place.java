package dev.tidemark.internal.connector.file;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A point in the row of all files, which stand in order of name. It keeps its meaning when files come, go or change:
 * a line lies where its first byte does, and all lines of a compressed or UTF-16 file lie at offset zero.
 */
record Place(String file, long offset) {
    static final Place START = new Place("", 0);

    static @Nullable Place read(Map<String, String> part, String edge) {
        String file = part.get(edge + "File");
        return file == null ? null : new Place(file, Long.parseLong(part.getOrDefault(edge + "Offset", "0")));
    }

    void write(Map<String, String> part, String edge) {
        part.put(edge + "File", file);
        part.put(edge + "Offset", Long.toString(offset));
    }

    /** The same point as an offset into another file: its start if that comes later, past its end if earlier. */
    long offsetIn(SourceFile other) {
        int order = file.compareTo(other.name());
        if (order == 0) {
            return offset;
        }
        return order < 0 ? 0 : Long.MAX_VALUE;
    }
}
