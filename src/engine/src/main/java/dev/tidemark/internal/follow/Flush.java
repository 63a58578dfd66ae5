package dev.tidemark.internal.follow;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Comparators;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.document.Cursor;
import dev.tidemark.internal.document.CursorKind;
import dev.tidemark.internal.document.Document;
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
import dev.tidemark.internal.settings.Export;
import dev.tidemark.internal.spi.source.FeedPosition;
import dev.tidemark.internal.spi.source.Scan;
import dev.tidemark.internal.spi.source.Snapshot;
import dev.tidemark.internal.table.Baseline;
import dev.tidemark.internal.table.Blueprint;
import dev.tidemark.internal.table.ManagedTable;
import dev.tidemark.internal.table.sql.Keying;
import dev.tidemark.internal.table.sql.Staged;
import dev.tidemark.internal.table.sql.Target;
import dev.tidemark.internal.table.state.Fingerprint;
import dev.tidemark.internal.table.state.State;
import dev.tidemark.internal.table.state.StateChange;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One attempt to publish a follower's changes. They are staged, loaded and published as a run's are, and nobody resumes them. */
final class Flush {
    private static final Logger LOG = LoggerFactory.getLogger(Flush.class);

    private record Heard(Instant at, boolean removed) {}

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
        CursorSettings settings = table.export().cursor();
        CursorKind kind = filledBy.cursorKind();
        Blueprint blueprint = new Blueprint(
                settings == null || kind == null ? null : new Cursor(settings.field(), kind),
                table.knownColumns(found),
                filledBy.adoption() != null);
        this.stager = new Stager(
                session.conversion(),
                blueprint,
                found.columns(),
                true,
                session.area().flushFolder(session.id()),
                new BatchProgress(session.events(), 0));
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
                                    loaded.table(), after, !state.readUntil().isAfter(after)),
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

    /** Leaves out what was told twice, so that each of a document's rows differs from the one before. */
    private Manifest stage(List<Change> changes, Instant since, Instant until) {
        Map<String, Heard> last = new HashMap<>();
        boolean appliesRemovals = table.export().deletes() != Export.Deletes.IGNORE
                && table.export().namesKeys();
        try (BatchWriter writer = stager.open(1, Scan.full(stager.blueprint().cursor()))) {
            for (Change change : changes) {
                Document document = change.document();
                Heard heard = new Heard(document.readAt(), change.kind() == Change.Kind.REMOVED);
                Heard earlier = last.get(document.key());
                boolean repeated =
                        earlier != null && (!heard.at.isAfter(earlier.at) || (heard.removed && earlier.removed));
                if (!repeated && (appliesRemovals || !heard.removed)) {
                    last.put(document.key(), heard);
                    boolean continues = earlier != null && !earlier.removed && !heard.removed;
                    Changelog.Operation operation = continues ? Changelog.Operation.UPDATE : operation(change.kind());
                    before = Comparators.min(before, mattersAfter(operation, heard.at, since));
                    writer.write(document, operation);
                }
            }
            return writer.finish(new Snapshot("", until));
        }
    }

    /**
     * A removal that is told again can come with a later time than its tombstone has, and a creation with a later version
     * than its row has.
     */
    private Instant mattersAfter(Changelog.Operation operation, Instant at, Instant since) {
        boolean removal = operation == Changelog.Operation.DELETE;
        Instant bound = at.minus(1, ChronoUnit.MICROS);
        if (removal
                || (operation == Changelog.Operation.CREATE && table.layout().tellsCreations())) {
            bound = Comparators.min(bound, since);
        }
        State.Tombstones scanned = found.state().tombstones();
        return removal
                        && scanned != null
                        && scanned.until().plus(Target.CLOCK_MARGIN).isAfter(since)
                ? Comparators.min(bound, scanned.from().minus(1, ChronoUnit.MICROS))
                : bound;
    }

    private static Changelog.Operation operation(Change.Kind kind) {
        return switch (kind) {
            case CREATED -> Changelog.Operation.CREATE;
            case UPDATED -> Changelog.Operation.UPDATE;
            case REMOVED -> Changelog.Operation.DELETE;
        };
    }
}
