package dev.tidemark.internal.connector.elasticsearch.reading;

import dev.tidemark.internal.connector.elasticsearch.client.Cluster;
import dev.tidemark.internal.connector.elasticsearch.mapping.Mapping;
import dev.tidemark.internal.connector.elasticsearch.mapping.Mappings;
import dev.tidemark.internal.connector.elasticsearch.mapping.ServerDates;
import dev.tidemark.internal.document.Fields;
import dev.tidemark.internal.document.Value;
import java.io.IOException;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** What a search asks for of each hit, and how that becomes the document's fields. */
public interface Fetch {
    Fetch IDS = new Fetch() {
        @Override
        public Map<String, Object> options() {
            return Map.of("_source", false);
        }

        @Override
        public Mapping mapping(String index) {
            return Mapping.EMPTY;
        }

        @Override
        public Fields fields(String index, @Nullable Fields source, Value found) {
            return new Value.Struct(Collections.emptyMap());
        }
    };

    static Fetch documents(Indices indices, Mappings mappings) {
        return new Documents(
                indices, mappings, indices.extras().storedIn(mappings), new ConcurrentHashMap<>(mappings.byIndex()));
    }

    Map<String, Object> options();

    Mapping mapping(String index);

    /** @param found the hit's {@code fields} */
    Fields fields(String index, @Nullable Fields source, Value found) throws IOException;

    /** @param stored the stored fields to ask for */
    record Documents(Indices indices, Mappings mappings, List<String> stored, Map<String, Mapping> known)
            implements Fetch {
        @Override
        public Map<String, Object> options() {
            Map<String, Object> options = new HashMap<>();
            if (!mappings.askedDates().isEmpty()) {
                options.put("fields", ServerDates.request(mappings.askedDates()));
            }
            if (!stored.isEmpty()) {
                options.putAll(Map.of("stored_fields", stored, "_source", true));
            }
            if (mappings.haveVectors()) {
                options.put("_source", Map.of("exclude_vectors", false));
            }
            return options;
        }

        /** An index is new to the mappings if it was just made, or if an alias has moved on since the view was opened. */
        @Override
        public Mapping mapping(String index) {
            Mapping mapping = known.get(index);
            return mapping != null
                    ? mapping
                    : known.computeIfAbsent(
                            index,
                            unused -> MappingLoader.load(new Indices(indices.cluster(), index))
                                    .distinct()
                                    .get(0));
        }

        @Override
        public Fields fields(String index, @Nullable Fields source, Value found) throws IOException {
            if (source == null && stored.isEmpty()) {
                throw Cluster.sourceDisabled(index);
            } else if (source != null
                    && found instanceof Value.Null
                    && !indices.extras().copiesCursor(mapping(index))) {
                return source;
            }
            Value.Struct fields = source == null ? new Value.Struct(new LinkedHashMap<>()) : source.tree();
            indices.extras().addTo(fields, mapping(index), stored, found);
            if (found instanceof Value.Struct parsed) {
                ServerDates.apply(parsed, fields);
            }
            return fields;
        }
    }
}
