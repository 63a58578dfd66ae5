package dev.tidemark.internal.schema;

import static java.util.stream.Collectors.joining;

import dev.tidemark.api.Warning;
import dev.tidemark.internal.document.ContentHash;
import dev.tidemark.internal.document.Cursor;
import dev.tidemark.internal.document.Document;
import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.document.Fields;
import dev.tidemark.internal.document.JsonValues;
import dev.tidemark.internal.document.Value;
import dev.tidemark.internal.settings.DocumentPaths;
import dev.tidemark.internal.settings.Export;
import dev.tidemark.internal.settings.Masks;
import dev.tidemark.internal.settings.Masks.Mask;
import dev.tidemark.internal.support.Words;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Turns documents into rows. Nothing is staged, sampled or logged that has not passed here. Safe for several threads. */
public final class RowMaker {
    private final Export export;
    private final Masker masker;
    private final @Nullable Cursor cursor;
    private final boolean ownIds;
    private final Mask onId;
    private final Mask onName;
    private final boolean copiesId;
    private final @Nullable String root;
    private final Consumer<Warning> warnings;

    /** @param ownIds without them, {@code _id} is a field like any other */
    public RowMaker(Export export, Masker masker, @Nullable Cursor cursor, boolean ownIds, Consumer<Warning> warnings) {
        this.export = export;
        this.masker = masker;
        this.cursor = cursor;
        this.ownIds = ownIds;
        Masks masks = Masks.of(export);
        this.onId = ownIds ? masks.onId() : Mask.NONE;
        this.onName = ownIds ? masks.onName() : Mask.NONE;
        this.copiesId =
                ownIds && onId != Mask.EXCLUDED && export.fields().rename().containsKey(FieldPath.ID);
        this.root = export.source().paths().map(DocumentPaths::root).orElse(null);
        this.warnings = warnings;
    }

    /** Whether {@code _key} is the document's name as the source spells it; in a changelog, its full name. */
    public boolean keyIsName() {
        return ownIds && export.key().isEmpty() && onName == Mask.NONE;
    }

    /** Whether {@code _id} is the document's own id as the source spells it. */
    public boolean idIsClear() {
        return ownIds && onId == Mask.NONE;
    }

    /** Whether {@code _id} tells apart the documents that share a key. If not, it repeats the key. */
    public boolean idIsOwn() {
        return ownIds && onId != Mask.EXCLUDED;
    }

    public Row row(Document document, long order) {
        Fields fields = masker.applyIfAny(document.content());
        Long position = cursor == null ? null : cursor.positionIn(document.content());
        long version = document.version() != null ? document.version() : ContentHash.of(fields, position);
        String id = onId == Mask.HASHED ? masker.hash(document.id()) : document.id();
        String key = export.key().isEmpty() ? ownKey(document) : fieldKey(document, fields, id);
        if (copiesId) {
            Map<String, Value> withId = new LinkedHashMap<>(fields.tree().fields());
            withId.put(OwnColumns.ID, new Value.Text(id));
            fields = new Value.Struct(withId);
        }
        Export.DeletedRule rule = export.deleted();
        boolean deleted = rule != null && rule.matches(document.content().around(rule.field()));
        return new Row(key, idIsOwn() ? id : key, version, position, document.readAt(), deleted, order, fields);
    }

    /** The version that a document without one of its own has under these masks. */
    public long contentVersion(Document document, Masker masks) {
        return ContentHash.of(
                masks.apply(document.fields()), cursor == null ? null : cursor.positionIn(document.fields()));
    }

    /** For a document of which only the name is known. Where fields are the key, only its id means anything. */
    public Row nameOnly(Document document, long order) {
        String id = onId == Mask.HASHED ? masker.hash(document.id()) : document.id();
        String key = export.key().isEmpty() ? ownKey(document) : "";
        return new Row(key, idIsOwn() ? id : key, 0, null, document.readAt(), false, order, new Value.Struct(Map.of()));
    }

    /** For a document that is gone, which has only the fields that its path gives. */
    public Row tombstone(Document document, long order) {
        Row row = row(document, order);
        return new Row(row.key(), row.id(), 0, null, row.readAt(), true, order, row.content());
    }

    /** Firestore's full name for the document, or the row's key where there is none or it must not show. */
    public String name(Document document, Row row) {
        return root == null || onName != Mask.NONE ? row.key() : root + document.key();
    }

    private String ownKey(Document document) {
        if (onName != Mask.NONE) {
            return masker.hash(document.key());
        }
        return export.firebase() == null ? document.key() : root + document.key();
    }

    private String fieldKey(Document document, Fields masked, String id) {
        Fields fields = export.fields().include().isEmpty() ? masked : masker.applyWithoutInclude(document.fields());
        List<String> parts = new ArrayList<>(export.key().size());
        for (FieldPath path : export.key()) {
            Value value = ownIds && path.equals(FieldPath.ID) ? new Value.Text(id) : find(path, fields);
            if (value.isEmpty()) {
                return keyless(document, path);
            }
            parts.add(keyText(value));
        }
        return parts.size() == 1
                ? parts.get(0)
                : parts.stream()
                        .map(part -> part.replace("%", "%25").replace("/", "%2F"))
                        .collect(joining("/"));
    }

    /** A wildcard can be named as its column is. */
    private static Value find(FieldPath path, Fields fields) {
        Value value = path.find(fields.around(path));
        return value.isEmpty() ? path.asWildcard().find(fields.tree()) : value;
    }

    /** 7 and 7.0 are one key, as they are one value in a column. */
    private static String keyText(Value value) {
        return value instanceof Value.Real real && Double.isFinite(real.value())
                ? BigDecimal.valueOf(real.value()).stripTrailingZeros().toPlainString()
                : JsonValues.text(Masker.sorted(value));
    }

    private String keyless(Document document, FieldPath path) {
        if (!ownIds) {
            throw SchemaCode.MISSING_KEY.needsFix(
                    document.key() + ": the record has no value in the key field " + path + ".",
                    Words.nearest(path.dotted(), document.fields().fields().keySet())
                            .filter(near -> !near.equals(path.dotted()))
                            .map(near -> "Give every record one, or choose another key; the nearest name here is "
                                    + near + ".")
                            .orElse("Give every record one, or choose another key."));
        } else if (onName == Mask.EXCLUDED) {
            throw SchemaCode.MISSING_KEY.needsFix(
                    (idIsClear() ? "The document " + document.id() : "A document") + " has no value in the key field "
                            + path + ". Its name cannot stand in for it, since fields.exclude covers a part of that.",
                    "Give every document a value there, or hash that part of the name instead of excluding it.");
        }
        warnings.accept(SchemaCode.MISSING_KEY.warning(
                "Some documents have no value in the key field " + path + ". Their own path or id stands in for it."));
        return ownKey(document);
    }
}
