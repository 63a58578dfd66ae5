package dev.tidemark.testkit.google.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tidemark.testkit.google.http.ApiError;
import dev.tidemark.testkit.google.http.Json;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** What BigQuery demands of a table's name and settings. */
public final class TableRules {
    private static final int MOST_PARTITIONS_PER_JOB = 4000;
    private static final Pattern NAME = Pattern.compile("[\\p{L}\\p{M}\\p{N}\\p{Pc}\\p{Pd}\\p{Zs}]+");
    private static final String LABEL = "[\\p{Ll}\\p{Lo}\\p{N}_-]";
    private static final Set<Kind> UNCLUSTERABLE =
            EnumSet.of(Kind.FLOAT64, Kind.BYTES, Kind.JSON, Kind.STRUCT, Kind.TIME);

    private TableRules() {}

    public static void check(Table table) {
        String name = table.name().table();
        if (!NAME.matcher(name).matches() || name.getBytes(UTF_8).length > 1024) {
            throw ApiError.invalid("Invalid table ID \"" + name + "\".");
        }
        Schemas.check(table.schema());
        ObjectNode settings = table.settings();
        if (settings.path("description").asText().length() > 16_384) {
            throw ApiError.invalid("The table description is longer than 16384 characters");
        }
        checkLabels(settings.path("labels"));
        checkPartitioning(table);
        List<String> clustering = Json.texts(settings.at("/clustering/fields"));
        if (clustering.size() > 4) {
            throw ApiError.invalid(clustering.size() + " clustering fields specified, exceeding the limit of 4.");
        }
        for (String column : clustering) {
            Field field = column(table, column, "clustering");
            if (field.repeated() || UNCLUSTERABLE.contains(field.kind())) {
                throw ApiError.invalid("Field " + column + " has a type or mode that is not supported for clustering.");
            }
        }
    }

    public static void checkLabels(JsonNode labels) {
        if (labels.size() > 64) {
            throw ApiError.invalid("A resource can have at most 64 labels.");
        }
        labels.properties().forEach(label -> {
            if (!label.getKey().matches("[\\p{Ll}\\p{Lo}]" + LABEL + "{0,62}")
                    || !label.getValue().asText("").matches(LABEL + "{0,63}")) {
                throw ApiError.invalid(
                        "Label " + label.getKey() + "=" + label.getValue() + " has invalid characters or is too long.");
            }
        });
    }

    private static void checkPartitioning(Table table) {
        JsonNode time = table.settings().path("timePartitioning");
        JsonNode range = table.settings().path("rangePartitioning");
        if (table.requiresPartitionFilter() && !table.partitioned()) {
            throw ApiError.invalid("Cannot require a partition filter on a table that is not partitioned.");
        }
        if (time.isObject() && (range.isObject() || !time.path("type").asText().matches("HOUR|DAY|MONTH|YEAR"))) {
            throw ApiError.invalid(
                    "Time partitioning needs the type HOUR, DAY, MONTH or YEAR, and excludes range partitioning.");
        }
        if (time.hasNonNull("field")) {
            Field field = column(table, time.get("field").asText(), "partitioning");
            boolean hourly = time.get("type").asText().equals("HOUR");
            if (!field.is(Kind.TIMESTAMP) && !field.is(Kind.DATETIME) && (hourly || !field.is(Kind.DATE))) {
                throw ApiError.invalid(
                        "The field specified for time partitioning can only be of type TIMESTAMP, DATE or DATETIME.");
            }
        }
        if (range.isObject()
                && !column(table, Json.required(range, "field"), "partitioning").is(Kind.INT64)) {
            throw ApiError.invalid("The field specified for range partitioning can only be of type INTEGER.");
        }
    }

    /** Stores the rows that a statement adds to the table, if they fit its modes and its partition limit. */
    public static Segment store(Duck duck, Table table, String select) {
        Segment rows = duck.storeChecked(select, table.schema());
        checkPartitionsTouched(duck, table, rows);
        return rows;
    }

    /** Refuses rows that would touch more time partitions than one job may. */
    public static void checkPartitionsTouched(Duck duck, Table table, Segment rows) {
        int column = table.partitionColumn();
        JsonNode time = table.settings().path("timePartitioning");
        if (column < 0 || !time.isObject() || rows.id() == null || rows.rows() <= MOST_PARTITIONS_PER_JOB) {
            return;
        }
        String micros = "c" + column + (table.schema().get(column).kind() == Kind.DATE ? " * " + Times.DAY : "");
        long touched = duck.count("SELECT count(DISTINCT date_trunc("
                + Sql.text(time.get("type").asText()) + ", t)) FROM (SELECT make_timestamp(" + micros + ") AS t FROM "
                + rows.id() + ") WHERE year(t) BETWEEN 1960 AND 2159");
        if (touched > MOST_PARTITIONS_PER_JOB) {
            throw new ApiError(
                    400,
                    "resourcesExceeded",
                    "Too many partitions produced by query, allowed " + MOST_PARTITIONS_PER_JOB
                            + ", query produces at least " + touched + " partitions");
        }
    }

    private static Field column(Table table, String name, String purpose) {
        int index = Field.indexOf(table.schema(), name);
        if (index < 0) {
            throw ApiError.invalid(
                    "The field specified for " + purpose + " cannot be found at the top of the schema: " + name);
        }
        return table.schema().get(index);
    }
}
