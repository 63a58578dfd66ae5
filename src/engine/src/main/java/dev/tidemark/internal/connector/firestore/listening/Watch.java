package dev.tidemark.internal.connector.firestore.listening;

import static java.util.Objects.requireNonNull;

import com.google.firestore.v1.Document;
import com.google.firestore.v1.DocumentChange;
import com.google.firestore.v1.ListenResponse;
import com.google.firestore.v1.TargetChange;
import com.google.protobuf.ByteString;
import com.google.protobuf.Timestamp;
import dev.tidemark.internal.connector.firestore.client.Protos;
import dev.tidemark.internal.connector.firestore.reading.Selection;
import dev.tidemark.internal.spi.source.FeedPosition;
import dev.tidemark.internal.spi.source.Notice;
import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.Consumer;

/** Turns the replies of Listen calls, one call after another, into changes. */
final class Watch {
    private final Selection selection;
    private final ChangeTally tally;
    private final boolean deletes;
    private final Consumer<Notice> sink;

    /** Deletes that came without a time, which they get from the next consistent point. */
    private final Set<String> undated = new LinkedHashSet<>();

    private final RecentWrites heard;
    private Instant position;
    private boolean current;
    private boolean behind;
    private int setbacks;
    private long points;

    Watch(Selection selection, ChangeTally tally, Instant from, boolean deletes, Consumer<Notice> sink) {
        this.selection = selection;
        this.tally = tally;
        this.position = from;
        this.heard = new RecentWrites(from);
        this.deletes = deletes;
        this.sink = sink;
    }

    /** The last consistent point. */
    Instant position() {
        return position;
    }

    /** How many consistent points the server has marked. */
    long points() {
        return points;
    }

    /** How often since the last consistent point the server sent documents, and then had to begin again. */
    int setbacks() {
        return setbacks;
    }

    /** For a new call, and for a RESET. */
    void restart() {
        setbacks += behind ? 1 : 0;
        behind = false;
        current = false;
        undated.clear();
        tally.restart();
    }

    /** Gives up on what happened before this time. */
    void skipTo(Instant time, String reason) {
        sink.accept(new Notice.Missed(reason));
        tally.forget();
        heard.skipTo(time);
        advance(time, false);
    }

    void accept(ListenResponse reply) {
        switch (reply.getResponseTypeCase()) {
            case TARGET_CHANGE -> targetChanged(reply.getTargetChange());
            case DOCUMENT_CHANGE -> documentChanged(reply.getDocumentChange());
            case DOCUMENT_DELETE ->
                left(
                        reply.getDocumentDelete().getDocument(),
                        reply.getDocumentDelete().getReadTime());
            case DOCUMENT_REMOVE ->
                left(
                        reply.getDocumentRemove().getDocument(),
                        reply.getDocumentRemove().getReadTime());
            case FILTER -> tally.expect(reply.getFilter().getCount());
            case RESPONSETYPE_NOT_SET -> {}
        }
    }

    private void targetChanged(TargetChange change) {
        switch (change.getTargetChangeType()) {
            case RESET -> restart();
            case CURRENT -> current = true;
            default -> {}
        }
        if (current && change.getTargetIdsCount() == 0 && change.hasReadTime()) {
            reach(Protos.instant(change.getReadTime()));
        }
    }

    private void documentChanged(DocumentChange change) {
        Document document = change.getDocument();
        if (change.getTargetIdsCount() == 0) {
            if (change.getRemovedTargetIdsCount() > 0) {
                // Its update time may be that of the last version which matched.
                left(document.getName(), Timestamp.getDefaultInstance());
            }
            return;
        }
        behind = true;
        Instant written = Protos.instant(document.getUpdateTime());
        if (!heard.add(written, document.getName()) && !written.isAfter(position)) {
            // Most of a RESET's resend ends here.
            return;
        }
        undated.remove(document.getName());
        Instant created = Protos.instant(document.getCreateTime());
        tally.add(created.isAfter(position) || selection.isFiltered() ? 1 : 0);
        if (selection.contains(document.getName())) {
            ByteString encoded = document.toByteString();
            sink.accept(new Notice.Written(
                    written,
                    created.isAfter(position) || created.equals(written),
                    encoded.size(),
                    () -> requireNonNull(selection.document(encoded, written))));
        }
    }

    private void left(String name, Timestamp time) {
        tally.add(-1);
        if (!deletes || !selection.contains(name)) {
            return;
        }
        Instant at = Protos.instant(time);
        if (at.isAfter(position)) {
            gone(name, at);
        } else {
            undated.add(name);
        }
    }

    private void reach(Instant time) {
        Instant point = time.isAfter(position) ? time : position;
        undated.forEach(name -> gone(name, point));
        undated.clear();
        advance(point, deletes && !tally.balances(position, point));
        points++;
    }

    private void advance(Instant point, boolean mismatch) {
        position = point;
        behind = false;
        setbacks = 0;
        sink.accept(new Notice.Complete(FeedPosition.at(point), mismatch));
    }

    private void gone(String name, Instant at) {
        sink.accept(new Notice.Gone(selection.absent(name, at)));
    }
}
