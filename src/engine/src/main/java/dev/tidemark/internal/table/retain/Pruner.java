package dev.tidemark.internal.table.retain;

import com.google.common.collect.Comparators;
import dev.tidemark.api.Code;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.settings.DocumentPaths;
import dev.tidemark.internal.settings.Retention;
import dev.tidemark.internal.spi.warehouse.TableInfo;
import dev.tidemark.internal.spi.warehouse.Warehouse;
import dev.tidemark.internal.support.Events;
import dev.tidemark.internal.table.Baseline;
import dev.tidemark.internal.table.FencedChange;
import dev.tidemark.internal.table.ManagedTable;
import dev.tidemark.internal.table.TableLayout;
import dev.tidemark.internal.table.migration.Backup;
import dev.tidemark.internal.table.migration.StoredTable;
import dev.tidemark.internal.table.sql.ChangelogRows;
import dev.tidemark.internal.table.sql.StoredRows;
import dev.tidemark.internal.table.state.Fingerprint;
import dev.tidemark.internal.table.tail.TailFolder;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * Applies an export's {@code retain} to its table and its backups, in one transaction. No live row and no count of
 * documents changes, so the verdict, the watermark and staged work all stay valid.
 */
public final class Pruner {
    private static final Duration AFTER_FAILURE = Duration.ofHours(1);
    private static final String EXPIRED = "_tidemark_expired";

    private enum RetainCode implements Code {
        NOT_PRUNED
    }

    private final ManagedTable table;
    private final Warehouse warehouse;
    private final Retention retention;
    private final Appointment appointment;
    private final Events events;

    /** Spares a follower the look at the state. */
    private Instant notBefore = Instant.EPOCH;

    public Pruner(ManagedTable table, Events events) {
        this.table = table;
        this.warehouse = table.warehouse();
        this.retention = table.export().retain();
        this.appointment = new Appointment(warehouse, table.state().name(), retention);
        this.events = events;
    }

    /** Starts no job unless pruning is due. A failure is a warning, since the table matches its source all the same. */
    public void pruneIfDue(Instant now) {
        if (retention.shortest().isEmpty() || now.isBefore(notBefore)) {
            return;
        }
        try {
            notBefore = appointment.due();
            if (!now.isBefore(notBefore)) {
                notBefore = now.plus(appointment.interval());
                // A tail could otherwise keep, or bring back, what has expired.
                TailFolder tails = new TailFolder(table);
                tails.foldChanges();
                tails.sweep();
                prune(table.read());
            }
        } catch (TidemarkException e) {
            notBefore = now.plus(retryInterval());
            if (e.kind() == TidemarkException.Kind.STOPPED) {
                throw e;
            } else if (e.kind() != TidemarkException.Kind.SUPERSEDED) {
                events.warn(RetainCode.NOT_PRUNED.warning("What has expired in " + table.name()
                        + " was not removed, which is tried again later. " + e.problem() + " " + e.remedy()));
            }
        }
    }

    private void prune(Baseline found) {
        Fingerprint filledBy = found.filledBy();
        if (filledBy == null) {
            return;
        }
        FencedChange change = new FencedChange(table, found.state());
        appointment.prepare();
        // Moved first, so that a pruning which fails or is killed is not billed again in every run.
        change.commitAside(List.of(appointment.movedTo(found.now().plus(retryInterval()))));
        List<String> statements = statements(new Expiry(table.rowsOf(found), retention, found.now()), filledBy);
        statements.add(appointment.movedTo(found.now().plus(appointment.interval())));
        change.commitAside(statements);
        if (found.isAsCheckpointed()) {
            // The counts still hold, and the next run would otherwise pay to take them again.
            table.describe()
                    .ifPresent(after ->
                            table.state().note(found.state(), found.checkpoint().at(found.revision(after))));
        }
    }

    /** Backups go first, while the table still tells which documents are deleted. */
    private List<String> statements(Expiry own, Fingerprint filledBy) {
        List<String> statements = new ArrayList<>();
        Duration deleted = retention.deleted();
        for (StoredTable stored : StoredTable.backups(table)) {
            TableLayout.rowsIn(stored.target()).ifPresent(rows -> {
                Expiry backup = new Expiry(rows, retention, own.now());
                String ended = deleted != null && hasSameKeys(stored.info(), filledBy)
                        ? "\nUNION ALL\n" + own.deleted(deleted, respelt(own.rows(), rows))
                        : "";
                statements.addAll(removal(backup, backup.expired() + ended, EXPIRED + "_" + statements.size()));
            });
        }
        List<String> removal = removal(own, own.expired(), EXPIRED);
        statements.addAll(
                removal.isEmpty() || deleted == null || !table.layout().storesCursor()
                        ? removal
                        : own.leavingMarks(deleted, "_tidemark_marks", removal));
        return statements;
    }

    /** Empty if nothing has expired: finding that out reads a few narrow columns, while a DELETE bills them all. */
    private List<String> removal(Expiry expiry, String expired, String temporary) {
        List<String> statements = new ArrayList<>();
        if (!warehouse
                .query("SELECT 1 AS found FROM (" + expired + ") AS e LIMIT 1", 1)
                .values()
                .isEmpty()) {
            statements.add("CREATE TEMP TABLE " + temporary + " AS\n" + expired);
            statements.addAll(expiry.removal(temporary));
        }
        return statements;
    }

    /** A changelog's key is a document's full name, and the other layout leaves out the root. */
    private UnaryOperator<String> respelt(StoredRows from, StoredRows to) {
        if ((from instanceof ChangelogRows) == (to instanceof ChangelogRows)) {
            return UnaryOperator.identity();
        }
        String root = table.export().source().paths().map(DocumentPaths::root).orElse("");
        return to instanceof ChangelogRows
                ? key -> "CONCAT(" + warehouse.dialect().text(root) + ", " + key + ")"
                : key -> "SUBSTR(" + key + ", " + (root.length() + 1) + ")";
    }

    /** Under another key or source, an equal key is another document's. A backup that does not say is taken to be alike. */
    private static boolean hasSameKeys(TableInfo backup, Fingerprint table) {
        return Backup.read(backup)
                .map(Backup::export)
                .map(old -> old.key().equals(table.key()) && old.source().equals(table.source()))
                .orElse(true);
    }

    private Duration retryInterval() {
        return Comparators.min(AFTER_FAILURE, appointment.interval());
    }
}
