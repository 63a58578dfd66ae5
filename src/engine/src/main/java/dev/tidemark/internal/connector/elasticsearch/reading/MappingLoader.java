package dev.tidemark.internal.connector.elasticsearch.reading;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Table;
import dev.tidemark.internal.connector.elasticsearch.client.Call;
import dev.tidemark.internal.connector.elasticsearch.client.Caveat;
import dev.tidemark.internal.connector.elasticsearch.client.Cluster;
import dev.tidemark.internal.connector.elasticsearch.client.Rejection;
import dev.tidemark.internal.connector.elasticsearch.client.SearchCode;
import dev.tidemark.internal.connector.elasticsearch.mapping.FieldKind;
import dev.tidemark.internal.connector.elasticsearch.mapping.Hazard;
import dev.tidemark.internal.connector.elasticsearch.mapping.Mapping;
import dev.tidemark.internal.connector.elasticsearch.mapping.Mappings;
import dev.tidemark.internal.support.Json;
import dev.tidemark.internal.support.Words;
import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/** Fetches mappings, or for a role that may not see them, the types of fields. */
public final class MappingLoader {
    private static final Caveat HIDDEN = new Caveat(
            SearchCode.MAPPINGS_HIDDEN,
            "Mappings",
            "The role lacks the privilege view_index_metadata, so the server parses the dates, which is slower, "
                    + "and Tidemark cannot tell whether _source is pruned or synthetic.",
            "Grant view_index_metadata on these indices.");

    private MappingLoader() {}

    public static Mappings load(Indices indices) {
        if (indices.areRemote()) {
            return fromCapabilities(indices, List.of());
        }
        Cluster cluster = indices.cluster();
        return cluster.call(() -> {
                    try (JsonParser reply = Json.MAPPER.createParser(
                            cluster.connection().send(Call.get(indices.path("?flat_settings=true"))))) {
                        return Optional.of(parse(reply, indices));
                    } catch (IOException e) {
                        throw cluster.unreadable(e);
                    } catch (Rejection rejection) {
                        if (rejection.status() == 403) {
                            return Optional.<Mappings>empty();
                        }
                        throw rejection;
                    }
                })
                .filter(mappings -> !mappings.byIndex().isEmpty())
                .orElseGet(() -> fromCapabilities(indices, List.of(HIDDEN)));
    }

    /** One index at a time, since a pattern can match thousands with large and mostly equal mappings. */
    private static Mappings parse(JsonParser reply, Indices indices) throws IOException {
        SortedMap<String, Mapping> byIndex = new TreeMap<>();
        Map<String, Mapping> byDigest = new HashMap<>();
        Map<Hazard, List<String>> hazards = new EnumMap<>(Hazard.class);
        reply.nextToken();
        for (String index = reply.nextFieldName(); index != null; index = reply.nextFieldName()) {
            reply.nextToken();
            JsonNode definition = Json.MAPPER.readTree(reply);
            if (definition == null || !definition.has("mappings")) {
                throw indices.cluster().notElasticsearch("with no mappings");
            }
            JsonNode mapping = definition.path("mappings");
            byIndex.put(
                    index,
                    byDigest.computeIfAbsent(Words.digest(mapping.toString(), 32), unused -> Mapping.parse(mapping)));
            for (Hazard hazard : Hazard.values()) {
                if (hazard.isIn(definition)) {
                    hazards.computeIfAbsent(hazard, unused -> new ArrayList<>()).add(index);
                }
            }
        }
        List<Caveat> warnings = new ArrayList<>();
        hazards.forEach((hazard, names) -> warnings.add(hazard.warning(names)));
        return new Mappings(byIndex, List.of(), warnings);
    }

    private static Mappings fromCapabilities(Indices indices, List<Caveat> warnings) {
        JsonNode capabilities = indices.capabilities("*");
        Map<String, String> agreed = new HashMap<>();
        Map<String, Map<String, String>> disputed = new HashMap<>();
        List<String> dates = new ArrayList<>();
        for (Map.Entry<String, JsonNode> field : capabilities.path("fields").properties()) {
            String name = field.getKey();
            if (field.getValue().findPath("metadata_field").asBoolean()) {
                continue;
            }
            field.getValue().forEachEntry((type, capability) -> {
                if (!capability.has("indices")) {
                    agreed.put(name, type);
                }
                capability
                        .path("indices")
                        .forEach(index -> disputed.computeIfAbsent(index.asText(), unused -> new HashMap<>())
                                .put(name, type));
            });
            // Asking for a date format fails the search on any index where the field is not a date.
            if (!name.contains("*")
                    && field.getValue()
                            .propertyStream()
                            .allMatch(type -> FieldKind.of(type.getKey()) == FieldKind.DATE)) {
                dates.add(name);
            }
        }
        Table<String, String, String> formats = HiddenFormats.mistyped(indices, dates);
        dates.removeIf(formats::containsColumn);
        SortedMap<String, Mapping> byIndex = new TreeMap<>();
        Map<List<Map<String, String>>, Mapping> variants = new HashMap<>();
        for (JsonNode index : capabilities.path("indices")) {
            Map<String, String> own = disputed.getOrDefault(index.asText(), Map.of());
            Map<String, String> ownFormats = formats.row(index.asText());
            byIndex.put(index.asText(), variants.computeIfAbsent(List.of(own, ownFormats), unused -> {
                Map<String, String> types = new HashMap<>(agreed);
                types.putAll(own);
                return Mapping.ofTypes(types, ownFormats);
            }));
        }
        return new Mappings(byIndex, dates, warnings);
    }
}
