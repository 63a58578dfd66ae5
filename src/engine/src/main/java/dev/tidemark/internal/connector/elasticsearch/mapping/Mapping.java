package dev.tidemark.internal.connector.elasticsearch.mapping;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.commons.io.FilenameUtils;

/**
 * One index's mapping, as far as it bears on reading {@code _source}.
 *
 * @param vectors it has fields that newer servers return only on request
 * @param aliases the field that each field alias stands for
 * @param storedApart the fields that may be stored though {@code _source} lacks them
 */
public record Mapping(
        MappedField root,
        boolean sourceEnabled,
        boolean vectors,
        Map<String, String> aliases,
        Set<String> storedApart) {

    private static final Set<String> VECTOR_TYPES = Set.of("dense_vector", "sparse_vector", "rank_vectors");

    public static final Mapping EMPTY = ofTypes(Map.of(), Map.of());

    public static Mapping parse(JsonNode mapping) {
        Map<String, JsonNode> definitions = new HashMap<>();
        flatten("", mapping, definitions);
        Set<String> copies = new HashSet<>();
        definitions.values().forEach(field -> field.path("copy_to").forEach(target -> copies.add(target.asText())));
        JsonNode source = mapping.path("_source");

        SortedMap<String, MappedField> leaves = new TreeMap<>();
        Map<String, String> aliases = new HashMap<>();
        Set<String> storedApart = new HashSet<>();
        definitions.forEach((name, definition) -> {
            String type = definition.path("type").asText("object");
            FieldKind kind = definition.path("enabled").asBoolean(true) ? FieldKind.of(type) : FieldKind.JSON;
            boolean derived = copies.contains(name) || definition.has("script") || type.equals("constant_keyword");
            boolean kept = source.path("enabled").asBoolean(true)
                    && (source.path("includes").isEmpty() || matches(source.path("includes"), name))
                    && !matches(source.path("excludes"), name);
            if (definition.path("store").asBoolean() && (derived || !kept)) {
                storedApart.add(name);
            }
            if (type.equals("alias")) {
                aliases.put(name, definition.path("path").asText());
            } else if (kind != FieldKind.OBJECT) {
                DateFormat format = kind == FieldKind.DATE ? DateFormat.of(definition) : DateFormat.UNKNOWN;
                leaves.put(name, MappedField.leaf(kind, format, kept && !derived));
            }
        });
        return new Mapping(
                MappedField.tree(leaves),
                source.path("enabled").asBoolean(true),
                definitions.values().stream()
                        .anyMatch(field ->
                                VECTOR_TYPES.contains(field.path("type").asText())),
                aliases,
                storedApart);
    }

    /** From the bare types of fields, among which aliases and runtime fields look like any other. */
    public static Mapping ofTypes(Map<String, String> types, Map<String, String> formats) {
        SortedMap<String, MappedField> leaves = new TreeMap<>();
        types.forEach((name, type) -> {
            FieldKind kind = FieldKind.of(type);
            if (kind != FieldKind.OBJECT) {
                String format = formats.get(name);
                leaves.put(
                        name,
                        MappedField.leaf(
                                kind,
                                format == null ? DateFormat.UNKNOWN : DateFormat.of(format),
                                kind == FieldKind.JSON || kind == FieldKind.TEXT));
            }
        });
        return new Mapping(
                MappedField.tree(leaves),
                true,
                !Collections.disjoint(types.values(), VECTOR_TYPES),
                Map.of(),
                leaves.keySet());
    }

    /** Its own name, unless it is an alias. */
    public String target(String field) {
        return aliases.getOrDefault(field, field);
    }

    MappedField field(String dotted) {
        MappedField field = root;
        String name = dotted;
        for (int dot = MappedField.firstDot(name);
                dot > 0 && !field.children().containsKey(name);
                dot = MappedField.firstDot(name)) {
            field = field.child(name.substring(0, dot));
            name = name.substring(dot + 1);
        }
        return field.child(name);
    }

    private static void flatten(String prefix, JsonNode parent, Map<String, JsonNode> definitions) {
        for (Map.Entry<String, JsonNode> property : parent.path("properties").properties()) {
            definitions.put(prefix + property.getKey(), property.getValue());
            if (property.getValue().path("enabled").asBoolean(true)) {
                flatten(prefix + property.getKey() + ".", property.getValue(), definitions);
            }
        }
    }

    private static boolean matches(JsonNode patterns, String name) {
        return patterns.valueStream()
                .map(JsonNode::asText)
                .anyMatch(pattern -> FilenameUtils.wildcardMatch(name, pattern)
                        || FilenameUtils.wildcardMatch(name, pattern + ".*"));
    }
}
