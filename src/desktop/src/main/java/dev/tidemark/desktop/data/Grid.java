package dev.tidemark.desktop.data;

import static dev.tidemark.desktop.text.Texts.text;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.google.common.collect.Maps;
import dev.tidemark.api.Preview;
import dev.tidemark.desktop.text.Formats;
import dev.tidemark.desktop.text.Texts;
import dev.tidemark.workbench.data.Version;
import dev.tidemark.workbench.operations.QueryResult;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Rows as text. Numbers keep every digit. */
public record Grid(List<String> columns, List<Row> rows) {
    static final Grid EMPTY = new Grid(List.of(), List.of());

    private static final DateTimeFormatter READ_AT = Formats.utc("uuuu-MM-dd HH:mm:ss");

    private static final JsonMapper JSON = JsonMapper.builder(JsonFactory.builder()
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxStringLength(Integer.MAX_VALUE)
                            .build())
                    .build())
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
            .build();
    private static final ObjectWriter PRETTY = JSON.writer(new DefaultPrettyPrinter(
                    Separators.createDefaultInstance().withObjectFieldValueSpacing(Separators.Spacing.AFTER))
            .withArrayIndenter(DefaultIndenter.SYSTEM_LINEFEED_INSTANCE));

    /** @param document what the row was made from, if that is something else */
    public record Row(JsonNode values, @Nullable JsonNode document) {
        /** Null where the table has NULL. */
        @Nullable
        String cell(String column) {
            JsonNode value = values.path(column);
            return value.isMissingNode() || value.isNull()
                    ? null
                    : value.isValueNode() ? value.asText() : value.toString();
        }
    }

    static Grid of(Preview preview) throws JsonProcessingException {
        Set<String> columns = new LinkedHashSet<>();
        preview.columns().stream()
                .map(Preview.Column::name)
                .filter(name -> !name.contains("."))
                .forEach(columns::add);
        List<Row> rows = new ArrayList<>();
        for (Preview.Sample sample : preview.samples()) {
            JsonNode values = JSON.readTree(sample.row());
            values.fieldNames().forEachRemaining(columns::add);
            rows.add(new Row(values, JSON.readTree(sample.document())));
        }
        return new Grid(List.copyOf(columns), rows).plainFirst();
    }

    static Grid of(QueryResult result) {
        List<Row> rows = new ArrayList<>();
        for (List<@Nullable Object> values : result.rows()) {
            Map<String, @Nullable Object> row = new LinkedHashMap<>();
            for (int index = 0; index < values.size(); index++) {
                row.put(result.columns().get(index), values.get(index));
            }
            rows.add(new Row(node(row), null));
        }
        return new Grid(result.columns(), rows);
    }

    /** @param objects each row as JSON. A name that the columns lack is added to them */
    public static Grid ofJson(List<String> names, List<String> objects) throws JsonProcessingException {
        Set<String> columns = new LinkedHashSet<>(names);
        List<Row> rows = new ArrayList<>();
        for (String object : objects) {
            JsonNode values = JSON.readTree(object);
            values.fieldNames().forEachRemaining(columns::add);
            rows.add(new Row(values, null));
        }
        return new Grid(List.copyOf(columns), rows);
    }

    /** A row for each field that a version changed. The key is left out while there is only one. */
    static Grid ofVersions(List<Version> versions) {
        String key = text("data.versions.key");
        List<String> columns = List.of(
                text("data.versions.time"),
                text("data.versions.change"),
                text("data.versions.before"),
                text("data.versions.after"));
        List<Row> rows = new ArrayList<>();
        for (Version version : versions) {
            JsonNode whole = node(version.row());
            List<Version.Change> changes = new ArrayList<>(version.changes());
            if (version.event() != Version.Event.CHANGED || changes.isEmpty()) {
                changes.add(0, new Version.Change(Texts.of("data.versions", version.event()), "", ""));
            }
            for (Version.Change change : changes) {
                rows.add(new Row(
                        JSON.createObjectNode()
                                .put(key, version.key())
                                .put(columns.get(0), version.time() == null ? "" : READ_AT.format(version.time()))
                                .put(columns.get(1), change.field())
                                .put(columns.get(2), change.before())
                                .put(columns.get(3), change.after()),
                        whole));
            }
        }
        boolean several = versions.stream().map(Version::key).distinct().count() > 1;
        return new Grid(
                several ? Stream.concat(Stream.of(key), columns.stream()).toList() : columns, rows);
    }

    /** The rows in which some value holds the text. */
    Grid matching(String search) {
        return new Grid(
                columns,
                rows.stream().filter(row -> holds(row.values(), search)).toList());
    }

    private static boolean holds(JsonNode value, String search) {
        return search.isBlank()
                || (value.isContainerNode()
                        ? value.valueStream().anyMatch(inner -> holds(inner, search))
                        : Texts.matches(value.asText(), search));
    }

    static List<String> lines(JsonNode json) throws JsonProcessingException {
        return PRETTY.writeValueAsString(json).lines().toList();
    }

    /** Records, arrays and Tidemark's own columns would otherwise fill the screen before the first plain value. */
    public Grid plainFirst() {
        Map<String, Integer> ranks = Maps.toMap(
                columns,
                name -> name.equals("_id")
                        ? 0
                        : name.startsWith("_")
                                ? 3
                                : rows.stream()
                                                .limit(20)
                                                .anyMatch(row ->
                                                        row.values().path(name).isContainerNode())
                                        ? 2
                                        : 1);
        return new Grid(
                columns.stream()
                        .sorted(Comparator.comparing(name -> ranks.getOrDefault(name, 0)))
                        .toList(),
                rows);
    }

    private static JsonNode node(@Nullable Object value) {
        if (value instanceof Map<?, ?> fields) {
            var object = JSON.createObjectNode();
            fields.forEach((name, field) -> object.set(String.valueOf(name), node(field)));
            return object;
        } else if (value instanceof List<?> items) {
            return JSON.createArrayNode().addAll(items.stream().map(Grid::node).toList());
        }
        return value == null
                ? JSON.nullNode()
                : JSON.valueToTree(value instanceof Instant time ? time.toString() : value);
    }
}
