package dev.tidemark.internal.connector.bigquery;

import static java.util.Objects.requireNonNullElse;

import com.google.cloud.bigquery.Field;
import com.google.cloud.bigquery.Schema;
import com.google.cloud.bigquery.Table;
import com.google.cloud.bigquery.TableDefinition;
import com.google.common.base.Enums;
import com.google.common.base.Splitter;
import dev.tidemark.api.CommonCode;
import dev.tidemark.internal.spi.result.ResultField;
import dev.tidemark.internal.support.Words;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Translates BigQuery's fields into those of a result, and picks the ones that an unload names. */
final class ResultSchemas {
    private static final long MICROSECOND_DIGITS = 6;

    private ResultSchemas() {}

    static List<ResultField> fields(List<Field> fields) {
        return fields.stream().map(ResultSchemas::field).toList();
    }

    static List<Field> of(Table table) {
        Schema schema = table.<TableDefinition>getDefinition().getSchema();
        return schema == null ? List.of() : schema.getFields();
    }

    /** Whether the field, or one inside it, has a type that the Storage Read API cannot send whole. */
    static boolean needsCast(Field field) {
        ResultField.Type type = type(field);
        return type == ResultField.Type.RECORD
                ? field.getSubFields().stream().anyMatch(ResultSchemas::needsCast)
                : type == ResultField.Type.INTERVAL
                        || (type == ResultField.Type.STRING
                                && !field.getType().name().equals("STRING"));
    }

    /** In the order of the paths, whose letter case does not matter. No path selects all. */
    static List<ResultField> select(List<ResultField> all, List<String> paths) {
        return paths.isEmpty()
                ? all
                : select(all, paths.stream().map(Splitter.on('.')::splitToList).toList(), "");
    }

    private static List<ResultField> select(List<ResultField> all, List<List<String>> paths, String parent) {
        Map<ResultField, List<List<String>>> below = new LinkedHashMap<>();
        for (List<String> path : paths) {
            below.computeIfAbsent(named(all, path.get(0), parent), unused -> new ArrayList<>())
                    .add(path.subList(1, path.size()));
        }
        List<ResultField> selected = new ArrayList<>();
        below.forEach((field, rests) -> {
            List<ResultField> inner = field.type() == ResultField.Type.RECORD ? field.fields() : List.of();
            selected.add(
                    rests.contains(List.of()) ? field : field.with(select(inner, rests, parent + field.name() + ".")));
        });
        return selected;
    }

    private static ResultField named(List<ResultField> all, String name, String parent) {
        return all.stream()
                .filter(field -> field.name().equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow(() -> CommonCode.INVALID_SETTING.needsFix(
                        "The table has no column " + parent + name + ".",
                        Words.nearest(name, all.stream().map(ResultField::name).toList())
                                .map(nearest -> "Correct fields; the nearest is " + parent + nearest + ".")
                                .orElse("Correct fields.")));
    }

    private static ResultField field(Field field) {
        ResultField.Type type = type(field);
        ResultField.Mode mode = ResultField.Mode.valueOf(
                requireNonNullElse(field.getMode(), Field.Mode.NULLABLE).name());
        String name = field.getName();
        if (field.getPrecision() != null) {
            int scale = requireNonNullElse(field.getScale(), 0L).intValue();
            return new ResultField(name, type, mode, field.getPrecision().intValue(), scale, List.of());
        }
        return switch (type) {
            case NUMERIC ->
                new ResultField(name, type, mode, ResultField.NUMERIC_PRECISION, ResultField.NUMERIC_SCALE, List.of());
            case BIGNUMERIC ->
                new ResultField(
                        name, type, mode, ResultField.BIGNUMERIC_PRECISION, ResultField.BIGNUMERIC_SCALE, List.of());
            case RECORD -> new ResultField(name, type, mode, 0, 0, fields(field.getSubFields()));
            case RANGE -> new ResultField(name, type, mode, 0, 0, List.of(bound("start", field), bound("end", field)));
            default -> new ResultField(name, type, mode, 0, 0, List.of());
        };
    }

    private static ResultField bound(String name, Field range) {
        ResultField.Type type =
                ResultField.Type.valueOf(range.getRangeElementType().getType());
        return new ResultField(name, type, ResultField.Mode.NULLABLE, 0, 0, List.of());
    }

    /** A type that is not known here, or a timestamp in picoseconds, is read as BigQuery's text for it. */
    private static ResultField.Type type(Field field) {
        String name = Schemas.standardName(field.getType().name());
        return requireNonNullElse(field.getTimestampPrecision(), MICROSECOND_DIGITS) > MICROSECOND_DIGITS
                ? ResultField.Type.STRING
                : Enums.getIfPresent(ResultField.Type.class, name).or(ResultField.Type.STRING);
    }
}
