package dev.tidemark.internal.connector.elasticsearch.tracking;

import com.google.common.collect.Comparators;
import dev.tidemark.api.CommonCode;
import dev.tidemark.internal.connector.elasticsearch.reading.ClusterView;
import dev.tidemark.internal.connector.elasticsearch.reading.CursorField;
import dev.tidemark.internal.connector.elasticsearch.reading.Indices;
import dev.tidemark.internal.connector.elasticsearch.reading.Part;
import dev.tidemark.internal.connector.elasticsearch.reading.SearchCursors;
import dev.tidemark.internal.connector.elasticsearch.reading.SearchQuery;
import dev.tidemark.internal.document.Times;
import dev.tidemark.internal.settings.Destination;
import dev.tidemark.internal.spi.source.Inquiry;
import dev.tidemark.internal.spi.source.Reconciled;
import dev.tidemark.internal.spi.source.Reconciliation;
import dev.tidemark.internal.spi.source.Scan;
import dev.tidemark.internal.spi.source.Snapshot;
import dev.tidemark.internal.spi.source.SnapshotLostException;
import dev.tidemark.internal.spi.source.TableView;
import dev.tidemark.internal.spi.source.Tracker;
import dev.tidemark.internal.support.Words;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Finds writes by sequence numbers, or by the cursor where there are none, and the rest by counts. It looks at the indices
 * twice: to plan the scan, and in the run's snapshot, to catch up with what was written in between.
 */
public final class IndexTracker implements Tracker {
    private static final int PLANNING_ATTEMPTS = 3;

    private final Indices indices;
    private final SearchCursors cursors;
    private final Function<Snapshot, Optional<ClusterView>> views;

    public IndexTracker(Indices indices, SearchCursors cursors, Function<Snapshot, Optional<ClusterView>> views) {
        this.indices = indices;
        this.cursors = cursors;
        this.views = views;
    }

    @Override
    public Scan scan(Inquiry inquiry, TableView table) {
        Scan suggested = inquiry.suggested();
        CursorField cursor = cursors.field(suggested);
        boolean rereads = inquiry.reach() == Inquiry.Reach.WHOLE;
        Long from = rereads ? suggested.from() : leastRead(inquiry);
        Ledger known = table.hasRows() ? Ledger.of(inquiry.position()) : Ledger.EMPTY;
        Changes.Bounds bounds = new Changes.Bounds(
                range(cursor, inquiry.origin()),
                range(cursor, from),
                inquiry.since() == null ? null : range(cursor, inquiry.since()));
        return inNewView(view -> {
            Changes changes = new Changes(view, known, rereads, bounds, inquiry, table);
            Ledger ledger = changes.ledger();
            SearchQuery present =
                    SearchQuery.inIndices(view.layout().identities().keySet());
            SearchQuery query = null;
            // These two have no end in sequence numbers, since they may be published without a reconciliation.
            if (suggested.until() != null || inquiry.export().destination().mode() == Destination.Mode.REPLACE) {
                query = present.and(CursorField.selection(cursor, suggested));
            } else if (!view.layout().sequenced()) {
                Ledger before = ledger;
                if (cursor == null) {
                    changes.whole().addAll(view.layout().identities().keySet());
                } else {
                    ledger = new Tallies(view, cursor).ofAll(before);
                }
                boolean idle = inquiry.since() == null && Tallies.areUnchanged(before, ledger);
                SearchQuery wanted =
                        CursorField.selection(cursor, suggested).or(SearchQuery.inIndices(changes.whole()));
                query = idle ? null : present.and(wanted).and(bounds.read());
            }
            Scan scan = rereads ? suggested : suggested.changesFrom(from);
            return scan.with(ledger.position().with(ScanPlan.PART, changes.plan(query)));
        });
    }

