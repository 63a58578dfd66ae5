package dev.tidemark.internal.table;

import dev.tidemark.api.Code;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.document.ColumnType;
import dev.tidemark.internal.schema.Column;
import dev.tidemark.internal.spi.warehouse.Dialect;
import dev.tidemark.internal.support.RunIds;
import dev.tidemark.internal.table.state.Amendment;
import dev.tidemark.internal.table.state.State;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Changes a table otherwise than by a publish, in one transaction that passes the same fence.
 *
 * @param found the state that the change was planned from, which a run has published
 */
public record FencedChange(ManagedTable table, State found) {
    private static final Column JOURNAL = Column.of("migration", ColumnType.STRING);

    private enum ChangeCode implements Code {
        SUPERSEDED
    }

    /**
     * Gives the state a new run id, which outdates all that was staged before: a run then loses at its fence, and a flush
     * is made again. The table is counted anew by the next run.
     *
     * @return the state afterwards
     */
    public State commit(Amendment amendment, List<String> statements) {
        String id = RunIds.next();
        table.state().prepare(found);
        table.warehouse().addColumns(table.state().name(), List.of(JOURNAL));
        TidemarkException failure =
                attempt(id, amendment.assignments(table.warehouse().dialect(), found, id), statements);
        // The state has the last word, because a transaction can commit and still lose its reply.
        State state = table.state().read();
        if (state.receipt(id).isPresent()) {
            table.state().dropVoidNote(state);
            return state;
        }
        throw explained(failure, state);
    }

    /** For repeatable statements that change nothing on which staged work relies, so that it stays valid. */
    public void commitAside(List<String> statements) {
        TidemarkException failure = attempt(RunIds.next(), "run_id = run_id", statements);
        if (failure != null) {
            throw explained(failure, table.state().read());
        }
    }

    private @Nullable TidemarkException attempt(String id, String assignments, List<String> statements) {
        Dialect dialect = table.warehouse().dialect();
        String state = dialect.table(table.state().name());
        List<String> all = new ArrayList<>();
        all.add(dialect.require(
                "(SELECT COUNT(*) FROM " + state + " WHERE run_id = " + dialect.text(found.runId()) + ") = 1",
                Publication.Guard.FENCE.message()));
        all.add("UPDATE " + state + " SET " + assignments + " WHERE TRUE");
        all.addAll(statements);
        try {
            table.warehouse().transact("tidemark_" + id + "_change", all);
            return null;
        } catch (TidemarkException e) {
            if (e.kind() == TidemarkException.Kind.STOPPED) {
                throw e;
            }
            return e;
        }
    }

    private TidemarkException explained(@Nullable TidemarkException failure, State state) {
        return failure != null && state.runId().equals(found.runId())
                ? failure
                : ChangeCode.SUPERSEDED.failure(
                        TidemarkException.Kind.SUPERSEDED,
                        "Something else changed " + table.name() + " first, so this change was not made.",
                        "Try again.",
                        failure);
    }
}
