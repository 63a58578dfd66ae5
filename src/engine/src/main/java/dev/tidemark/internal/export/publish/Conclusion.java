package dev.tidemark.internal.export.publish;

import static java.util.Objects.requireNonNull;

import dev.tidemark.api.RunEvent;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.export.load.Loaded;
import dev.tidemark.internal.export.plan.Plan;
import dev.tidemark.internal.export.reconcile.Assessment;
import dev.tidemark.internal.export.reconcile.Reconciler;
import dev.tidemark.internal.schema.OwnColumns;
import dev.tidemark.internal.schema.Schema;
import dev.tidemark.internal.spi.source.Reconciled;
import dev.tidemark.internal.spi.warehouse.TableInfo;
import dev.tidemark.internal.support.Events;
import dev.tidemark.internal.table.Baseline;
import dev.tidemark.internal.table.ManagedTable;
import dev.tidemark.internal.table.Publication;
import dev.tidemark.internal.table.TableKeeper;
import dev.tidemark.internal.table.sql.Absence;
import dev.tidemark.internal.table.sql.ApartTable;
import dev.tidemark.internal.table.sql.Comparison;
import dev.tidemark.internal.table.sql.Fates;
import dev.tidemark.internal.table.sql.Keying;
import dev.tidemark.internal.table.sql.Staged;
import dev.tidemark.internal.table.sql.StoredRows;
import dev.tidemark.internal.table.state.Checkpoint;
import dev.tidemark.internal.table.state.State;
import dev.tidemark.internal.table.state.StateChange;
import dev.tidemark.internal.table.state.StateTable;
import dev.tidemark.internal.table.tail.TailFolder;
import dev.tidemark.internal.table.view.ViewKeeper;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What can be done with a plan that has been read and reconciled: compare it with the table, publish it, or only note it. */
public final class Conclusion {
    private final ManagedTable table;
    private final Baseline baseline;
    private final Plan plan;
    private final Reconciler reconciler;
    private final Assessment assessment;
    private final boolean ownVersions;
    private final Events events;

    /** @param ownVersions the source's versions never recur */
    public Conclusion(
            ManagedTable table,
            Baseline baseline,
            Plan plan,
            Reconciler reconciler,
            Assessment assessment,
            boolean ownVersions) {
        this.table = table;
        this.baseline = baseline;
        this.plan = plan;
        this.reconciler = reconciler;
        this.assessment = assessment;
        this.ownVersions = ownVersions;
        this.events = reconciler.events();
    }

    public Assessment assessment() {
        return assessment;
    }

    public long stagedDocuments() {
        return reconciler.stagedDocuments();
    }

    public long stagedBytes() {
        return reconciler.stagedRows() == 0 ? 0 : reconciler.loaded().bytes();
    }

    /** Whether a publish might change a row, or what is remembered of one. */
    public boolean hasChanges() {
        return reconciler.stagedDocuments() > 0 || assessment.ends() > 0 || assessment.apartChanges();
    }

    /** Whether there is nothing that {@link #note} could not record. */
    public boolean isQuiet() {
        State state = baseline.state();
        return !hasChanges()
                && plan.backup() == null
                && plan.goesOnFrom(state)
                && (baseline.filledBy() != null || !baseline.hasRows())
                && !keeper().mustChange(baseline, plan.schema())
                && StateTable.canNote(state, assessment.checkpoint());
    }

    /** With every document that is gone as a difference, whatever is to become of its row. */
    public Comparison comparison() {
        Loaded loaded = reconciler.loaded();
        Fates fates = new Fates(
                "(" + reconciler.census(loaded.table()).withAllContested().exceptions() + ")",
                reconciler.absence().at(),
                true);
        return new Comparison(storedRows(loaded.schema()), table.writeMode(), reconciler.keys(), staged(loaded, fates));
    }

    /** Records a run that has nothing to publish. It starts no job. */
    public void note() {
        new ViewKeeper(table, events).keep(storedRows(plan.schema()), known(plan.schema()), baseline.columns());
        note(baseline.state(), () -> Optional.of(requireNonNull(baseline.table())));
    }

