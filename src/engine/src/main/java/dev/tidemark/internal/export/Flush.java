package dev.tidemark.internal.export;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.document.Cursor;
import dev.tidemark.internal.document.CursorKind;
import dev.tidemark.internal.document.Document;
import dev.tidemark.internal.schema.Changelog;
import dev.tidemark.internal.settings.CursorSettings;
import dev.tidemark.internal.spi.source.Scan;
import dev.tidemark.internal.spi.source.Snapshot;
import dev.tidemark.internal.table.Comparison;
import dev.tidemark.internal.table.Fingerprint;
import dev.tidemark.internal.table.State;
import dev.tidemark.internal.table.Target;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One attempt to publish a follower's changes: a run of one batch, which nobody resumes. */
final class Flush {
    private static final Logger LOG = LoggerFactory.getLogger(Flush.class);

    private record Heard(Instant at, boolean removed) {}

    private final Session session;
    private final Baseline found;
    private final Plan plan;
    private final WorkFolder folder;
    private final Instant until;

    /** No row that was read up to this time bears on a change that is staged. */
    private Instant before = Instant.MAX;

    Flush(Session session, Baseline found, Instant until) {
        this.session = session;
        this.found = found;
        this.until = until;
        Fingerprint filledBy = requireNonNull(found.filledBy());
        CursorSettings settings = session.export().cursor();
        CursorKind kind = filledBy.cursorKind();
        Long watermark = found.state().watermark();
        plan = new Plan(
                Plan.FORMAT,
                session.id(),
                Purpose.FLUSH,
                found.state().runId(),
                "",
                until,
                null,
                filledBy,
                Scan.full(settings == null || kind == null ? null : new Cursor(settings.field(), kind)),
                null,
                watermark,
                watermark,
                true,
                filledBy.adoption() != null,
                null,
                null,
                0,
                0,
                0,
                List.of(),
                found.knownColumns(session),
                List.of());
        folder = new WorkArea(session).folder(plan);
    }

    /** @return the destination afterwards, whose state has this session's receipt */
    Baseline perform(List<Change> changes, Instant since) {
        try {
            Loaded loaded = new Pipeline(session, found, plan).load(stage(changes, since));
            Instant after = before.equals(Instant.MAX) ? since : before;
            Comparison.Live live =
                    new Comparison.Live(after, !found.state().readUntil().isAfter(after));
            return new Publisher(session, plan).flush(found, loaded, live, until);
        } finally {
            try {
                folder.remove();
            } catch (TidemarkException e) {
                LOG.debug("The files of a flush were left for the next follower to remove", e);
            }
        }
    }

    /** Leaves out what was told twice, so that each of a document's rows differs from the one before. */
    private Manifest stage(List<Change> changes, Instant since) {
        Map<String, Heard> last = new HashMap<>();
        boolean appliesRemovals = session.appliesDeletes() && Flusher.namesKeys(session.export());
        try (BatchWriter writer = new BatchWriter(
                session, plan, folder, 1, SchemaResolver.growth(session, found, plan.foreignColumns())::mayAdd)) {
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
                || (operation == Changelog.Operation.CREATE && session.export().firebase() != null)) {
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
