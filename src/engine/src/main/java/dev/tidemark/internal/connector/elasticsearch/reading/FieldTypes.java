package dev.tidemark.internal.connector.elasticsearch.reading;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.internal.document.FieldPath;
import java.util.HashMap;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** How each index maps one field and the multi-fields below it. */
final class FieldTypes {
    private static final String UNSORTABLE = " that cannot be searched and sorted";

    private final String name;

    /** By field, then by index. An index that does not map the field is left out. */
    private final SortedMap<String, Map<String, String>> types = new TreeMap<>();

    FieldTypes(Indices indices, FieldPath field) {
        name = field.dotted();
        JsonNode reply = indices.capabilities(name + "," + name + ".*");
        reply.path("fields")
                .forEachEntry((path, byType) -> byType.forEachEntry((type, capability) -> {
                    if (!type.equals("unmapped")) {
                        for (JsonNode index :
                                capability.has("indices") ? capability.path("indices") : reply.path("indices")) {
                            boolean usable =
                                    can(capability, "searchable", index) && can(capability, "aggregatable", index);
                            types.computeIfAbsent(path, unused -> new HashMap<>())
                                    .put(
                                            index.asText(),
                                            usable || type.matches("text|object") ? type : type + UNSORTABLE);
                        }
                    }
                }));
    }

    /** The type in each index that maps the field. */
    Map<String, String> own() {
        return of(name);
    }

    Map<String, String> of(String field) {
        return types.getOrDefault(field, Map.of());
    }

    /** The field itself, or if that is analysed text, its first keyword multi-field. */
    String keyword() {
        return own().containsValue("keyword") || !own().containsValue("text")
                ? name
                : types.keySet().stream()
                        .filter(field ->
                                field.startsWith(name + ".") && of(field).containsValue("keyword"))
                        .findFirst()
                        .orElse(name);
    }

    private static boolean can(JsonNode capability, String ability, JsonNode index) {
        JsonNode exceptions = capability.path("non_" + ability + "_indices");
        return capability.path(ability).asBoolean()
                || (!exceptions.isEmpty() && exceptions.valueStream().noneMatch(index::equals));
    }
}