    public State.Receipt publish(String id) {
        Loaded loaded = reconciler.loaded();
        loaded.findings().warnings().forEach(events::warn);
        events.stage(RunEvent.Stage.PUBLISHING);
        State found = loaded.baseline().state();
        if (found.following() != null && plan.hadRows()) {
            requireSameColumns(found);
        }
        if (table.keepsHistory()) {
            // Versions that a follower has streamed would be older than this run's rows, and so be left out of the
            // history.
            // A follower that streams into a changelog learns by this that it has to compare before it goes on.
            new TailFolder(table).foldAll();
        }
        table.state().prepare(found);

        ApartTable apart = apart();
        Absence absence = reconciler.absence();
        boolean withFates = apart != null
                || assessment.ends() > 0
                || (!absence.provesNothing() && reconciler.keys() instanceof Keying.Fields);
        Fates fates = withFates ? new Fates(Publication.FATES, absence.at(), assessment.appliesDeletes()) : null;
        Baseline after = new Publisher(table, plan.blueprint(), events)
                .publish(new Delivery(
                        id,
                        plan.base(),
                        loaded,
                        staged(loaded, fates),
                        reconciler.keys(),
                        plan.export().adoption(),
                        stateChange(id, found, loaded),
                        plan.backup(),
                        plan.hadRows() && !plan.scan().whole(),
                        withFates ? reconciler.census(loaded.table()) : null,
                        apart));
        if (after.state().isDismissed()) {
            // Its tails are void now, and the views still show them.
            new TailFolder(table).foldAll();
        }
        if (after.state().runId().equals(id)) {
            // Later runs count on from this one's counts, which know nothing of rows that others wrote or removed
            // meanwhile.
            boolean undisturbed = !baseline.hasRows()
                    || requireNonNull(after.table()).rows()
                            == requireNonNull(baseline.table()).rows();
            // A position that could not be brought up to date has the counts from before these rows.
            boolean counted = !(assessment.finding() instanceof Reconciled.Finding.Unchecked)
                    || !assessment.checkpoint().position().equals(reconciler.oldPosition());
            note(after.state(), undisturbed && counted ? table::describe : Optional::empty);
        }
        return after.state().receipt(id).orElseThrow();
    }

    private StateChange stateChange(String id, State found, Loaded loaded) {
        Checkpoint checkpoint = assessment.checkpoint();
        State.Tombstones tombstones =
                assessment.ends() > 0 && table.keepsHistory() && plan.scan().asOf() != null
                        ? found.withTombstones(new State.Tombstones(
                                reconciler.absence().at(), table.warehouse().now()))
                        : found.tombstones();
        State.LastRun summary = new State.LastRun(
                table.export().name(),
                reconciler.stagedDocuments(),
                reconciler.readUntil(),
                found.receipts(),
                tombstones,
                plan.start().coverage(),
                checkpoint.totals(),
                checkpoint.verdict());
        return new StateChange.ByRun(
                plan.base(),
                id,
                checkpoint,
                rewound(),
                plan.export(),
                loaded.schema(),
                summary,
                found.following() != null
                        && (!plan.hadRows() || plan.export().differsFrom(requireNonNull(found.export()))),
                plan.followed());
    }

    /**
     * A staged document can only equal a row with its own cursor, so the rows before the least one are left unread. That
     * is wrong where such a row has superseded one with a greater cursor, and a version can come again.
     */
    private Staged staged(Loaded loaded, @Nullable Fates fates) {
        Long rewound = rewound();
        Long least = reconciler
                .leastCursor()
                .filter(cursor -> !plan.scan().whole() && (ownVersions || rewound == null || rewound < cursor))
                .orElse(null);
        return new Staged.Scanned(loaded.table(), plan.scan().whole(), least, fates);
    }

    /** Of rows whose state is lost, any may have been superseded so. */
    private @Nullable Long rewound() {
        if (baseline.filledBy() != null) {
            return baseline.state().rewound();
        }
        return baseline.hasRows() ? plan.start().nextWatermark() : null;
    }

    /** A list from before the table was emptied is void, and may have another type of cursor. */
    private @Nullable ApartTable apart() {
        if (!plan.hadRows()) {
            table.apart().ifPresent(old -> table.warehouse().drop(old.name()));
        }
        return assessment.hasApart() || reconciler.hasApartTable()
                ? table.createApart(OwnColumns.cursorType(plan.scan().cursor()))
                : null;
    }

    /**
     * The counts in the checkpoint hold for as long as the table keeps this revision.
     *
     * @param info empty if they may not hold at all
     */
    private void note(State state, Supplier<Optional<TableInfo>> info) {
        try {
            String revision = info.get()
                    .filter(known -> plan.start().savesPosition())
                    .map(baseline::revision)
                    .orElse(null);
            table.state().note(state, assessment.checkpoint().at(revision));
        } catch (TidemarkException e) {
            if (e.kind() == TidemarkException.Kind.STOPPED) {
                throw e;
            }
            events.warn(PublishCode.NOT_TIDIED.warning(
                    "The time of this check was not saved with the table. " + e.problem()));
        }
    }

    /** A resume resolves the schema anew, so the staged files stay. */
    private void requireSameColumns(State found) {
        State state = table.state().read();
        if (state.runId().equals(plan.base()) && !state.columns().equals(found.columns())) {
            throw PublishCode.COLUMNS_ADDED.unavailable(
                    "A follower added columns to " + table.name()
                            + " while the run was loading, so no row was written.",
                    "Run the export again; staged work is kept.",
                    null);
        }
    }

    private StoredRows storedRows(Schema schema) {
        return table.rows(
                table.target(baseline.table(), plan.scan().cursor()),
                plan.export().adoption(),
                known(schema));
    }

    private Schema known(Schema schema) {
        return schema.fields().isEmpty() ? baseline.state().columns() : schema;
    }

    private TableKeeper keeper() {
        return new TableKeeper(table, plan.blueprint(), events);
    }
}
