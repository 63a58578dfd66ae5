package dev.tidemark.internal.follow;

import dev.tidemark.internal.export.Session;
import dev.tidemark.internal.settings.Export;
import dev.tidemark.internal.spi.source.ChangeFeed;
import java.time.Instant;
import java.util.Optional;

/** Looks for deletes that the table lacks by counting on both sides, which costs a thousandth of a repair's reads. */
final class DeleteCheck {
    private final Session session;
    private final ChangeFeed feed;
    private final Flusher flusher;
    private boolean begun;

    DeleteCheck(Session session, ChangeFeed feed, Flusher flusher) {
        this.session = session;
        this.feed = feed;
        this.flusher = flusher;
    }

    /**
     * Called when the batch is in the table. The first is audited even without a doubt: a run may have published a
     * document that was created and deleted while nobody listened, and the listener cannot know of it.
     */
    boolean callsForRepair(ChangeSet batch) {
        if (session.export().deletes() == Export.Deletes.IGNORE || !batch.consistent() || (begun && !batch.doubted())) {
            return false;
        }
        boolean wanted = (batch.doubted() && !hasKeyForEachDocument())
                || differs(batch.until().time(), batch.doubted());
        begun = true;
        return wanted;
    }

    /** A doubt stands unless the counts dispel it. Without one, only more keys than documents prove something. */
    private boolean differs(Instant at, boolean doubted) {
        Optional<ChangeFeed.Count> count = feed.count(at);
        if (count.isEmpty() || (doubted && !count.get().exact())) {
            return true;
        }
        long surplus = flusher.liveKeys() - count.get().documents();
        return doubted ? surplus != 0 : surplus > 0;
    }

    private boolean hasKeyForEachDocument() {
        return session.export().namesKeys() && session.export().deleted() == null;
    }
}
