package dev.tidemark.internal.connector.bigquery;

import static java.util.Objects.requireNonNullElse;

import com.google.api.services.bigquery.model.TableFieldSchema;
import com.google.common.base.Enums;
import dev.tidemark.internal.document.ColumnType;
import dev.tidemark.internal.schema.Column;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Translates between columns and BigQuery's fields. */
final class Schemas {
    private static final int LONGEST_DESCRIPTION = 1024;

    private Schemas() {}

    static List<TableFieldSchema> fields(List<Column> columns) {
        return columns.stream().map(Schemas::field).toList();
    }

    static boolean hasPolicyTags(TableFieldSchema field) {
        TableFieldSchema.PolicyTags tags = field.getPolicyTags();
        return (tags != null && tags.getNames() != null && !tags.getNames().isEmpty())
                || (field.getFields() != null && field.getFields().stream().anyMatch(Schemas::hasPolicyTags));
    }

    static List<Column> columns(@Nullable List<TableFieldSchema> fields) {
        return fields == null ? List.of() : fields.stream().map(Schemas::column).toList();
    }

    /** As {@link Column#union}, but an existing field keeps all that a column does not hold, such as policy tags. */
    static List<TableFieldSchema> union(List<TableFieldSchema> existing, List<Column> wanted) {
        Map<String, TableFieldSchema> all = new LinkedHashMap<>();
        existing.forEach(field -> all.put(field.getName().toLowerCase(Locale.ROOT), field));
        for (Column column : wanted) {
            String key = column.name().toLowerCase(Locale.ROOT);
            TableFieldSchema old = all.get(key);
            if (old == null) {
                all.put(key, field(column).setMode(column.repeated() ? "REPEATED" : "NULLABLE"));
            } else if (type(old) == ColumnType.RECORD) {
                all.put(key, old.clone().setFields(union(old.getFields(), column.fields())));
            }
        }
        return List.copyOf(all.values());
    }

    /** The type under its standard name, whatever its parameters. */
    static ColumnType type(TableFieldSchema field) {
        return Enums.getIfPresent(ColumnType.class, standardName(field.getType()))
                .or(ColumnType.OTHER);
    }

    static String standardName(String type) {
        return switch (type) {
            case "INTEGER" -> "INT64";
            case "FLOAT" -> "FLOAT64";
            case "BOOLEAN" -> "BOOL";
            case "STRUCT" -> "RECORD";
            default -> type;
        };
    }

    private static TableFieldSchema field(Column column) {
        return new TableFieldSchema()
                .setName(column.name())
                .setType(column.type().name())
                .setMode(column.mode().name())
                .setFields(column.type() == ColumnType.RECORD ? fields(column.fields()) : null)
                .setDescription(description(column.description()));
    }

    private static @Nullable String description(String text) {
        if (text.length() <= LONGEST_DESCRIPTION) {
            return text.isEmpty() ? null : text;
        }
        return text.substring(0, text.offsetByCodePoints(LONGEST_DESCRIPTION, -1));
    }

    private static Column column(TableFieldSchema field) {
        Column.Mode mode = Column.Mode.valueOf(requireNonNullElse(field.getMode(), "NULLABLE"));
        List<Column> fields = columns(field.getFields());
        // A record is assigned whole, so one field that cannot be written rules out the others.
        boolean writable = isExact(field) && fields.stream().noneMatch(inner -> inner.type() == ColumnType.OTHER);
        return new Column(
                field.getName(),
                writable ? type(field) : ColumnType.OTHER,
                mode == Column.Mode.REQUIRED && field.getDefaultValueExpression() != null ? Column.Mode.NULLABLE : mode,
                writable ? fields : List.of(),
                requireNonNullElse(field.getDescription(), ""));
    }

    /** A decimal that was declared with fewer places than its type has rounds without a word. */
    private static boolean isExact(TableFieldSchema field) {
        long places = type(field) == ColumnType.NUMERIC ? 9 : 38;
        return field.getPrecision() == null || requireNonNullElse(field.getScale(), 0L) >= places;
    }
}
