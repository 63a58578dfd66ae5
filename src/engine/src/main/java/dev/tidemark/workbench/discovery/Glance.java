package dev.tidemark.workbench.discovery;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import dev.tidemark.api.CommonCode;
import dev.tidemark.api.Warning;
import dev.tidemark.internal.document.Cursor;
import dev.tidemark.internal.document.Document;
import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.document.JsonValues;
import dev.tidemark.internal.document.Value;
import dev.tidemark.internal.export.plan.CursorChoice;
import dev.tidemark.internal.schema.OwnColumns;
import dev.tidemark.internal.spi.source.CursorAdviser;
import dev.tidemark.internal.spi.source.CursorSuggestion;
import dev.tidemark.internal.spi.source.Scan;
import dev.tidemark.internal.spi.source.Source;
import dev.tidemark.internal.spi.source.Survey;
import dev.tidemark.workbench.editing.NewExports;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What a collection or an index holds, before there is an export of it.
 *
 * @param documents all that match
 * @param sample some of them, each a JSON object with its id as {@code _id}
 * @param fields those of the sample, each object followed by its own
 * @param cursor the chosen or suggested one; null for none
 * @param cursors the fields that could be the cursor
 * @param reads what the source billed for this
 */
public record Glance(
        long documents,
        List<String> sample,
        List<Field> fields,
        @Nullable String cursor,
        List<String> cursors,
        long reads,
        List<Warning> warnings) {
    private static final int SAMPLE = 100;
    private static final int EXAMPLES = 3;
    private static final int MOST_FIELDS = 2_000;

    /**
     * @param kinds of its values, such as {@code text} or {@code number, text}
     * @param filled the share of the sample that has a value
     */
    public record Field(String path, String kinds, double filled, List<String> examples) {}

    static Glance at(Source source, NewExports.Choice choice, boolean suggesting) {
        CursorSuggestion suggestion = CursorAdviser.suggest(source);
        String cursor = suggesting ? suggestion.field() : choice.cursor();
        Survey survey = source.survey(scan(source, cursor, choice.start()), SAMPLE, Instant.now());
        List<String> sample = new ArrayList<>();
        Map<String, List<Value>> values = new TreeMap<>();
        for (Document document : survey.sample()) {
            Map<String, Value> shown = new LinkedHashMap<>(Map.of(OwnColumns.ID, new Value.Text(document.id())));
            shown.putAll(new TreeMap<>(document.fields().fields()));
            sample.add(JsonValues.json(new Value.Struct(shown)));
            collect(FieldPath.ROOT, document.fields(), values);
        }
        List<Field> fields = values.entrySet().stream()
                .map(field -> field(field.getKey(), field.getValue(), sample.size()))
                .toList();
        return new Glance(
                survey.documents(),
                sample,
                fields,
                cursor,
                suggestion.candidates(),
                source.billedReads(),
                survey.warnings());
    }

    private static Scan scan(Source source, @Nullable String field, String start) {
        if (start.isEmpty()) {
            return Scan.full(null);
        }
        Cursor cursor = Optional.ofNullable(field)
                .map(FieldPath::parse)
                .flatMap(path -> source.cursorKind(path, null).map(kind -> new Cursor(path, kind)))
                .orElseThrow(() -> CommonCode.INVALID_OPTION.needsFix(
                        "A start date needs a cursor, and no document here has one.",
                        "Choose a cursor, loosen the filter, or leave the start date empty."));
        return Scan.startingAt(cursor, CursorChoice.start(start, cursor));
    }

    private static void collect(FieldPath parent, Value.Struct object, Map<String, List<Value>> values) {
        object.fields().forEach((name, value) -> {
            FieldPath path = parent.child(name);
            if (!value.isEmpty() && (values.size() < MOST_FIELDS || values.containsKey(path.toString()))) {
                values.computeIfAbsent(path.toString(), first -> new ArrayList<>())
                        .add(value);
                if (value instanceof Value.Struct inner) {
                    collect(path, inner, values);
                }
            }
        });
    }

    private static Field field(String path, List<Value> values, int sampled) {
        return new Field(
                path,
                values.stream().map(Glance::kind).distinct().sorted().collect(joining(", ")),
                (double) values.size() / sampled,
                values.stream()
                        .filter(value -> !(value instanceof Value.Struct))
                        .map(value -> Ascii.truncate(JsonValues.text(value), 60, "…"))
                        .distinct()
                        .limit(EXAMPLES)
                        .toList());
    }

    private static String kind(Value value) {
        if (value instanceof Value.Int || value instanceof Value.Real || value instanceof Value.Decimal) {
            return "number";
        }
        return value instanceof Value.Struct
                ? "object"
                : value instanceof Value.Bool
                        ? "boolean"
                        : value.getClass().getSimpleName().toLowerCase(Locale.ROOT);
    }
}
