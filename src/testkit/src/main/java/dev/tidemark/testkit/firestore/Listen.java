package dev.tidemark.testkit.firestore;

import com.google.firestore.v1.Document;
import com.google.firestore.v1.DocumentChange;
import com.google.firestore.v1.DocumentDelete;
import com.google.firestore.v1.ExistenceFilter;
import com.google.firestore.v1.ListenRequest;
import com.google.firestore.v1.ListenResponse;
import com.google.firestore.v1.StructuredQuery;
import com.google.firestore.v1.Target;
import com.google.firestore.v1.TargetChange;
import com.google.firestore.v1.TargetChange.TargetChangeType;
import com.google.protobuf.Timestamp;
import io.grpc.Status;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;

/**
 * One Listen call with one query. It tells as little as the protocol allows: writes that a slow client has not taken
 * yet become one, and a client that resumes learns of deletes only by a count.
 */
final class Listen {
    private static final Duration HEARTBEAT = Duration.ofSeconds(30);

    private final Project project;
    private final Database database;
    private final Reply<ListenResponse> reply;
    private final Target target;
    private final Query query;
    private final AtomicReference<Disturbance> disturbance = new AtomicReference<>();
    private long told;

    Listen(Project project, Database database, ListenRequest request, Reply<ListenResponse> reply) {
        this.project = project;
        this.database = database;
        this.reply = reply;
        target = request.getAddTarget();
        StructuredQuery wanted = target.getQuery().getStructuredQuery();
        if (!target.hasQuery() || target.hasResumeToken() || target.getOnce() || target.getTargetId() == 0) {
            throw Names.unsupported("resume tokens, or targets other than a lasting query with an id");
        } else if (wanted.hasLimit() || wanted.hasStartAt() || wanted.hasEndAt() || wanted.hasSelect()) {
            throw Names.unsupported("listeners with limits, cursors or projections");
        }
        query = Query.of(database.root(), target.getQuery().getParent(), wanted);
        project.admin().requireRealtimeUpdates();
        project.indexes().check(query);
    }

    /** Ends only by throwing. */
    void serve() {
        project.listeners().add(this);
        try {
            begin();
            long spoke = System.nanoTime();
            while (true) {
                reply.awaitChange(HEARTBEAT.toNanos());
                if (step(System.nanoTime() - spoke >= HEARTBEAT.toNanos())) {
                    spoke = System.nanoTime();
                    // Sending may have used up the wake of a later commit.
                    wake();
                }
            }
        } finally {
            project.listeners().remove(this);
        }
    }

    void wake() {
        reply.wake();
    }

    boolean isOn(String collectionId) {
        return target.getQuery()
                .getStructuredQuery()
                .getFrom(0)
                .getCollectionId()
                .equals(collectionId);
    }

    void disturb(Disturbance next) {
        disturbance.set(next);
        wake();
    }

    private void begin() {
        long now;
        synchronized (project.listeners()) {
            now = now();
        }
        Fault loadFault = project.loadFault();
        if (loadFault != null) {
            project.bill(database.select(query, now, true).size());
            reply.expect(loadFault);
        }
        send(change(TargetChangeType.ADD));
        told = Protos.micros(target.getReadTime());
        if (told > now) {
            throw Names.invalid("The read time must not be in the future.");
        } else if (!target.hasReadTime()) {
            sendAll(now);
        } else if (database.remembers(told)) {
            sendWithoutDeletes(now);
        } else {
            send(change(TargetChangeType.RESET));
            sendAll(now);
        }
        markCurrent(now);
        wake();
    }

    /** @return whether anything was sent */
    private boolean step(boolean heartbeat) {
        long now;
        Disturbance met;
        synchronized (project.listeners()) {
            now = now();
            met = disturbance.getAndSet(null);
        }
        if (met != null) {
            play(met, now);
            return true;
        }
        List<Database.Difference> differences = database.differences(query, told, now);
        if (differences.isEmpty() && !heartbeat) {
            return false;
        }
        differences.forEach(difference -> sendDifference(difference, now));
        mark(now);
        return true;
    }

    private void play(Disturbance met, long now) {
        switch (met) {
            case DISCONNECT -> throw Fault.unavailableAfter(0).status().asRuntimeException();
            case EXPIRE_TOKEN -> throw Status.UNAUTHENTICATED.asRuntimeException();
            case REMOVE_TARGET -> {
                send(change(TargetChangeType.REMOVE)
                        .setCause(com.google.rpc.Status.newBuilder()
                                .setCode(Status.Code.RESOURCE_EXHAUSTED.value())
                                .setMessage("The listener is too slow.")));
                while (true) {
                    reply.awaitChange(Long.MAX_VALUE);
                }
            }
            case RESET -> {
                send(change(TargetChangeType.RESET));
                sendAll(now);
                markCurrent(now);
            }
            case EXISTENCE_FILTER -> {
                sendWithoutDeletes(now);
                mark(now);
            }
        }
    }

    private void sendAll(long now) {
        database.select(query, now, true).forEach(this::sendDocument);
    }

    private void sendWithoutDeletes(long now) {
        database.differences(query, told, now).stream()
                .filter(Database.Difference::matches)
                .forEach(difference -> sendDocument(difference.after()));
        reply.send(ListenResponse.newBuilder()
                .setFilter(ExistenceFilter.newBuilder()
                        .setTargetId(target.getTargetId())
                        .setCount(database.select(query, now, true).size()))
                .build());
    }

    private void sendDifference(Database.Difference difference, long now) {
        if (difference.matches()) {
            sendDocument(difference.after());
        } else if (difference.after() != null) {
            send(DocumentChange.newBuilder().setDocument(difference.after()).addRemovedTargetIds(target.getTargetId()));
        } else {
            reply.send(ListenResponse.newBuilder()
                    .setDocumentDelete(DocumentDelete.newBuilder()
                            .setDocument(difference.name())
                            .addRemovedTargetIds(target.getTargetId())
                            .setReadTime(Protos.timestamp(now)))
                    .build());
        }
    }

    private void sendDocument(Document document) {
        send(DocumentChange.newBuilder().setDocument(document).addTargetIds(target.getTargetId()));
    }

    private void markCurrent(long now) {
        send(change(TargetChangeType.CURRENT).setReadTime(Protos.timestamp(now)));
        mark(now);
    }

    /** A change that names no target marks a consistent point. */
    private void mark(long now) {
        send(TargetChange.newBuilder().setReadTime(Protos.timestamp(now)));
        told = now;
    }

    private TargetChange.Builder change(TargetChangeType type) {
        return TargetChange.newBuilder().setTargetChangeType(type).addTargetIds(target.getTargetId());
    }

    private void send(TargetChange.Builder change) {
        reply.send(ListenResponse.newBuilder().setTargetChange(change).build());
    }

    private void send(DocumentChange.Builder change) {
        reply.send(ListenResponse.newBuilder().setDocumentChange(change).build());
        project.bill(1);
    }

    private long now() {
        return database.readTime(Timestamp.getDefaultInstance());
    }
}
