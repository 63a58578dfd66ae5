package dev.tidemark.internal.settings;

import dev.tidemark.internal.document.ColumnType;
import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.secret.Secret;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The {@code fields} section of an export. In its lists, a path segment {@code *} matches any name. */
public record FieldRules(
        List<FieldPath> include,
        List<FieldPath> exclude,
        List<FieldPath> hash,
        @Nullable Secret hashKey,
        Map<FieldPath, String> rename,
        Map<FieldPath, TypeOverride> types,
        NewFields newFields) {

    public static final FieldRules NONE =
            new FieldRules(List.of(), List.of(), List.of(), null, Map.of(), Map.of(), NewFields.ADD);

    /** @param seconds a TIMESTAMP column reads numbers as seconds, whatever the source takes them for */
    public record TypeOverride(ColumnType type, boolean repeated, boolean seconds) {
        public static final String SECONDS = "TIMESTAMP_SECONDS";

        public TypeOverride(ColumnType type, boolean repeated) {
            this(type, repeated, false);
        }

        @Override
        public String toString() {
            return (repeated ? "REPEATED " : "") + (seconds ? SECONDS : type);
        }
    }

    /** What happens to a field that an existing table has no column for. */
    public enum NewFields {
        ADD,
        EXTRA,
        FAIL
    }
}
