package dev.tidemark.desktop.schema;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import com.google.common.base.Splitter;
import com.google.common.hash.Hashing;
import dev.tidemark.api.Preview;
import dev.tidemark.desktop.model.Remembered;
import dev.tidemark.workbench.editing.ExportRef;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Runs add columns while nobody looks. They count as new until the window is closed after showing them. */
final class SeenColumns {
    private final Remembered remembered;
    private final Map<ExportRef, Set<String>> known = new HashMap<>();

    SeenColumns(Remembered remembered) {
        this.remembered = remembered;
    }

    /** The fields whose columns the table has, and lacked at the last look. At the first look there are none. */
    Set<String> fresh(ExportRef ref, List<Preview.Column> columns) {
        List<String> present = columns.stream()
                .filter(column -> column.change() != Preview.Change.ADDED)
                .map(Preview.Column::source)
                .toList();
        if (present.isEmpty()) {
            return Set.of();
        }
        String key = "columns." + ref.name();
        String marks = present.stream().map(SeenColumns::mark).collect(joining(" "));
        Set<String> before = known.computeIfAbsent(
                ref, first -> Set.copyOf(Splitter.on(' ').splitToList(remembered.get(key, marks))));
        remembered.put(key, marks);
        return present.stream().filter(source -> !before.contains(mark(source))).collect(toSet());
    }

    /** A field's name may be data, and so is not kept. */
    private static String mark(String source) {
        return Hashing.murmur3_32_fixed().hashUnencodedChars(source).toString();
    }
}
