package dev.tidemark.exports;

import com.google.cloud.Timestamp;
import com.google.cloud.firestore.Firestore;
import com.google.common.collect.Maps;
import com.google.common.util.concurrent.Futures;
import dev.tidemark.internal.document.Document;
import dev.tidemark.internal.document.Times;
import dev.tidemark.internal.document.Value;
import dev.tidemark.internal.export.Session;
import dev.tidemark.internal.follow.Change;
import dev.tidemark.internal.follow.Flusher;
import dev.tidemark.internal.follow.HandTail;
import dev.tidemark.internal.spi.source.FeedPosition;
import dev.tidemark.internal.spi.source.Scan;
import dev.tidemark.testkit.firestore.LocalFirestore;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** Writes to Firestore and flushes or streams what a listener would have heard, at moments that a test chooses. */
final class HandFollower {
    final Flusher flusher;
    final HandTail tail;
    Instant position;

    private final Session session;
    private final Firestore firestore;

    /** Claims a table that a run has filled. */
    HandFollower(Rig rig, Firestore firestore, Rig.Tap tap) {
        this.session = rig.session(tap);
        this.firestore = firestore;
        flusher = new Flusher(session);
        position = flusher.claim(FeedPosition.at(now())).time();
        tail = new HandTail(session, flusher);
    }

    HandFollower(Rig rig, Firestore firestore) {
        this(rig, firestore, Rig.Tap.NONE);
    }

    Change set(String path, Map<String, ?> fields) {
        boolean existed = Futures.getUnchecked(firestore.document(path).get()).exists();
        LocalFirestore.write(firestore, Map.of(path, fields));
        Document read = read(path);
        return new Change(
                existed ? Change.Kind.UPDATED : Change.Kind.CREATED,
                new Document(path, read.id(), read.version(), Times.ofMicros(read.version()), read.fields()));
    }

    Change delete(String path) {
        Document last = read(path);
        Futures.getUnchecked(firestore.document(path).delete());
        Value.Struct wildcards =
                new Value.Struct(Maps.filterKeys(last.fields().fields(), name -> name.startsWith("{")));
        return toldAgain(new Change(Change.Kind.REMOVED, new Document(path, last.id(), null, position, wildcards)));
    }

    /** A removal comes with the time at which the listener learns of it. */
    Change toldAgain(Change removal) {
        Document gone = removal.document();
        return new Change(Change.Kind.REMOVED, new Document(gone.key(), gone.id(), null, now(), gone.fields()));
    }

    long flush(Change... changes) {
        Instant until = now();
        long rows = flusher.publish(List.of(changes), position, FeedPosition.at(until));
        position = until;
        return rows;
    }

    void stream(Change... changes) {
        Instant until = now();
        tail.stream(List.of(changes), FeedPosition.at(position), FeedPosition.at(until));
        position = until;
    }

    long fold() {
        return tail.fold();
    }

    /** As a follower gets changes into a table of typed columns: through a tail, where the warehouse has those. */
    long publish(Change... changes) {
        if (session.table().warehouse().writeStreams().isEmpty()) {
            return flush(changes);
        }
        stream(changes);
        return fold();
    }

    /** The time of a commit outside the export, so that it is later than every read and write before. */
    private Instant now() {
        Timestamp time = Futures.getUnchecked(
                        firestore.collection("clock").document().set(Map.of()))
                .getUpdateTime();
        return Instant.ofEpochSecond(time.getSeconds(), time.getNanos());
    }

    private Document read(String path) {
        Scan all = Scan.full(null);
        return session.source().survey(all, 100, Instant.now()).sample().stream()
                .filter(document -> document.key().equals(path))
                .findFirst()
                .orElseThrow();
    }
}
