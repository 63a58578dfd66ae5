package dev.tidemark.internal.connector.elasticsearch;

import dev.tidemark.internal.document.JsonValues;
import dev.tidemark.internal.document.Value;
import dev.tidemark.internal.settings.yaml.Setting;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads {@code query}: one clause, or the whole body of a search as Kibana shows it. Both may be YAML or JSON. A line in Lucene's syntax is a clause too. */
final class QueryReader {
    private static final List<String> FILTERS = List.of("query", "post_filter");

    /** These parts of a body page, order or decorate the hits. An export takes all hits, as they are stored. */
    private static final Set<String> PRESENTATION = Set.of(
            "size",
            "from",
            "sort",
            "search_after",
            "pit",
            "timeout",
            "track_total_hits",
            "track_scores",
            "version",
            "seq_no_primary_term",
            "explain",
            "profile",
            "stats",
            "highlight",
            "aggs",
            "aggregations",
            "suggest",
            "rescore",
            "indices_boost",
            "fields",
            "docvalue_fields",
            "stored_fields",
            "script_fields");

    /** It starts with a field. A brace after that is YAML in quotes, which would be taken for a range. */
    private static final Pattern LUCENE =
            Pattern.compile("(?:NOT\\s++|[-+(])*+[\\p{L}\\p{N}_@.*-]++\\s*+:(?!\\s*+\\{[^}]*:\\s)");

    private QueryReader() {}

    /** The clause as JSON with its keys sorted, or empty for a body that asks for all documents. */
    static Optional<String> read(Setting setting) {
        Value written = setting.isMap() ? setting.value() : setting.as(QueryReader::json);
        List<Value> clauses =
                written instanceof Value.Struct body && isBody(body) ? clauses(body, setting) : List.of(written);
        for (Value clause : clauses) {
            if (!(clause instanceof Value.Struct struct) || struct.fields().size() != 1) {
                throw setting.error(
                        "must be one query clause.",
                        "Write for example {term: {status: paid}}, and join several with bool.");
            }
        }
        return (clauses.size() > 1
                        ? Optional.of(object("bool", object("filter", new Value.Array(clauses))))
                        : clauses.stream().findFirst())
                .map(clause -> JsonValues.json(sorted(clause)));
    }

    private static boolean isBody(Value.Struct written) {
        return Stream.concat(FILTERS.stream(), PRESENTATION.stream()).anyMatch(written.fields()::containsKey);
    }

    private static List<Value> clauses(Value.Struct body, Setting setting) {
        List<Value> clauses = new ArrayList<>();
        new TreeMap<>(body.fields()).forEach((part, value) -> {
            if (FILTERS.contains(part)) {
                clauses.add(value);
            } else if (part.equals("_source")) {
                // Left aside, such a list would let through the fields that it was meant to hide.
                if (!(value instanceof Value.Bool || value.isEmpty())) {
                    throw setting.error(
                            "chooses fields with _source.", "Move them to fields.include or fields.exclude.");
                }
            } else if (!PRESENTATION.contains(part) && !value.isEmpty()) {
                throw setting.error(
                        "is a search with " + part + ", which an export cannot apply.",
                        "Remove " + part + ", and say in its query which documents to export.");
            }
        });
        return clauses;
    }

    /** Kibana's console has the method and the path in the line above the body. */
    private static Value json(String text) {
        if (LUCENE.matcher(text).lookingAt()) {
            return object(
                    "query_string",
                    new Value.Struct(Map.of("query", new Value.Text(text), "default_operator", new Value.Text("AND"))));
        }
        try {
            return JsonValues.parse(text.replaceFirst("^(GET|POST)\\s+[^\\s{]+", ""));
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(
                    "Write a query clause in YAML or JSON, such as {term: {status: paid}}, or a search such as status:paid.",
                    e);
        }
    }

    private static Value object(String name, Value value) {
        return new Value.Struct(Map.of(name, value));
    }

    private static Value sorted(Value value) {
        if (value instanceof Value.Struct struct) {
            Map<String, Value> fields = new TreeMap<>();
            struct.fields().forEach((name, field) -> fields.put(name, sorted(field)));
            return new Value.Struct(fields);
        }
        return value instanceof Value.Array array
                ? new Value.Array(
                        array.items().stream().map(QueryReader::sorted).toList())
                : value;
    }
}
