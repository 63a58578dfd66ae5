package dev.tidemark.testkit.firestore;

import com.google.common.base.Suppliers;
import com.google.firestore.v1.Value;
import dev.tidemark.testkit.data.Orders;
import dev.tidemark.testkit.data.UntidyOrders;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Creates, edits and deletes {@link Orders} in a collection, and keeps a record of it. It goes round a fixed set of ids,
 * so a document changes again only after all the others have. The first round creates them; after it, about one change
 * in ten is a delete and one in ten brings a deleted document back. For one thread at a time.
 */
public final class Churn {
    private static final int DELETES_ONE_IN = 9;
    static final Supplier<List<Map<String, Value>>> TIDY = bodies(Orders::body);
    static final Supplier<List<Map<String, Value>>> UNTIDY = bodies(UntidyOrders::body);

    /** @param number the order that was written, which no other change has; unused by a delete */
    public record Change(String id, long number, Instant at, boolean delete) {}

    private final Project project;
    private final Database database;
    private final String collection;
    private final String collectionId;
    private final int documents;
    private final List<Map<String, Value>> bodies;
    private final Map<String, Value> added = new LinkedHashMap<>();
    private final BitSet present = new BitSet();
    private final SplittableRandom random = new SplittableRandom(1);
    private final List<Change> changes = new ArrayList<>();

    Churn(Project project, Database database, String collection, int documents, List<Map<String, Value>> bodies) {
        this.bodies = bodies;
        this.project = project;
        this.database = database;
        this.collection = database.root() + "/" + collection + "/";
        this.collectionId = collection;
        this.documents = documents;
    }

    /** Makes so many changes in one commit, at most one for each document. */
    public void commit(int count) {
        if (count > documents) {
            throw new IllegalArgumentException("A commit cannot change a document twice");
        }
        int first = changes.size();
        Map<String, Optional<Map<String, Value>>> writes = new LinkedHashMap<>();
        for (int number = first; number < first + count; number++) {
            boolean delete = present.get(number % documents) && random.nextInt(DELETES_ONE_IN) == 0;
            present.set(number % documents, !delete);
            writes.put(collection + id(number), delete ? Optional.empty() : Optional.of(order(number)));
        }
        Instant at = Instant.EPOCH.plus(database.put(writes), ChronoUnit.MICROS);
        for (int number = first; number < first + count; number++) {
            changes.add(new Change(id(number), number, at, !present.get(number % documents)));
        }
        project.listeners().wake(collectionId);
    }

    /** Every order that is written from now on has this field too. */
    public void addField(String name) {
        added.put(name, Protos.value(true));
    }

    /** Oldest first. */
    public List<Change> changes() {
        return List.copyOf(changes);
    }

    /** The order that each document holds now, by id. */
    public Map<String, Long> latest() {
        Map<String, Long> latest = new HashMap<>();
        changes.forEach(change -> latest.compute(change.id(), (id, old) -> change.delete() ? null : change.number()));
        return latest;
    }

    private String id(int number) {
        return "o" + number % documents;
    }

    private static Supplier<List<Map<String, Value>>> bodies(IntFunction<Map<String, Object>> body) {
        return Suppliers.memoize(() -> IntStream.range(0, Orders.VARIETY)
                .mapToObj(body)
                .map(Protos::fields)
                .toList());
    }

    private Map<String, Value> order(long number) {
        Map<String, Value> fields = new LinkedHashMap<>(bodies.get((int) (number % Orders.VARIETY)));
        fields.put("number", Protos.value(number));
        fields.put("updatedAt", Protos.value(Orders.updatedAt(number)));
        fields.putAll(added);
        return fields;
    }
}
