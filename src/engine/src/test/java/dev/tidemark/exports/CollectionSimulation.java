package dev.tidemark.exports;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.cloud.firestore.Firestore;
import com.google.common.util.concurrent.Futures;
import dev.tidemark.api.RunOptions;
import dev.tidemark.api.RunSummary;
import dev.tidemark.api.Verdict;
import dev.tidemark.internal.support.Words;
import dev.tidemark.testkit.firestore.LocalFirestore;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;

/**
 * Changes a collection at random in every way that a cursor misses, and holds the table against it after each run. No
 * repair is made, and every run has an empty home. Each version of a document has a number {@code n} of its own.
 */
final class CollectionSimulation {
    enum Variant {
        PLAIN("collection: orders", "", ""),
        MERGED("collection: orders", "", "mode: merge"),
        FILTERED("collection: orders, where: {open: true}", "", ""),
        BY_INEQUALITY("collection: orders, where: [[open, '>', false]]", "", ""),
        WILDCARD("collection: 'shops/{shop}/orders'", "", ""),
        GROUP("collectionGroup: orders", "", "mode: merge"),
        KEYED("collection: orders", "key: code", ""),
        SOFT_DELETES("collection: orders", "deleted: {field: open, equals: false}", "mode: merge"),
        HASHED("collection: orders", "fields: {hash: [_id], hashKey: '${env:HASH_KEY}'}", ""),
        FIREBASE("collection: orders", "", "layout: firebase");

        private final String source;
        private final String settings;
        private final String destination;

        Variant(String source, String settings, String destination) {
            this.source = source;
            this.settings = settings;
            this.destination = destination;
        }

        /** Counts by cursor cannot tell which documents without one have come or gone; the audit can. */
        boolean countsByName() {
            return this != HASHED && this != BY_INEQUALITY;
        }
    }

    private enum Event {
        INSERT,
        EDIT,
        DELETE,
        LATE_ARRIVAL,
        ARRIVAL_WITHOUT_CURSOR,
        EDIT_IN_PLACE,
        TOGGLE
    }

    /** @param minute its cursor; null for none */
    private record Order(long n, Long minute, boolean open) {}

    private static final int DOCUMENTS = 400;
    private static final int EVENTS_PER_RUN = 12;

    private final Rig rig;
    private final Variant variant;
    private final boolean withinBudget;
    private final SplittableRandom random;
    private final Firestore client;
    private final Map<String, Order> orders = new TreeMap<>();

    /** Beyond the audit's budget, the older numbers that a document's row may still hold. */
    private final Map<String, Set<Long>> unaudited = new HashMap<>();

    private long numbers;
    private long minutes;
    private int runs;

    /** @param withinBudget if not, the audit can check a twentieth of the collection a day */
    CollectionSimulation(Rig rig, Variant variant, boolean withinBudget, long seed) {
        this.rig = rig;
        this.variant = variant;
        this.withinBudget = withinBudget;
        random = new SplittableRandom(seed);
        client = rig.firestore("orders");
        rig.source = "{type: firestore, project: %s, emulator: '%s', %s%s}"
                .formatted(
                        rig.project,
                        LocalFirestore.shared().hostAndPort(),
                        variant.source,
                        withinBudget ? "" : ", audit: " + DOCUMENTS / 20);
        rig.settings = "cursor: at\n" + variant.settings;
        rig.destination = variant.destination;
        rig.table = variant == Variant.FIREBASE ? "orders_raw_changelog" : "orders";
    }

    void play(int rounds, Rig.Tap tap) {
        Map<String, Map<String, Object>> first = new HashMap<>();
        for (int i = 0; i < DOCUMENTS; i++) {
            String path = newPath();
            orders.put(path, new Order(++numbers, minutes += 10, i % 7 != 0));
            first.put(path, fields(path));
        }
        if (variant == Variant.WILDCARD) {
            first.put("shops/s1/returns/r1/orders/stray", Map.of("n", -1));
        }
        LocalFirestore.write(client, first);
        runAndCompare(tap);
        for (int round = 0; round < rounds; round++) {
            for (int i = 0; i < EVENTS_PER_RUN; i++) {
                happen(Event.values()[random.nextInt(Event.values().length)]);
            }
            runAndCompare(tap);
        }
        assertThat(runAndCompare(tap).published())
                .as("rows of a run with nothing new")
                .isZero();
    }

