package dev.tidemark.internal.schema;

import dev.tidemark.api.Remedy;
import dev.tidemark.api.Warning;
import dev.tidemark.internal.document.ColumnType;
import dev.tidemark.internal.document.Value;
import dev.tidemark.internal.settings.FieldRules.TypeOverride;
import dev.tidemark.internal.support.Words;
import java.util.List;
import java.util.stream.Stream;

/**
 * The values of one field that went to {@code _extra}. Stored in manifests.
 *
 * @param override the type that would take them; empty when the field has no column at all, and {@code NONE} for strays
 *     that only a less useful type would take
 */
public record Misfit(long count, String override) {
    private static final String NONE = "NONE";

    static Misfit withoutColumn(long count) {
        return new Misfit(count, "");
    }

    static Misfit of(Field field, Value value) {
        List<Value> items = value instanceof Value.Array array ? array.items() : List.of(value);
        boolean repeated = field.repeated() || value instanceof Value.Array;
        boolean nested = items.stream().anyMatch(item -> item instanceof Value.Struct)
                || (ValueKind.setOf(value) & ValueKind.IRREGULAR.bit()) != 0;
        return new Misfit(
                1,
                Stream.of(field.type(), wider(field.type()))
                        .filter(type -> items.stream().allMatch(item -> takes(field, type, item)))
                        .map(type -> new TypeOverride(type, repeated).toString())
                        .findFirst()
                        .orElse(nested ? ColumnType.JSON.name() : NONE));
    }

    Misfit plus(Misfit other) {
        String both = override.equals(other.override) || other.override.equals(NONE)
                ? override
                : override.equals(NONE) ? other.override : ColumnType.JSON.name();
        return new Misfit(count + other.count, both);
    }

    Warning warning(String field) {
        String values = Words.count(count, "value") + " of " + field + " went to _extra";
        return switch (override) {
            case "" -> SchemaCode.VALUES_IN_EXTRA.warning(values + ", for want of a column.");
            case NONE -> SchemaCode.VALUES_IN_EXTRA.warning(values + ", as the column has another type.");
            default ->
                SchemaCode.VALUES_IN_EXTRA.warning(
                        values + ". For the column to take such values, set its type to " + override
                                + " under fields.types and migrate the table.",
                        Remedy.MIGRATE);
        };
    }

    private static ColumnType wider(ColumnType type) {
        return switch (type) {
            case INT64 -> ColumnType.FLOAT64;
            case NUMERIC -> ColumnType.BIGNUMERIC;
            case DATE, DATETIME -> ColumnType.TIMESTAMP;
            default -> type;
        };
    }

    /** As a type that the user chose, which converts more. */
    private static boolean takes(Field field, ColumnType type, Value item) {
        if (type == ColumnType.RECORD || item instanceof Value.Null) {
            return item instanceof Value.Struct;
        }
        return Cells.convert(new Field(field.source(), field.name(), type, false, true, 0, List.of()), item) != null;
    }
}
