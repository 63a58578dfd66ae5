package dev.tidemark.internal.table.migration;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.document.JsonValues;
import dev.tidemark.internal.document.PathMatcher;
import dev.tidemark.internal.document.Value;
import dev.tidemark.internal.schema.Encoder;
import dev.tidemark.internal.schema.ExtraPlace;
import dev.tidemark.internal.schema.Field;
import dev.tidemark.internal.schema.FirebaseJson;
import dev.tidemark.internal.schema.Masker;
import dev.tidemark.internal.schema.OwnColumns;
import dev.tidemark.internal.schema.Remasker;
import dev.tidemark.internal.schema.Row;
import dev.tidemark.internal.schema.Schema;
import dev.tidemark.internal.schema.StoredValues;
import dev.tidemark.internal.settings.FieldRules;
import dev.tidemark.internal.settings.Masks;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes the new cells of a row from the ones that were read out. Each thread needs its own. */
public final class RowPatcher {
    private final TablePlan plan;
    private final Remasker remasker;
    private final boolean multiValued;
    private final List<Field> inputs;
    private final StoredValues stored;

    public RowPatcher(TablePlan plan, Masker masker, boolean multiValued) {
        this.plan = plan;
        FieldRules before = plan.masks().before();
        this.remasker = new Remasker(masker.under(plan.added()), before == null ? null : Masks.hashed(before.hash()));
        this.multiValued = multiValued;
        // A rule for one coordinate masks a whole point. Files have no points.
        this.stored = new StoredValues(plan.keys().ownIds()
                && Stream.concat(plan.added().exclude().stream(), plan.added().hash().stream())
                        .anyMatch(
                                rule -> Masker.namesACoordinate(new PathMatcher(List.of(FieldPath.of(rule.name()))))));
        this.inputs = plan.recoded().stream()
                .flatMap(source -> plan.fields().of(source).stream())
                .toList();
    }

    /** The recoded fields as the document had them, masked. */
    public Row row(Map<String, @Nullable Object> cells) {
        Value.Struct document = stored.document(inputs, cells);
        for (Map.Entry<String, Value> extra : extras(cells).entrySet()) {
            ExtraPlace place = ExtraPlace.parse(extra.getKey());
            document = isRecoded(place) ? place.putInto(document, extra.getValue()) : document;
        }
        return new Row("", "", 0, null, Instant.EPOCH, false, 0, remasker.apply(document));
    }

    /** From the cells that were read out to those that are loaded back. */
    public Function<Map<String, @Nullable Object>, Value.Struct> into(Schema schema) {
        Encoder encoder = new Encoder(schema, null, multiValued, null);
        return cells -> {
            Map<String, Value> patch = new LinkedHashMap<>(((Value.Struct) JsonValues.parse(
                            requireNonNull(encoder.encode(row(cells))).toString(UTF_8)))
                    .fields());
            Map<String, Value> extras = otherExtras(cells);
            if (patch.get(OwnColumns.EXTRA) instanceof Value.Struct misfits) {
                extras.putAll(misfits.fields());
            }
            patch.keySet().removeIf(OwnColumns::contains);
            patch.put(RebuildSql.ROW, text((String) cells.get(RebuildSql.ROW)));
            if (plan.table().isChangelog()) {
                plan.jsonColumns().forEach(column -> patch.put(column, text(data((String) cells.get(column)))));
            } else if (!extras.isEmpty()) {
                patch.put(OwnColumns.EXTRA, new Value.Struct(extras));
            }
            putKeys(cells, patch);
            return new Value.Struct(patch);
        };
    }

    private void putKeys(Map<String, @Nullable Object> cells, Map<String, Value> patch) {
        String id = Objects.toString(cells.get(OwnColumns.ID), null);
        String key =
                cells.get(OwnColumns.KEY) instanceof String stored ? plan.keys().key(stored, id, remasker::hash) : null;
        for (String column : plan.keyColumns()) {
            patch.put(
                    column,
                    text(
                            column.equals(OwnColumns.KEY)
                                    ? key
                                    : id == null ? null : plan.keys().id(id, key, remasker::hash)));
        }
    }

    /** Those of fields whose columns stay as they are. */
    private Map<String, Value> otherExtras(Map<String, @Nullable Object> cells) {
        Map<String, Value> kept = new LinkedHashMap<>();
        extras(cells).forEach((name, value) -> {
            ExtraPlace place = ExtraPlace.parse(name);
            if (!isRecoded(place)) {
                Value masked = place.path().find(remasker.apply(place.alone(value)));
                if (!masked.isEmpty()) {
                    kept.put(name, masked);
                }
            }
        });
        return kept;
    }

    /** Text that no mask touches stays as it was written. */
    private @Nullable String data(@Nullable String json) {
        if (json == null || !(FirebaseJson.read(JsonValues.parse(json), Value.NULL) instanceof Value.Struct document)) {
            return json;
        }
        Value.Struct masked = remasker.apply(document);
        return masked.equals(document) ? json : FirebaseJson.write(masked);
    }

    private boolean isRecoded(ExtraPlace place) {
        return plan.recoded().contains(place.path().segments().get(0));
    }

    private Map<String, Value> extras(Map<String, @Nullable Object> cells) {
        return cells.get(OwnColumns.EXTRA) instanceof String json && stored.json(json) instanceof Value.Struct extras
                ? extras.fields()
                : Map.of();
    }

    private static Value text(@Nullable String text) {
        return text == null ? Value.NULL : new Value.Text(text);
    }
}
