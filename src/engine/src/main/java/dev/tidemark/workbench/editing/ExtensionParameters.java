package dev.tidemark.workbench.editing;

import com.google.common.base.Splitter;
import dev.tidemark.api.CommonCode;
import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.schema.TimeColumns;
import dev.tidemark.internal.support.TextFiles;
import dev.tidemark.workbench.connections.Connection;
import dev.tidemark.workbench.yaml.YamlScalars;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The {@code .env} file of one instance of the extension "Stream Firestore to BigQuery". */
public final class ExtensionParameters {
    public static final Connection.Type SOURCE = new Connection.Type("firestore");
    public static final Connection.Type DESTINATION = new Connection.Type("bigquery");

    private static final String PARTITION_COLUMN = "TIME_PARTITIONING_FIELD";
    private static final String PARTITION_TYPE = "TIME_PARTITIONING_FIELD_TYPE";
    private static final String PARTITION_FIELD = "TIME_PARTITIONING_FIRESTORE_FIELD";
    private static final Set<String> CARRIED = Set.of(
            "PROJECT_ID",
            "DATABASE",
            "DATABASE_ID",
            "COLLECTION_PATH",
            "BIGQUERY_PROJECT_ID",
            "DATASET_ID",
            "TABLE_ID",
            "DATASET_LOCATION",
            "WILDCARD_IDS",
            "EXCLUDE_OLD_DATA",
            "TRANSFORM_FUNCTION",
            "CLUSTERING");

    /**
     * What the file does not say.
     *
     * @param project the Firebase project, unless the source connection or the file names it
     * @param source a Firestore connection, for its credentials
     * @param destination a BigQuery connection, for its credentials
     */
    public record Additions(
            @Nullable String project,
            @Nullable Connection source,
            @Nullable Connection destination,
            @Nullable String cursor,
            @Nullable String staging) {}

    private final Path file;
    private final Map<String, String> values;

    private ExtensionParameters(Path file, Map<String, String> values) {
        this.file = file;
        this.values = values;
    }

    public static ExtensionParameters read(Path file) {
        Properties lines = new Properties();
        try {
            lines.load(new StringReader(TextFiles.read(file).replaceAll("(?m)^\\s*export\\s+", "")));
        } catch (IOException | IllegalArgumentException e) {
            throw CommonCode.INVALID_SETTING.needsFix(
                    file + " is not a file of NAME=value lines.", "Check its backslashes.", e);
        }
        Map<String, String> values = new TreeMap<>();
        for (String name : lines.stringPropertyNames()) {
            String value = lines.getProperty(name)
                    .replaceFirst("(^|\\s+)#.*", "")
                    .strip()
                    .replaceFirst("^([\"'])(.*)\\1$", "$2");
            // The Firebase CLI leaves this default as it stands, and it means the project that is not in the file.
            if (!value.isEmpty() && !value.matches("\\$\\{(param:)?PROJECT_ID}")) {
                values.put(name, value);
            }
        }
        return new ExtensionParameters(file, values);
    }

    /** Names the parameters that have no counterpart in the export, and what works differently. */
    public List<String> warnings() {
        List<String> left = values.keySet().stream()
                .filter(name -> !CARRIED.contains(name) && !(name.contains("PARTITIONING") && partitioningIsCarried()))
                .toList();
        List<String> warnings = new ArrayList<>();
        if (!left.isEmpty()) {
            warnings.add("Not carried over: " + String.join(", ", left) + ".");
        }
        if (find("TRANSFORM_FUNCTION").isPresent()) {
            warnings.add("The transform function will get many rows in one request. If it answers only the first,"
                    + " write transform: {url: …, documents: 1}.");
        }
        return warnings;
    }

    public Path file() {
        return file;
    }

    /** False for the parameters of another extension. */
    public boolean namesATable() {
        return find("TABLE_ID").isPresent();
    }

    String collection() {
        return require("COLLECTION_PATH");
    }

    String tablePrefix() {
        return require("TABLE_ID");
    }

    /** The Firebase project, if anything names it. */
    public Optional<String> project(Additions additions) {
        return Optional.ofNullable(additions.project())
                .or(() -> Optional.ofNullable(additions.source()).map(connection -> connection.setting("project")))
                .or(() -> find("PROJECT_ID"));
    }

