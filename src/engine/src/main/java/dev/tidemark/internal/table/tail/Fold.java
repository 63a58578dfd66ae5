package dev.tidemark.internal.table.tail;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Comparators;
import dev.tidemark.internal.document.ColumnType;
import dev.tidemark.internal.document.Times;
import dev.tidemark.internal.schema.Column;
import dev.tidemark.internal.schema.OwnColumns;
import dev.tidemark.internal.spi.source.FeedPosition;
import dev.tidemark.internal.support.RunIds;
import dev.tidemark.internal.table.Baseline;
import dev.tidemark.internal.table.ManagedTable;
import dev.tidemark.internal.table.Publication;
import dev.tidemark.internal.table.sql.Adoption;
import dev.tidemark.internal.table.sql.Comparison;
import dev.tidemark.internal.table.sql.Keying;
import dev.tidemark.internal.table.sql.Staged;
import dev.tidemark.internal.table.sql.StoredRows;
import dev.tidemark.internal.table.sql.Target;
import dev.tidemark.internal.table.sql.WriteMode;
import dev.tidemark.internal.table.state.Fingerprint;
import dev.tidemark.internal.table.state.State;
import dev.tidemark.internal.table.state.StateChange;
import dev.tidemark.internal.table.state.Tail;
import dev.tidemark.internal.table.state.Tails;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.stream.IntStream;

/**
 * One attempt to move rows of tails into the table: a flush whose staged rows are those. It goes by the settings that
 * the state records, since the export's may be ones that the table has yet to be migrated or reloaded for.
 *
 * @param left the list of tails afterwards
 */
record Fold(ManagedTable table, Baseline found, Tail.Keys keys, List<TailRows> tails, Tails left) {
    static StoredRows rows(ManagedTable table, State state, Target target) {
        Adoption adoption = requireNonNull(state.export()).adoption();
        return adoption == null ? new StoredRows.Own(target) : table.rows(target, adoption, state.columns());
    }

    /** Only the state afterwards tells whether it was made. */
    void attempt() {
        State state = found.state();
        Unfolded unfolded = Unfolded.of(table.warehouse(), tails);
        FeedPosition saved = requireNonNull(state.position());
        FeedPosition position = unfolded.position()
                .filter(marked -> marked.time().isAfter(saved.time()))
                .orElse(saved);
        if (unfolded.changes() == 0) {
            table.state().follower().pass(state, left, position);
            return;
        }
        Target target = table.target(table.name(), requireNonNull(found.table()));
        List<String> columns = target.columns().stream()
                .map(Column::name)
                .filter(column -> tails.stream().anyMatch(tail -> tail.has(column)))
                .toList();
        Instant after = unfolded.first().minus(1, ChronoUnit.MICROS);
        if (unfolded.hasRemovals()) {
            after = Comparators.min(after, state.beforeTombstonesOf(saved.time()));
        }
        // A transaction names its staged rows many times, and BigQuery takes only 1 MB of SQL.
        List<String> own = columns.stream().filter(OwnColumns::contains).toList();
        Staged staged = new Staged.Heard(
                changes(target, own),
                changes(target, columns),
                after,
                !state.readUntil().isAfter(after));
        String id = RunIds.next();
        StateChange.ByFlush flush =
                new StateChange.ByFlush(state, id, position, state.afterLastRead(unfolded.last()), state.columns());
        Publication publication = new Publication(
                new Comparison(rows(table, state, target), mode(), keying(target), staged),
                table.state().name(),
                new StateChange.ByFold(flush, left),
                unfolded.changes(),
                columns,
                List.of(),
                true,
                null,
                null);
        table.warehouse().transact("tidemark_" + id + "_fold", publication.statements());
    }

    private String changes(Target target, List<String> columns) {
        return IntStream.range(0, tails.size())
                .mapToObj(rank -> tails.get(rank).changes(target.dialect(), columns, rank))
                .collect(joining("\nUNION ALL\n", "(", ")"));
    }

    private WriteMode mode() {
        Fingerprint filledBy = requireNonNull(found.filledBy());
        return filledBy.keepsHistory() ? new WriteMode.Append() : table.merging();
    }

    private Keying keying(Target target) {
        boolean byTime = target.cursorType() == ColumnType.TIMESTAMP
                && requireNonNull(found.filledBy()).cursorKind() != null;
        return keys == Tail.Keys.NAMES
                ? new Keying.Names()
                : new Keying.Fields(keys == Tail.Keys.FIELDS_AND_IDS, byTime ? Times.micros(found.now()) : null);
    }
}
