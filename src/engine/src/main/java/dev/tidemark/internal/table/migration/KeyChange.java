package dev.tidemark.internal.table.migration;

import com.google.common.base.Splitter;
import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.schema.Changelog;
import dev.tidemark.internal.schema.OwnColumns;
import dev.tidemark.internal.schema.Remasker;
import dev.tidemark.internal.settings.Export;
import dev.tidemark.internal.settings.FieldRules;
import dev.tidemark.internal.settings.Masks;
import dev.tidemark.internal.settings.Masks.Mask;
import dev.tidemark.internal.table.state.Fingerprint;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What new masks make of {@code _key} and {@code _id}. It spells them as {@code RowMaker} does.
 *
 * @param source the identity of a source whose documents have paths, which ends in their collection; otherwise null
 */
public record KeyChange(
        List<FieldPath> key,
        Masks before,
        Masks after,
        boolean ownIds,
        @Nullable String source) {
    private static final Pattern ROOT = Pattern.compile("^projects/[^/]+/databases/[^/]+/documents/");

    static KeyChange of(Export export, StoredTable table, MaskChange masks) {
        Fingerprint filledBy = table.filledBy();
        List<FieldPath> key = filledBy == null ? export.key() : filledBy.keyFields();
        return of(
                export,
                table.isChangelog() ? List.of() : key,
                masks.old(),
                filledBy == null ? export.source().identity() : filledBy.source());
    }

    /** From a key as the source spells it. */
    public static KeyChange fromClear(Export export) {
        return of(export, export.key(), FieldRules.NONE, export.source().identity());
    }

    private static KeyChange of(Export export, List<FieldPath> key, FieldRules old, String source) {
        Masks masks = Masks.of(export);
        return new KeyChange(
                key,
                masks.under(old, key),
                masks.under(export.fields(), key),
                !export.source().isFiles(),
                export.source().paths().isPresent() ? source : null);
    }

    public boolean changesAnything() {
        return onName() != Mask.NONE || onId() != Mask.NONE || key.stream().anyMatch(field -> on(field) != Mask.NONE);
    }

    /** Whether a part was masked that no longer is, so that a document's key cannot be found from its row. */
    boolean liftsAnything() {
        KeyChange back = new KeyChange(key, /* before= */ after, /* after= */ before, ownIds, source);
        return back.onName() != Mask.NONE
                || (back.onId() != Mask.NONE && after.onId() != Mask.EXCLUDED)
                || key.stream().anyMatch(field -> back.on(field) != Mask.NONE);
    }

    /** The key fields that a document can lack, in which case it goes by its name. */
    List<FieldPath> optionalFields() {
        return key.stream()
                .filter(field -> ownIds
                        && !field.equals(FieldPath.ID)
                        && !after.wildcards().contains(field)
                        && !after.wildcards().contains(field.asWildcard()))
                .toList();
    }

    /** Those of the table's columns that change. Only a backup can be a changelog whose names are masked. */
    List<String> columnsOf(StoredTable table) {
        List<String> columns = new ArrayList<>();
        if (changesAnything()) {
            columns.addAll(
                    table.isChangelog()
                            ? List.of(Changelog.DOCUMENT_NAME, Changelog.DOCUMENT_ID, Changelog.EVENT_ID)
                            : List.of(OwnColumns.KEY, OwnColumns.ID));
        }
        // A wildcard can be masked anew where the name was masked before.
        if (table.isChangelog()
                && (changesAnything() || after.wildcards().stream().anyMatch(wildcard -> on(wildcard) != Mask.NONE))) {
            columns.add(Changelog.PATH_PARAMS);
        }
        return columns.stream().filter(table::has).toList();
    }

    /** A changelog's full name becomes the key that the document has in typed columns. Null where a part is excluded. */
    @Nullable
    String fullName(String stored, UnaryOperator<String> hash) {
        return masked(stored, onName(), name -> hash.apply(ROOT.matcher(name).replaceFirst("")));
    }

    /** For a key of which no row tells what it is made of. */
    public @Nullable String key(String stored, @Nullable String id, UnaryOperator<String> hash) {
        return key(stored, id, null, hash);
    }

    /**
     * Null where a part is excluded, which only a backup's key can be.
     *
     * @param ofFields whether the document had values in the key fields; null if only the key's shape can tell
     */
    @Nullable
    String key(String stored, @Nullable String id, @Nullable Boolean ofFields, UnaryOperator<String> hash) {
        List<String> parts =
                key.size() == 1 ? List.of(stored) : Splitter.on('/').splitToList(stored);
        boolean named = key.isEmpty()
                || parts.size() != key.size()
                || (ofFields == null ? looksLikeName(stored, id) : !ofFields);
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

    private boolean looksLikeName(String stored, @Nullable String id) {
        if (id == null || optionalFields().isEmpty()) {
            return false;
        } else if (before.onName() == Mask.HASHED) {
            return stored.matches(Remasker.HASH);
        }
        List<String> parts = Splitter.on('/').splitToList(stored);
        int last = parts.size() - 1;
        if (source == null) {
            // An index and an id look like any key of two fields.
            return key.size() == 1 && last == 1 && parts.get(last).equals(id);
        }
        return last % 2 == 1
                && !parts.contains("")
                && parts.get(last).equals(id)
                && source.endsWith("/" + parts.get(last - 1));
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