    @Override
    public Reconciled reconcile(Inquiry inquiry, Scan scan, Snapshot snapshot, Reconciliation table) {
        // Later than the batches, so that of two readings of one document this one counts.
        Instant readAt = Comparators.max(snapshot.openedAt().plus(1, ChronoUnit.MICROS), inquiry.now());
        // A run that resumes an old snapshot is still to end with the indices as they are.
        Optional<ClusterView> view = views.apply(snapshot)
                .filter(open ->
                        !snapshot.openedAt().isBefore(inquiry.now()) && (!open.standsStill() || open.isAlive()));
        if (view.isPresent()) {
            return reconcile(inquiry, scan, new TableFiller(view.get(), table, readAt));
        }
        try (ClusterView fresh = ClusterView.open(indices)) {
            return reconcile(inquiry, scan, new TableFiller(fresh, table, readAt));
        }
    }

    private Reconciled reconcile(Inquiry inquiry, Scan scan, TableFiller filler) {
        ClusterView view = filler.view();
        CursorField cursor = cursors.field(scan);
        ScanPlan planned = ScanPlan.of(scan).orElse(ScanPlan.NOTHING);
        // A plan of format 1 has no ledger, and read only from its watermark. All before that is caught up with.
        Long from = ScanPlan.of(scan).isPresent() ? scan.from() : inquiry.origin();
        Changes.Bounds bounds = new Changes.Bounds(range(cursor, inquiry.origin()), range(cursor, from), null);
        Changes late = new Changes(view, Ledger.of(scan.position()), false, bounds, inquiry, filler.table());
        ScanPlan rest = late.plan(null);
        Ledger ledger = late.ledger();
        filler.stage(
                view.layout().sequenced() || rest.whole().isEmpty()
                        ? PieceBatches.parts(rest.pieces())
                        : List.of(Part.of(SearchQuery.inIndices(rest.whole()).and(bounds.read()))),
                rest.segments());

        Set<String> whole = new TreeSet<>(planned.whole());
        whole.addAll(rest.whole());
        Map<String, String> copies = new HashMap<>(planned.copies());
        copies.putAll(rest.copies());
        Set<String> suspects = Set.of();
        if (!view.layout().sequenced() && cursor != null) {
            Tallies tallies = new Tallies(view, cursor);
            long cap = cursor.cursor().kind().isTime() ? Times.micros(inquiry.now()) : Long.MAX_VALUE;
            suspects = tallies.gainedOldDocuments(ledger);
            ledger = tallies.ofOld(ledger, cursors.greatest(cursor, cap), inquiry.lookback());
        }
        if (view.layout().sequenced() || whole.containsAll(rest.segments().keySet())) {
            ledger = new Ledger(ledger.marks(), ledger.balances(), ledger.oldUntil(), inquiry.now());
        }
        TableShares shares = filler.table().naming() == TableView.Naming.KEY
                ? new TableShares.BySegment(filler.table(), ledger, inquiry, copies)
                : new TableShares.Together(filler, ledger, inquiry, () -> least(cursor));
        return new CountCheck(filler, shares, new DeleteSearch(filler, cursor), inquiry, bounds.counted(), whole)
                .run(suspects, late.outOfRange());
    }

    /** A point in time that is lost before anything was read costs nothing but another. */
    private Scan inNewView(Function<ClusterView, Scan> planning) {
        for (int attempt = 1; ; attempt++) {
            try (ClusterView view = ClusterView.open(indices)) {
                return planning.apply(view);
            } catch (SnapshotLostException e) {
                if (attempt == PLANNING_ATTEMPTS) {
                    throw CommonCode.SERVICE_ERROR.unavailable(
                            Words.sentence(e.getMessage()), "Run the export again when the cluster is calmer.", e);
                }
            }
        }
    }

    private OptionalLong least(@Nullable CursorField cursor) {
        return cursor == null ? OptionalLong.empty() : cursors.least(cursor, SearchQuery.ALL);
    }

    private static @Nullable Long leastRead(Inquiry inquiry) {
        Long from = inquiry.suggested().from();
        return inquiry.origin() == null || from == null
                ? inquiry.origin()
                : Long.valueOf(Math.min(from, inquiry.origin()));
    }

    private static SearchQuery range(@Nullable CursorField cursor, @Nullable Long from) {
        return cursor == null || from == null ? SearchQuery.ALL : cursor.startingAt(from);
    }
}
