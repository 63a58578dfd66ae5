package dev.tidemark.internal.follow;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Comparators;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.document.Cursor;
import dev.tidemark.internal.document.CursorKind;
import dev.tidemark.internal.document.Times;
import dev.tidemark.internal.export.Session;
import dev.tidemark.internal.export.load.Loaded;
import dev.tidemark.internal.export.load.Transfer;
import dev.tidemark.internal.export.publish.Delivery;
import dev.tidemark.internal.export.publish.Publisher;
import dev.tidemark.internal.export.stage.BatchProgress;
import dev.tidemark.internal.export.stage.BatchWriter;
import dev.tidemark.internal.export.stage.Manifest;
import dev.tidemark.internal.export.stage.Stager;
import dev.tidemark.internal.schema.Changelog;
import dev.tidemark.internal.settings.CursorSettings;
import dev.tidemark.internal.spi.source.FeedPosition;
import dev.tidemark.internal.spi.source.Scan;
import dev.tidemark.internal.spi.source.Snapshot;
import dev.tidemark.internal.table.Baseline;
import dev.tidemark.internal.table.Blueprint;
import dev.tidemark.internal.table.ManagedTable;
import dev.tidemark.internal.table.sql.Keying;
import dev.tidemark.internal.table.sql.Staged;
import dev.tidemark.internal.table.state.Fingerprint;
import dev.tidemark.internal.table.state.State;
import dev.tidemark.internal.table.state.StateChange;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One attempt to publish a follower's changes. They are staged, loaded and published as a run's are, and nobody resumes them. */
final class Flush {
    private static final Logger LOG = LoggerFactory.getLogger(Flush.class);

    private final Session session;
    private final ManagedTable table;
    private final Baseline found;
    private final Fingerprint filledBy;
    private final Stager stager;

    /** No row that was read up to this time bears on a change that is staged. */
    private Instant before = Instant.MAX;

    Flush(Session session, Baseline found) {
        this.session = session;
        this.table = session.table();
        this.found = found;
        this.filledBy = requireNonNull(found.filledBy());
        this.stager = new Stager(
                session.conversion(),
                blueprint(table, found),
                found.columns(),
                true,
                session.area().flushFolder(session.id()),
                new BatchProgress(session.events(), 0));
    }

    /** The rows that a filled table takes. */
    static Blueprint blueprint(ManagedTable table, Baseline found) {
        Fingerprint filledBy = requireNonNull(found.filledBy());
        CursorSettings settings = table.export().cursor();
        CursorKind kind = filledBy.cursorKind();
        return new Blueprint(
                settings == null || kind == null ? null : new Cursor(settings.field(), kind),
                table.knownColumns(found),
                filledBy.adoption() != null);
    }

    /** @return the destination afterwards, whose state has this session's receipt */
    Baseline perform(List<Change> changes, Instant since, FeedPosition until) {
        try (Transfer transfer = new Transfer(table, found, stager)) {
            Manifest manifest = stage(changes, since, until.time());
            transfer.offer(manifest);
            Loaded loaded = transfer.load(List.of(manifest), !manifest.spill().isEmpty());
            loaded.findings().warnings().forEach(session.events()::warn);

            State state = found.state();
            Instant after = before.equals(Instant.MAX) ? since : before;
            Instant readUntil = state.afterLastRead(requireNonNullElse(manifest.lastRead(), until.time()));
            return new Publisher(table, stager.blueprint(), session.events())
                    .publish(new Delivery(
                            session.id(),
                            state.runId(),
                            loaded,
                            new Staged.Heard(
                                    table.warehouse().dialect().table(loaded.table()),
                                    after,
                                    !state.readUntil().isAfter(after)),
                            keys(until.time()),
                            filledBy.adoption(),
                            new StateChange.ByFlush(state, session.id(), until, readUntil, loaded.schema()),
                            null,
                            true,
                            null,
                            null));
        } finally {
            try {
                stager.folder().remove();
            } catch (TidemarkException e) {
                LOG.debug("The files of a flush were left for the next follower to remove", e);
            }
        }
    }

    private Keying keys(Instant now) {
        Cursor cursor = stager.blueprint().cursor();
        return table.export().namesKeys()
                ? new Keying.Names()
                : new Keying.Fields(
                        stager.conversion().rowMaker(cursor).idIsOwn(),
                        cursor != null && cursor.kind().isTime() ? Times.micros(now) : null);
    }

    private Manifest stage(List<Change> changes, Instant since, Instant until) {
        try (BatchWriter writer = stager.open(1, Scan.full(stager.blueprint().cursor()))) {
            Writes.of(changes, table.export(), (document, operation) -> {
                before = Comparators.min(before, mattersAfter(operation, document.readAt(), since));
                writer.write(document, operation);
            });
            return writer.finish(new Snapshot("", until));
        }
    }

    /** A creation that is told again can come with a later version than its row has. */
    private Instant mattersAfter(Changelog.Operation operation, Instant at, Instant since) {
        Instant bound = at.minus(1, ChronoUnit.MICROS);
        if (operation == Changelog.Operation.DELETE) {
            return Comparators.min(bound, found.state().beforeTombstonesOf(since));
        }
        return operation == Changelog.Operation.CREATE && table.layout().tellsCreations()
                ? Comparators.min(bound, since)
                : bound;
    }
}
