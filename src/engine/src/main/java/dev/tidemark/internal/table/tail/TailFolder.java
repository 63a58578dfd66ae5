package dev.tidemark.internal.table.tail;

import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.schema.Column;
import dev.tidemark.internal.spi.warehouse.TableName;
import dev.tidemark.internal.spi.warehouse.WriteStreams;
import dev.tidemark.internal.table.Baseline;
import dev.tidemark.internal.table.ManagedTable;
import dev.tidemark.internal.table.state.State;
import dev.tidemark.internal.table.state.Tail;
import dev.tidemark.internal.table.state.Tails;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Folds a table's tails into it. Any process can, at any time and any number of times. It first finalizes their streams,
 * so that they hold what they always will; a follower that finds its stream finalized starts another tail.
 */
public record TailFolder(ManagedTable table) {
    private static final int ATTEMPTS = 6;

    /**
     * @param until empty if the stream no longer tells
     * @param whole nothing can follow, so the tail goes
     */
    private record Share(String table, OptionalLong until, boolean whole) {}

    /** Makes the table hold every change that was streamed. It starts no job, and stops no stream, if it does already. */
    public void foldChanges() {
        List<Tail> tails = listed();
        if (tails.stream().anyMatch(Tail::holdsChanges)) {
            foldAndDrop(tails, table::read);
        }
    }

    /** Also ends a stream into a changelog, and moves the position into the state. */
    public void foldAll() {
        foldAndDrop(listed(), table::read);
    }

    /** For the migration that has shut everything else out. */
    public void foldDuringMigration() {
        foldAndDrop(listed(), table::readDuringMigration);
    }

    /**
     * For the follower, which goes on streaming into this tail: its first rows, and all of the earlier tails. Those leave
     * the views, and are left for a {@link #sweep}.
     */
    public void foldUpTo(String tail, long rows) {
        List<Tail> listed = listed();
        List<Tail> earlier =
                listed.stream().takeWhile(other -> !other.table().equals(tail)).toList();
        if (earlier.size() < listed.size()) {
            List<Share> shares = new ArrayList<>(finalized(earlier));
            shares.add(new Share(tail, OptionalLong.of(rows), false));
            fold(shares, table::read);
            if (!earlier.isEmpty()) {
                new TailView(table).keep();
            }
        }
    }

    /** Drops the tails that have been folded or given up, and are still there. */
    public void sweep() {
        drop(new TailTables(table).kept());
    }

    private List<Tail> listed() {
        return table.warehouse().writeStreams().isEmpty()
                ? List.of()
                : table.state().read().tails().all();
    }

    private List<Share> finalized(List<Tail> tails) {
        return tails.stream()
                .map(tail -> {
                    WriteStreams streams = table.warehouse().writeStreams().orElseThrow();
                    Optional.ofNullable(tail.changelogStream()).ifPresent(streams::finalizeStream);
                    return new Share(tail.table(), streams.finalizeStream(tail.stream()), true);
                })
                .toList();
    }

    private void foldAndDrop(List<Tail> tails, Supplier<Baseline> reading) {
        if (!tails.isEmpty()) {
            fold(finalized(tails), reading);
            if (tails.stream().anyMatch(Tail::holdsChanges)) {
                new TailView(table).keep();
                table.warehouse().writeStreams().orElseThrow().awaitReaders();
            }
            TailTables tables = new TailTables(table);
            drop(Stream.concat(tails.stream().map(tables::name), tables.kept().stream())
                    .toList());
        }
    }

    private void fold(List<Share> shares, Supplier<Baseline> reading) {
        Baseline found = reading.get();
        for (int attempt = 1; isOwed(found.state(), shares); attempt++) {
            if (attempt > ATTEMPTS) {
                throw TailCode.FOLD_OVERTAKEN.unavailable(
                        "Others kept changing " + table.name()
                                + " just before a follower's changes were folded into it.",
                        "Try again.",
                        null);
            }
            State before = found.state();
            boolean hadRows = found.hasRows();
            try {
                attempt(found, shares);
                found = reading.get();
            } catch (TidemarkException e) {
                // A transaction can commit and lose its reply, or fail because someone else has done the work.
                if (e.kind() == TidemarkException.Kind.STOPPED) {
                    throw e;
                }
                found = reading.get();
                if (found.state().equals(before) && found.hasRows() == hadRows) {
                    throw e;
                }
            }
        }
    }

    private void attempt(Baseline found, List<Share> shares) {
        State state = found.state();
        TailTables tables = new TailTables(table);
        List<TailRows> rows = new ArrayList<>();
        List<Tail> left = new ArrayList<>();
        // A tail that comes after a lost one would move the position past that.
        boolean usable = found.filledBy() != null && !state.isDismissed();
        for (Tail tail : state.tails().all()) {
            Share share = usable ? owed(tail, shares).orElse(null) : null;
            if (share == null) {
                left.add(tail);
                continue;
            }
            List<Column> columns = tables.align(tail, found.columns()).orElse(null);
            if (columns == null) {
                usable = false;
                left.add(tail);
                continue;
            }
            rows.add(new TailRows(tables.name(tail), columns, tail.folded(), share.until));
            if (!share.whole) {
                left.add(tail.foldedUpTo(share.until.orElseThrow()));
            }
        }
        if (rows.isEmpty()) {
            // The table is no longer the one that they were for, or the first of them is lost.
            finalized(state.tails().all());
            table.state().follower().dismiss(state);
        } else {
            // Each table that a statement names is billed its minimum, also one with no row left to fold.
            List<TailRows> unread =
                    rows.stream().filter(tail -> !tail.isEmpty()).toList();
            new Fold(table, found, state.tails().all().get(0).keys(), unread.isEmpty() ? rows : unread, Tails.of(left))
                    .attempt();
        }
    }

    private static boolean isOwed(State state, List<Share> shares) {
        return state.tails().all().stream().anyMatch(tail -> owed(tail, shares).isPresent());
    }

    private static Optional<Share> owed(Tail tail, List<Share> shares) {
        return shares.stream()
                .filter(share ->
                        share.table.equals(tail.table()) && (share.whole || share.until.orElseThrow() > tail.folded()))
                .findFirst();
    }

    /** Those that the state does not list, once the view has let go of them. */
    private void drop(List<TableName> tails) {
        if (!tails.isEmpty()) {
            Tails listed = table.state().read().tails();
            new TailView(table).keep();
            tails.stream().filter(tail -> !listed.has(tail.table())).distinct().forEach(table.warehouse()::drop);
        }
    }
}