    /** Needs the {@link #project}. */
    String export(Additions additions) {
        Connection source = additions.source();
        Connection destination = additions.destination();
        String project = project(additions).orElseThrow();
        List<String> lines = new ArrayList<>(List.of("source:"));
        lines.add(source == null ? line("type", SOURCE.spelling()) : line("connection", source.name()));
        lines.add(line("project", project));
        find("DATABASE").or(() -> find("DATABASE_ID")).ifPresent(database -> lines.add(line("database", database)));
        lines.add(line("collection", collection()));
        Optional.ofNullable(additions.cursor())
                .ifPresent(cursor -> lines.add(line("cursor", cursor).strip()));
        Optional.ofNullable(additions.staging())
                .ifPresent(staging -> lines.add(line("staging", staging).strip()));
        find("TRANSFORM_FUNCTION")
                .ifPresent(url -> lines.add(line("transform", url).strip()));
        lines.add("destination:");
        lines.add(destination == null ? line("type", DESTINATION.spelling()) : line("connection", destination.name()));
        lines.add(line(
                "table",
                find("BIGQUERY_PROJECT_ID").orElse(project) + "."
                        + find("DATASET_ID").orElse("firestore_export") + "." + tablePrefix() + "_raw_changelog"));
        lines.add(line("layout", "firebase"));
        find("DATASET_LOCATION").ifPresent(location -> lines.add(line("location", location)));
        lines.add("  oldData: " + !isOn("EXCLUDE_OLD_DATA"));
        lines.add("  pathParams: " + isOn("WILDCARD_IDS"));
        partitionUnit().filter(unit -> partitioningIsCarried()).ifPresent(unit -> lines.addAll(partitioning(unit)));
        find("CLUSTERING")
                .ifPresent(columns -> lines.add("  cluster: "
                        + Splitter.on(',')
                                .trimResults()
                                .omitEmptyStrings()
                                .splitToStream(columns)
                                .map(column -> YamlScalars.write(column, true))
                                .toList()));
        return String.join("\n", lines) + "\n";
    }

    private List<String> partitioning(String unit) {
        String column = YamlScalars.write(require(PARTITION_COLUMN), true);
        String partition = "  partition: {column: " + column + ", by: " + YamlScalars.write(unit, true) + "}";
        if (find(PARTITION_FIELD).isEmpty()) {
            return List.of(partition);
        }
        String type = require(PARTITION_TYPE).toUpperCase(Locale.ROOT);
        // The extension takes the field's name as it stands, dots and all.
        String field = YamlScalars.write(FieldPath.of(require(PARTITION_FIELD)).toString(), true);
        String timeColumn = "  timeColumn: {name: " + column + ", type: " + type + ", field: " + field + "}";
        // A date has no hours, so the extension then fills the column and does not partition.
        return unit.equals("hour") && type.equals("DATE") ? List.of(timeColumn) : List.of(timeColumn, partition);
    }

    /** Tidemark partitions by {@code timestamp} or by a column that a field fills, and not by ingestion time. */
    private boolean partitioningIsCarried() {
        String column = find(PARTITION_COLUMN).orElse("");
        return partitionUnit().isEmpty()
                || (find(PARTITION_FIELD).isEmpty()
                        ? column.equals("timestamp")
                        : !column.isEmpty()
                                && !TimeColumns.isTaken(column)
                                && find(PARTITION_TYPE).orElse("").matches("(?i)timestamp|datetime|date"));
    }

    private Optional<String> partitionUnit() {
        return find("TABLE_PARTITIONING")
                .map(unit -> unit.toLowerCase(Locale.ROOT))
                .filter(unit -> !unit.equals("none"));
    }

    private boolean isOn(String name) {
        return find(name).filter(value -> value.matches("(?i)true|yes")).isPresent();
    }

    private Optional<String> find(String name) {
        return Optional.ofNullable(values.get(name));
    }

    private String require(String name) {
        return find(name)
                .orElseThrow(() -> CommonCode.INVALID_SETTING.needsFix(
                        file + " has no " + name + ".",
                        "Give the extension's file of parameters, which firebase ext:export writes into extensions/."));
    }

    private static String line(String key, String value) {
        return NewExports.line(key, value);
    }
}
