package dev.tidemark.testkit.google.table;

import static java.time.temporal.ChronoUnit.MILLIS;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.tidemark.testkit.google.http.ApiError;
import dev.tidemark.testkit.google.http.Controls;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The current state of every table. Each change is atomic. */
public final class Catalog {
    private static final int SEGMENTS_BEFORE_COMPACTION = 12;
    private static final int EARLIER_STATES = 3;

    private final Map<TableName, Table> tables = new HashMap<>();
    private final ListMultimap<TableName, Table> earlier = ArrayListMultimap.create();
    private final Set<TableName> claimed = new HashSet<>();
    private final Set<Table.Birth> rowSecured = new HashSet<>();
    private final Datasets datasets = new Datasets();
    private final Ledger ledger = new Ledger();
    private final Duck duck;
    private final Controls controls;
    private final Quotas quotas;
    private final Streaming streaming;
    private final Arrivals arrivals;
    private final ListMultimap<Table.Birth, Superseded> schemas = ArrayListMultimap.create();
    private int users;

    private record Superseded(List<Field> schema, Instant time) {}

    public Catalog(Duck duck, Controls controls) {
        this.duck = duck;
        this.controls = controls;
        this.quotas = new Quotas(controls);
        this.streaming = new Streaming(controls);
        this.arrivals = new Arrivals(duck);
    }

    public Datasets datasets() {
        return datasets;
    }

    public Ledger ledger() {
        return ledger;
    }

    public Duck duck() {
        return duck;
    }

    public Quotas quotas() {
        return quotas;
    }

    public Streaming streaming() {
        return streaming;
    }

    public Controls controls() {
        return controls;
    }

    public synchronized Optional<Table> find(TableName name) {
        tables.computeIfPresent(name, (key, table) -> arrivals.settle(table));
        return definition(name);
    }

    /** Like {@link #find}, but it may lack the newest streamed rows, and so it is quick. */
    public synchronized Optional<Table> definition(TableName name) {
        datasets.of(name);
        tables.computeIfPresent(name, (key, table) -> table.expired(controls.now()) ? null : table);
        return Optional.ofNullable(tables.get(name));
    }

    /**
     * Adds streamed rows, unless the table has been dropped or replaced.
     *
     * @param rows under the schema of {@code table}, in the form of {@link Sql#toJson}
     */
    public synchronized boolean stream(Table table, List<String> rows) {
        boolean exists = definition(table.name())
                .filter(found -> found.birth().equals(table.birth()))
                .isPresent();
        if (exists) {
            arrivals.add(table, rows, controls.now());
            streaming.noteAppend(table);
        }
        return exists;
    }

    /** The columns that the table had at that time, or its first ones. */
    public synchronized List<Field> schemaAt(Table table, Instant time) {
        return schemas.get(table.birth()).stream()
                .filter(old -> old.time().isAfter(time))
                .findFirst()
                .map(Superseded::schema)
                .orElse(table.schema());
    }

    /** The policy stays with the table through a rename, and a table that replaces it has none. */
    public synchronized void addRowAccessPolicy(TableName name) {
        rowSecured.add(get(name).birth());
    }

    public synchronized boolean hasRowAccessPolicy(TableName name) {
        return tables.containsKey(name) && rowSecured.contains(tables.get(name).birth());
    }

    public Table get(TableName name) {
        return find(name).orElseThrow(() -> ApiError.notFound("Table " + name));
    }

    /** The table as it was at the end of that millisecond. Only its last few states are kept. */
    public synchronized Table at(TableName name, Instant time) {
        Table now = get(name);
        if (time.isAfter(controls.now()) || time.isBefore(now.birth().time().truncatedTo(MILLIS))) {
            throw ApiError.invalid("Invalid snapshot time " + time.toEpochMilli() + " for table " + name);
        }
        if (now.segments().stream()
                .anyMatch(rows -> rows.streamed() != null && rows.streamed().isAfter(time))) {
            throw ApiError.unsupported("a snapshot from before rows were streamed in");
        }
        return Stream.concat(earlier.get(name).stream(), Stream.of(now))
                .filter(state -> state.birth().equals(now.birth())
                        && !state.modified().truncatedTo(MILLIS).isAfter(time))
                .reduce((older, newer) -> newer)
                .orElseThrow(() -> ApiError.unsupported("a snapshot more than " + EARLIER_STATES + " changes back"));
    }

    public synchronized List<Table> list(String project, String dataset) {
        datasets.get(project, dataset);
        return tables.values().stream()
                .filter(table -> !table.expired(controls.now()))
                .filter(table -> table.name().project().equals(project)
                        && table.name().dataset().equals(dataset))
                .sorted(Comparator.comparing(table -> table.name().table()))
                .toList();
    }

