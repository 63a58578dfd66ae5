package dev.tidemark.internal.table.migration;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.tidemark.internal.document.ColumnType;
import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.document.JsonValues;
import dev.tidemark.internal.document.PathMatcher;
import dev.tidemark.internal.document.Value;
import dev.tidemark.internal.schema.Changelog;
import dev.tidemark.internal.schema.Encoder;
import dev.tidemark.internal.schema.ExtraPlace;
import dev.tidemark.internal.schema.Field;
import dev.tidemark.internal.schema.FirebaseJson;
import dev.tidemark.internal.schema.MaskPosition;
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
import java.util.Set;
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
    private final JsonTexts leavingText;
    private final JsonTexts maskedWithin;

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
        JsonTexts texts = JsonTexts.of(plan.table(), plan.fields());
        Set<FieldPath> staying = plan.shape().entries().stream()
                .filter(entry -> entry.field().type() == ColumnType.STRING)
                .map(Schema.Entry::source)
                .collect(toSet());
        // As a string within JSON or _extra, an object would be out of reach of later masks.
        this.leavingText = texts.only(path -> !staying.contains(path));
        MaskPosition top = MaskPosition.of(plan.added(), plan.masks().old().hash(), texts.paths());
        Set<FieldPath> within = plan.fields().all().entries().stream()
                .filter(entry -> top.enter(entry.source()).on(entry.field()) == MaskPosition.Effect.WITHIN)
                .map(Schema.Entry::source)
                .collect(toSet());
        this.maskedWithin = texts.only(path -> staying.contains(path) && within.contains(path));
    }

    /** The recoded fields as the document had them, masked. */
    public Row row(Map<String, @Nullable Object> cells) {
        Value.Struct document = leavingText.open(stored.document(inputs, cells), stored);
        for (Map.Entry<String, Value> extra : extras(cells).entrySet()) {
            ExtraPlace place = ExtraPlace.parse(extra.getKey());
            document = isRecoded(place) ? place.putInto(document, extra.getValue()) : document;
        }
        Value.Struct opened = maskedWithin.open(document, stored);
        Value.Struct masked = (Value.Struct) JsonTexts.close(remasker.apply(opened), opened, document);
        return new Row("", "", 0, null, Instant.EPOCH, false, 0, masked);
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
                plan.keyColumns().forEach(column -> patch.put(column, text(named(column, cells))));
            } else {
                if (!extras.isEmpty()) {
                    patch.put(OwnColumns.EXTRA, new Value.Struct(extras));
                }
                putKeys(cells, patch);
            }
            return new Value.Struct(patch);
        };
    }

    private void putKeys(Map<String, @Nullable Object> cells, Map<String, Value> patch) {
        String id = Objects.toString(cells.get(OwnColumns.ID), null);
        String key = cells.get(OwnColumns.KEY) instanceof String stored
                ? plan.keys().key(stored, id, (Boolean) cells.get(RebuildSql.KEYED), remasker::hash)
                : null;
        for (String column : plan.keyColumns()) {
            patch.put(
                    column,
                    text(
                            column.equals(OwnColumns.KEY)
                                    ? key
                                    : id == null ? null : plan.keys().id(id, key, remasker::hash)));
        }
    }

    /** A changelog's cell that shows the document's name, or a part of it. */
    private @Nullable String named(String column, Map<String, @Nullable Object> cells) {
        if (!(cells.get(column) instanceof String cell)) {
            return null;
        }
        return switch (column) {
            case Changelog.DOCUMENT_NAME -> plan.keys().fullName(cell, remasker::hash);
            case Changelog.DOCUMENT_ID -> plan.keys().id(cell, named(Changelog.DOCUMENT_NAME, cells), remasker::hash);
            case Changelog.PATH_PARAMS -> pathParams(cell);
            // An event's id holds the name, or a digest of it that would confirm a guess.
            default -> "";
        };
    }

    /** The rules know a wildcard by its name in braces. */
    private @Nullable String pathParams(String json) {
        if (!(JsonValues.parse(json) instanceof Value.Struct params)) {
            return null;
        }
        Map<String, Value> wildcards = new LinkedHashMap<>();
        params.fields().forEach((name, value) -> wildcards.put("{" + name + "}", value));
        Map<String, Value> masked = new LinkedHashMap<>();
        remasker.apply(new Value.Struct(wildcards))
                .fields()
                .forEach((name, value) -> masked.put(name.substring(1, name.length() - 1), value));
        return JsonValues.json(new Value.Struct(masked));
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
