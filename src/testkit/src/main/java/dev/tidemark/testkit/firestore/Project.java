package dev.tidemark.testkit.firestore;

import dev.tidemark.testkit.data.Orders;
import dev.tidemark.testkit.data.UntidyOrders;
import io.grpc.Status;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;

/** One project of a {@link FirestoreServer}, and a test's controls for it. Faults and refusals spare writes. */
public final class Project {
    private static final String DEFAULT = "(default)";

    private final String id;
    private final Indexes indexes;
    private final Administration admin = new Administration();
    private final Listeners listeners = new Listeners();
    private final Map<String, Database> databases = new ConcurrentHashMap<>();
    private final Set<String> removed = ConcurrentHashMap.newKeySet();
    private final Queue<Fault> faults = new ConcurrentLinkedQueue<>();
    private final AtomicLong billedReads = new AtomicLong();
    private final AtomicLong readCalls = new AtomicLong();
    private volatile Status refusal = Status.OK;
    private volatile int documentsPerSecond;
    private volatile Fault loadFault;
    private volatile long longestCount = Long.MAX_VALUE;

    Project(String id) {
        this.id = id;
        indexes = new Indexes(id);
    }

    /**
     * Serves {@link Orders} from number zero as a top-level collection that takes no memory. Its ids look like automatic
     * ones. It cannot be written, and can be filtered and ordered by {@code number} and {@code updatedAt} only.
     */
    public void generateOrders(String collection, int count) {
        database(DEFAULT).generate(collection, count);
    }

    /**
     * From now on, and at every read time, these generated orders do not exist and all others do. One that was left out
     * before thus arrives late.
     */
    public void leaveOutOrders(String collection, Set<Integer> numbers) {
        database(DEFAULT).leaveOut(collection, numbers);
    }

    /** A generator of changes to so many documents of a top-level collection. It has written nothing yet. */
    public Churn churn(String collection, int documents) {
        return new Churn(this, database(DEFAULT), collection, documents, Churn.TIDY.get());
    }

    /** The same with {@link UntidyOrders}. */
    public Churn untidyChurn(String collection, int documents) {
        return new Churn(this, database(DEFAULT), collection, documents, Churn.UNTIDY.get());
    }

    /** @param meanwhile writes that the open listeners hear nothing of before the disturbance */
    public void disturbListeners(Disturbance disturbance, Runnable meanwhile) {
        listeners.disturb(disturbance, meanwhile);
    }

    /**
     * From now on a new listener loads its whole result, is billed for it, and meets this fault before it is current, as
     * on a collection that is too large. Null ends that.
     */
    public void failListenersAfterLoading(Fault fault) {
        loadFault = fault;
    }

    public Administration admin() {
        return admin;
    }

    public int openListeners() {
        return listeners.count();
    }

    /** The next calls that read meet these faults, one each. */
    public void fail(Fault... next) {
        faults.addAll(List.of(next));
    }

    public void fail(int times, Fault fault) {
        faults.addAll(Collections.nCopies(times, fault));
    }

    public void denyPermission() {
        refuse(Status.PERMISSION_DENIED.withDescription("Missing or insufficient permissions."));
    }

    /** Every call that reads ends with this status, until {@link #heal}. */
    public void refuse(Status status) {
        refusal = status;
    }

    public void heal() {
        refusal = Status.OK;
        faults.clear();
    }

    public void removeDatabase(String database) {
        removed.add(database);
    }

    /** From now on, a query that the automatic indexes cannot serve is refused with a link. */
    public void requireIndexes() {
        indexes.require();
    }

    /** Does what following the link in this message would do. */
    public void createIndex(String messageWithLink) {
        indexes.create(messageWithLink);
    }

    /** As if an hour had passed: no read time that was handed out so far is accepted any more. */
    public void expireReadTimes() {
        databases.values().forEach(Database::expireReadTimes);
    }

    /** A count that has to pass more entries than this ends with DEADLINE_EXCEEDED. */
    public void timeOutCountsBeyond(long entries) {
        longestCount = entries;
    }

    /** Holds each stream to a rate, as distance does. Zero lifts the limit. */
    public void limitRate(int documentsPerSecond) {
        this.documentsPerSecond = documentsPerSecond;
    }

    /** A read for each document sent or skipped, one for each 1,000 counted, and at least one for each call. */
    public long billedReads() {
        return billedReads.get();
    }

    /** The calls that read, those that failed included. */
    public long readCalls() {
        return readCalls.get();
    }

    Database database(String name) {
        if (removed.contains(name)) {
            throw Status.NOT_FOUND
                    .withDescription("The database " + name + " does not exist for project " + id)
                    .asRuntimeException();
        }
        return databases.computeIfAbsent(
                name, unused -> new Database("projects/" + id + "/databases/" + name + "/documents"));
    }

    /** Admits a call that reads, and returns its fault or null. */
    Fault admit() {
        readCalls.incrementAndGet();
        Status status = refusal;
        if (!status.isOk()) {
            throw status.asRuntimeException();
        }
        return faults.poll();
    }

    long longestCount() {
        return longestCount;
    }

    Fault loadFault() {
        return loadFault;
    }

    Listeners listeners() {
        return listeners;
    }

    Indexes indexes() {
        return indexes;
    }

    int documentsPerSecond() {
        return documentsPerSecond;
    }

    void bill(long reads) {
        billedReads.addAndGet(reads);
    }
}