    /** The tables as they are now, for one query. Streamed rows are added as it asks, which spares storing every table's. */
    public synchronized Function<TableName, Optional<Table>> forQuery() {
        Instant now = controls.now();
        Map<TableName, Table> pinned = new HashMap<>(tables);
        return name -> Optional.ofNullable(pinned.get(name))
                .filter(table -> !table.expired(now) && find(name).isPresent())
                .map(then -> then.appended(find(name)
                        .filter(later -> later.birth().equals(then.birth()) && later.rewrites() == then.rewrites())
                        .stream()
                        .flatMap(later -> later.segments().stream())
                        .filter(rows ->
                                rows.streamed() != null && !then.segments().contains(rows))
                        .toList()));
    }

    synchronized Map<TableName, Table> snapshot() {
        Instant now = controls.now();
        tables.values().removeIf(table -> table.expired(now));
        tables.replaceAll((name, table) -> arrivals.settle(table));
        return new HashMap<>(tables);
    }

    /** A new, checked table with its dataset's default expiration. It is not in the catalog yet. */
    public Table draft(TableName name, List<Field> schema, ObjectNode settings) {
        Instant now = controls.now();
        Table table = Table.empty(name, schema, datasets.of(name).withDefaultExpiry(settings, now), now);
        TableRules.check(table);
        return table;
    }

    /** Replaces a table, or its absence, with what {@code change} makes of it. */
    public synchronized Table change(TableName name, Function<Optional<Table>, Table> change) {
        Optional<Table> before = find(name);
        Table after = change.apply(before);
        if (before.isPresent() && before.get().equals(after)) {
            return after;
        }
        Table stamped = after.touched(controls.now());
        tables.put(name, stamped);
        before.filter(old -> !old.schema().equals(after.schema()))
                .ifPresent(old -> schemas.put(old.birth(), new Superseded(old.schema(), controls.now())));
        List<Table> states = earlier.get(name);
        before.ifPresent(states::add);
        if (states.size() > EARLIER_STATES) {
            states.remove(0);
        }
        return stamped;
    }

    public synchronized void drop(TableName name) {
        tables.remove(get(name).name());
    }

    /** BigQuery makes the table anew, with its old creation time, from which the dataset's default expiration counts. */
    public synchronized void rename(TableName from, TableName to) {
        Table old = get(from);
        streaming.checkAlteration(old, "rename");
        Table renamed = old.renamed(to)
                .withDefinition(
                        old.schema(),
                        datasets.of(to)
                                .withDefaultExpiry(old.settings(), old.birth().time()));
        TableRules.check(renamed);
        if (find(to).isPresent()) {
            throw ApiError.duplicate("Table " + to);
        }
        if (claimed.contains(from)) {
            throw ApiError.conflict(from.toString());
        }
        tables.remove(from);
        tables.put(to, renamed);
    }

    /** Takes the sole right to rewrite a table's rows, waiting for it at most this long. */
    synchronized void claim(TableName name, Duration patience) {
        long deadline = System.nanoTime() + patience.toNanos();
        while (!claimed.add(name)) {
            long left = deadline - System.nanoTime();
            if (left <= 0) {
                throw ApiError.conflict(name.toString());
            }
            try {
                TimeUnit.NANOSECONDS.timedWait(this, left);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new ApiError(400, "stopped", "The server is closing");
            }
        }
    }

    synchronized void release(Set<TableName> names) {
        claimed.removeAll(names);
        notifyAll();
    }

    /** Runs work that reads or writes segments. Unused segments are dropped whenever no such work is running. */
    public <T> T using(Supplier<T> work) {
        synchronized (this) {
            users++;
        }
        try {
            return work.get();
        } finally {
            synchronized (this) {
                if (--users == 0) {
                    tidy();
                }
            }
        }
    }

    private void tidy() {
        tables.replaceAll((name, table) -> table.segments().size() > SEGMENTS_BEFORE_COMPACTION
                        && table.segments().stream().allMatch(segment -> segment.id() != null)
                ? compacted(table)
                : table);
        earlier.keySet().retainAll(tables.keySet());
        duck.dropAllBut(Stream.concat(tables.values().stream(), earlier.values().stream())
                .flatMap(table -> table.segments().stream())
                .map(Segment::id)
                .collect(Collectors.toSet()));
    }

    /** Rows in the buffer join only those of the same ten minutes, so that they keep their age. */
    private Table compacted(Table table) {
        Map<Optional<Long>, List<Segment>> groups = table.segments().stream()
                .collect(Collectors.groupingBy(
                        segment -> streaming.bufferedSince(segment).map(time -> time.getEpochSecond() / 600),
                        LinkedHashMap::new,
                        Collectors.toList()));
        List<Segment> joined = groups.values().stream()
                .map(group -> table.withSegments(group, table.rewrites()))
                .map(part -> part.segments().size() == 1
                        ? part.segments().get(0)
                        : duck.store(part.select(), part.schema())
                                .streamedAt(streaming.newestBuffered(part).orElse(null)))
                .toList();
        return table.withSegments(joined, table.rewrites());
    }

    public synchronized void clear() {
        ledger.clear();
        arrivals.clear();
        schemas.clear();
        tables.clear();
        earlier.clear();
        datasets.clear();
        quotas.clear();
        streaming.clear();
        rowSecured.clear();
    }
}
