package dev.tidemark.internal.table.migration;

import com.google.common.base.Splitter;
import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.settings.Export;
import dev.tidemark.internal.settings.FieldRules;
import dev.tidemark.internal.settings.Masks;
import dev.tidemark.internal.settings.Masks.Mask;
import dev.tidemark.internal.table.state.Fingerprint;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** What new masks make of {@code _key} and {@code _id}. It spells them as {@code RowMaker} does. */
public record KeyChange(List<FieldPath> key, Masks before, Masks after, boolean ownIds) {

    static KeyChange of(Export export, StoredTable table, MaskChange masks) {
        Fingerprint filledBy = table.filledBy();
        List<FieldPath> key = filledBy == null ? export.key() : filledBy.keyFields();
        return of(export, key, masks.old());
    }

    /** From a key as the source spells it. */
    public static KeyChange fromClear(Export export) {
        return of(export, export.key(), FieldRules.NONE);
    }

    private static KeyChange of(Export export, List<FieldPath> key, FieldRules old) {
        Masks masks = Masks.of(export);
        return new KeyChange(
                key,
                masks.under(old, key),
                masks.under(export.fields(), key),
                !export.source().isFiles());
    }

    public boolean changesAnything() {
        return onName() != Mask.NONE || onId() != Mask.NONE || key.stream().anyMatch(field -> on(field) != Mask.NONE);
    }

    /** Whether a part was masked that no longer is, so that a document's key cannot be found from its row. */
    boolean liftsAnything() {
        KeyChange back = new KeyChange(key, /* before= */ after, /* after= */ before, ownIds);
        return back.onName() != Mask.NONE
                || (back.onId() != Mask.NONE && after.onId() != Mask.EXCLUDED)
                || key.stream().anyMatch(field -> back.on(field) != Mask.NONE);
    }

    /** Null where a part is excluded, which only a backup's key can be. */
    public @Nullable String key(String stored, @Nullable String id, UnaryOperator<String> hash) {
        List<String> parts =
                key.size() == 1 ? List.of(stored) : Splitter.on('/').splitToList(stored);
        // A document that lacks a key field goes by its name, which ends in its id.
        boolean named = key.isEmpty()
                || parts.size() != key.size()
                || (ownIds && key.size() == 1 && id != null && stored.endsWith("/" + id));
        if (named) {
            return masked(stored, onName(), hash);
        } else if (key.size() == 1) {
            return masked(stored, on(key.get(0)), hash);
        }
        List<String> masked = new ArrayList<>();
        for (int i = 0; i < parts.size(); i++) {
            String part = masked(
                    parts.get(i),
                    on(key.get(i)),
                    text -> hash.apply(text.replace("%2F", "/").replace("%25", "%")));
            if (part == null) {
                return null;
            }
            masked.add(part);
        }
        return String.join("/", masked);
    }

    /** @param newKey which stands in for an id that must not show, or that the source has none of */
    public @Nullable String id(String stored, @Nullable String newKey, UnaryOperator<String> hash) {
        return !ownIds || after.onId() == Mask.EXCLUDED ? newKey : masked(stored, onId(), hash);
    }

    private Mask onName() {
        return ownIds && before.onName() == Mask.NONE ? after.onName() : Mask.NONE;
    }

    private Mask onId() {
        return ownIds ? on(FieldPath.ID) : Mask.NONE;
    }

    private Mask on(FieldPath field) {
        return before.on(field) == after.on(field) ? Mask.NONE : after.on(field);
    }

    private static @Nullable String masked(String text, Mask mask, UnaryOperator<String> hash) {
        return switch (mask) {
            case NONE -> text;
            case HASHED -> hash.apply(text);
            case EXCLUDED -> null;
        };
    }
}
