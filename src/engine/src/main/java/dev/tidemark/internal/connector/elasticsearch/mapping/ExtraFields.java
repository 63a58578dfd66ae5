package dev.tidemark.internal.connector.elasticsearch.mapping;

import com.fasterxml.jackson.core.JsonParser;
import com.google.common.base.Splitter;
import dev.tidemark.api.CommonCode;
import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.document.JsonValues;
import dev.tidemark.internal.document.Value;
import dev.tidemark.internal.settings.CursorSettings;
import dev.tidemark.internal.settings.Export;
import dev.tidemark.internal.settings.FieldRules;
import dev.tidemark.internal.settings.Masks;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.commons.io.FilenameUtils;
import org.jspecify.annotations.Nullable;

/**
 * Adds to a document what the export asks for and {@code _source} lacks: stored fields, and a cursor that is an alias.
 *
 * @param asked the dotted paths that the export names
 */
public record ExtraFields(List<String> asked, @Nullable FieldPath cursor, Predicate<FieldPath> masked) {
    public static final ExtraFields NONE = new ExtraFields(List.of(), null, path -> false);

    public static ExtraFields of(Export export) {
        FieldRules rules = export.fields();
        FieldPath cursor = export.cursor() == null ? null : export.cursor().field();
        List<String> asked = Stream.of(
                        rules.include().stream(),
                        rules.rename().keySet().stream(),
                        rules.types().keySet().stream(),
                        export.key().stream(),
                        Stream.ofNullable(export.cursor()).map(CursorSettings::field),
                        Stream.ofNullable(export.deleted()).map(Export.DeletedRule::field))
                .flatMap(Function.identity())
                .map(FieldPath::dotted)
                .toList();
        Masks masks = Masks.of(export);
        return new ExtraFields(asked, cursor, path -> masks.on(path) != Masks.Mask.NONE);
    }

    public ExtraFields withCursor(FieldPath field) {
        return new ExtraFields(List.of(field.dotted()), field, masked);
    }

    public List<String> storedIn(Mapping mapping) {
        return mapping.storedApart().stream()
                .filter(field -> asked.stream()
                        .anyMatch(path -> FilenameUtils.wildcardMatch(field, path)
                                || FilenameUtils.wildcardMatch(field, path + ".*")))
                .toList();
    }

    /** For the {@code stored_fields} of a search. */
    public List<String> storedIn(Mappings mappings) {
        return mappings.distinct().stream()
                .flatMap(mapping -> storedIn(mapping).stream())
                .distinct()
                .sorted()
                .toList();
    }

    /** Whether the cursor is an alias, whose value {@link #addTo} copies from its field. */
    public boolean copiesCursor(Mapping mapping) {
        return cursor != null
                && !mapping.aliases().isEmpty()
                && mapping.aliases().containsKey(cursor.dotted());
    }

    /**
     * @param stored the names that the search asked for
     * @param found a hit's {@code fields}
     */
    public void addTo(Value.Struct document, Mapping mapping, List<String> stored, Value found) throws IOException {
        for (String name : stored) {
            // A stored date comes in the field's own format, so it is read as if _source had it.
            if (found instanceof Value.Struct fields
                    && fields.fields().get(name) instanceof Value.Array values
                    && mapping.storedApart().contains(name)
                    && !holds(document, path(name).segments())) {
                Value written = values.items().size() == 1 ? values.items().get(0) : values;
                try (JsonParser parser = JsonValues.FACTORY.createParser(JsonValues.json(written))) {
                    parser.nextToken();
                    put(document, path(name), SourceParser.value(parser, mapping.field(name), 1));
                }
            }
        }
        String target = cursor == null ? null : mapping.aliases().get(cursor.dotted());
        if (cursor != null && target != null) {
            if (masked.test(path(target))) {
                throw CommonCode.INVALID_SETTING.needsFix(
                        "The cursor " + cursor + " is an alias of " + target
                                + ", whose masked value _cursor would show.",
                        "Choose another cursor, or do not mask that field.");
            }
            put(document, cursor, path(target).find(document));
        }
    }

    private static FieldPath path(String dotted) {
        return new FieldPath(Splitter.on('.').splitToList(dotted));
    }

    /** Also where the way leads into an array or another value, which a stored field cannot be fitted into. */
    private static boolean holds(Value value, List<String> path) {
        if (path.isEmpty() || !(value instanceof Value.Struct object)) {
            return true;
        }
        Value inner = object.fields().get(path.get(0));
        return inner != null && holds(inner, path.subList(1, path.size()));
    }

    private static void put(Value.Struct document, FieldPath path, Value value) {
        if (value instanceof Value.Null || holds(document, path.segments())) {
            return;
        }
        Map<String, Value> fields = document.fields();
        for (String outer : path.segments().subList(0, path.segments().size() - 1)) {
            fields = ((Value.Struct) fields.computeIfAbsent(outer, unused -> new Value.Struct(new LinkedHashMap<>())))
                    .fields();
        }
        fields.put(path.name(), value);
    }
}
