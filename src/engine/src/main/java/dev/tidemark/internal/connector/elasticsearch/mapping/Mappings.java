package dev.tidemark.internal.connector.elasticsearch.mapping;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.tidemark.internal.connector.elasticsearch.client.Caveat;
import dev.tidemark.internal.connector.elasticsearch.client.Cluster;
import dev.tidemark.internal.document.ColumnType;
import dev.tidemark.internal.document.FieldPath;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.stream.IntStream;

/**
 * The mappings of the indices of an export at one moment. Indices with the same mapping share one object.
 *
 * @param askedDates date fields whose format is hidden from this role, so that the server has to parse them
 * @param warnings what these indices' settings, or the role, mean for an export
 */
public record Mappings(SortedMap<String, Mapping> byIndex, List<String> askedDates, List<Caveat> warnings) {
    /** The types that all indices agree on. */
    public Map<FieldPath, ColumnType> declaredTypes() {
        Map<FieldPath, FieldKind> kinds = new HashMap<>();
        Set<FieldPath> disputed = new HashSet<>();
        Map<FieldPath, ColumnType> types = new LinkedHashMap<>();
        for (Mapping mapping : distinct()) {
            mapping.root().walk(FieldPath.ROOT, (path, field) -> {
                if (kinds.computeIfAbsent(path, unused -> field.kind()) != field.kind()) {
                    disputed.add(path);
                } else if (field.stored()) {
                    field.kind().column().ifPresent(type -> types.put(path, type));
                }
            });
        }
        types.keySet()
                .removeIf(path -> IntStream.rangeClosed(1, path.segments().size())
                        .anyMatch(length ->
                                disputed.contains(new FieldPath(path.segments().subList(0, length)))));
        return types;
    }

    public List<Mapping> distinct() {
        Set<Mapping> seen = Sets.newIdentityHashSet();
        return byIndex.values().stream().filter(seen::add).toList();
    }

    public Mapping of(String index) {
        return byIndex.getOrDefault(index, Mapping.EMPTY);
    }

    /** The indices in which the server holds other times for the field than those that were written. */
    public Set<String> misreading(String field) {
        return Maps.filterValues(
                        byIndex,
                        mapping -> mapping.field(mapping.target(field)).format().isMistyped())
                .keySet();
    }

    public boolean haveVectors() {
        return byIndex.values().stream().anyMatch(Mapping::vectors);
    }

    public void requireSource(ExtraFields extras) {
        byIndex.forEach((index, mapping) -> {
            if (!mapping.sourceEnabled() && extras.storedIn(mapping).isEmpty()) {
                throw Cluster.sourceDisabled(index);
            }
        });
    }
}
