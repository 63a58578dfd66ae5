package dev.tidemark.internal.connector.elasticsearch.mapping;

import dev.tidemark.internal.document.ColumnType;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a mapping type means for the values in {@code _source}. */
public enum FieldKind {
    /** An object, or a field that the mapping does not know. */
    OBJECT(null),
    TEXT(ColumnType.STRING),
    INTEGER(ColumnType.INT64),
    UNSIGNED(ColumnType.NUMERIC),
    FLOAT(ColumnType.FLOAT64),
    BOOLEAN(ColumnType.BOOL),
    DATE(ColumnType.TIMESTAMP),
    BINARY(ColumnType.BYTES),
    POINT(ColumnType.GEOGRAPHY),
    JSON(ColumnType.JSON),
    /** A type of a plug-in or a later release, whose values have to speak for themselves. */
    OTHER(null);

    private final @Nullable ColumnType column;

    FieldKind(@Nullable ColumnType column) {
        this.column = column;
    }

    public static FieldKind of(String type) {
        return switch (type) {
            case "object", "nested", "passthrough" -> OBJECT;
            case "keyword",
                    "constant_keyword",
                    "counted_keyword",
                    "wildcard",
                    "text",
                    "match_only_text",
                    "pattern_text",
                    "annotated_text",
                    "search_as_you_type",
                    "icu_collation_keyword",
                    "token_count",
                    "ip",
                    "version" -> TEXT;
            case "long", "integer", "short", "byte" -> INTEGER;
            case "unsigned_long" -> UNSIGNED;
            case "double", "float", "half_float", "scaled_float", "rank_feature", "dense_vector" -> FLOAT;
            case "boolean" -> BOOLEAN;
            case "date", "date_nanos" -> DATE;
            case "binary" -> BINARY;
            case "geo_point" -> POINT;
            case "flattened",
                    "geo_shape",
                    "shape",
                    "point",
                    "join",
                    "percolator",
                    "completion",
                    "histogram",
                    "aggregate_metric_double",
                    "rank_features",
                    "rank_vectors",
                    "sparse_vector" -> JSON;
            default -> type.endsWith("_range") ? JSON : OTHER;
        };
    }

    Optional<ColumnType> column() {
        return Optional.ofNullable(column);
    }
}
