package dev.tidemark.internal.table.view;

import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.schema.ColumnNames;
import dev.tidemark.internal.settings.FieldRules;
import java.util.ArrayList;
import java.util.List;

/** What the views are called. It follows from the settings alone, so that a clash is found when the file is read. */
public final class ViewNames {
    public static final String FLAT = "flat";
    public static final String HISTORY = "history";

    /** In a child's path, each element of a JSON array or each value of a JSON map. */
    static final String EACH = "*";

    private ViewNames() {}

    public static String of(String table, String suffix) {
        return table + "_" + suffix;
    }

    /** The suffix of a child's view. */
    public static String ofChild(FieldPath path, FieldRules rules) {
        List<String> words = new ArrayList<>();
        FieldPath reached = FieldPath.ROOT;
        for (String segment : path.segments()) {
            reached = reached.child(segment);
            if (!segment.equals(EACH) || reached.equals(path)) {
                words.add(word(reached, rules));
            }
        }
        return String.join("_", words);
    }

    /** Stands for the path's last segment in a name. */
    static String word(FieldPath path, FieldRules rules) {
        return path.name().equals(EACH)
                ? "each"
                : rules.rename().getOrDefault(path, ColumnNames.legal(path.name(), false));
    }
}