    private void happen(Event event) {
        String path = List.copyOf(orders.keySet()).get(random.nextInt(orders.size()));
        Order old = orders.get(path);
        switch (event) {
            case INSERT -> write(newPath(), new Order(++numbers, minutes += 10, true));
            case EDIT -> write(path, new Order(++numbers, minutes += 10, old.open()));
            case LATE_ARRIVAL -> write(newPath(), new Order(++numbers, random.nextLong(minutes - 10), true));
            case ARRIVAL_WITHOUT_CURSOR ->
                write(
                        newPath(),
                        new Order(
                                ++numbers,
                                withinBudget || variant.countsByName() ? null : (Long) (minutes += 10),
                                true));
            case TOGGLE -> write(path, new Order(++numbers, minutes += 10, !old.open()));
            case EDIT_IN_PLACE -> write(path, new Order(++numbers, old.minute(), old.open()), old);
            case DELETE -> {
                orders.remove(path);
                Futures.getUnchecked(client.document(path).delete());
            }
        }
    }

    private void write(String path, Order order) {
        unaudited.remove(path);
        orders.put(path, order);
        rig.set(path, fields(path));
    }

    private void write(String path, Order order, Order unnoticed) {
        Set<Long> older = unaudited.getOrDefault(path, new HashSet<>());
        write(path, order);
        if (!withinBudget) {
            older.add(unnoticed.n());
            unaudited.put(path, older);
        }
    }

    private RunSummary runAndCompare(Rig.Tap tap) {
        RunSummary summary = Rig.succeeded(rig.engine("home" + ++runs, tap).run(RunOptions.DEFAULT, event -> {}));
        Map<Long, Long> currentOf = new HashMap<>();
        unaudited.forEach((path, older) -> older.forEach(n ->
                currentOf.put(n, orders.containsKey(path) ? orders.get(path).n() : n)));
        List<Long> expected =
                orders.values().stream().filter(this::hasRow).map(Order::n).toList();

        assertThat(rig.values(latest()).stream()
                        .map(n -> Long.valueOf(n.toString()))
                        .map(n -> currentOf.getOrDefault(n, n)))
                .as("the table after run %d", runs)
                .containsExactlyInAnyOrderElementsOf(expected);
        assertThat(summary.verdict().outcome()).as("%s", summary.verdict()).isEqualTo(Verdict.Outcome.MATCHES);
        assertThat(summary.verdict().rows()).isEqualTo(expected.size());
        return summary;
    }

    private boolean hasRow(Order order) {
        return order.open()
                || !Set.of(Variant.FILTERED, Variant.BY_INEQUALITY, Variant.SOFT_DELETES)
                        .contains(variant);
    }

    private String latest() {
        if (variant == Variant.FIREBASE) {
            return "SELECT JSON_VALUE(data, '$.n') FROM orders_raw_latest";
        }
        return "SELECT n FROM " + (variant.destination.contains("merge") ? "orders" : "orders_latest");
    }

    private String newPath() {
        String id = "orders/" + Long.toString(random.nextLong(Long.MAX_VALUE), Character.MAX_RADIX);
        return switch (variant) {
            case WILDCARD -> "shops/s" + random.nextInt(12) + "/" + id;
            case GROUP -> List.of("", "a/1/", "a-b/1/", "a/1/deep/2/").get(random.nextInt(4)) + id;
            default -> id;
        };
    }

    private Map<String, Object> fields(String path) {
        Order order = orders.get(path);
        Map<String, Object> fields =
                new HashMap<>(Map.of("n", order.n(), "open", order.open(), "code", Words.digest(path, 12)));
        if (order.minute() != null) {
            fields.put("at", OnBothWarehouses.stamp(OnBothWarehouses.T.plus(Duration.ofMinutes(order.minute()))));
        }
        return fields;
    }
}
