package dev.tidemark.internal.table;

import static java.util.Objects.requireNonNull;

import dev.tidemark.internal.spi.warehouse.Dialect;
import dev.tidemark.internal.spi.warehouse.TableName;
import dev.tidemark.internal.table.sql.ApartTable;
import dev.tidemark.internal.table.sql.Census;
import dev.tidemark.internal.table.sql.Comparison;
import dev.tidemark.internal.table.sql.Target;
import dev.tidemark.internal.table.sql.WriteMode;
import dev.tidemark.internal.table.state.StateChange;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The one transaction that makes the rows of a run or a flush appear, for every mode, layout and warehouse.
 *
 * @param rows how many the manifests count
 * @param columns those that the staging table passes on
 * @param catchUp statements for the rows that the table has already
 * @param needsRows the plan took rows in the table for granted, and read only what changed
 * @param census fills {@link #FATES} for the comparison, if that has fates
 * @param apart the list to bring up to date, if the table has one
 */
public record Publication(
        Comparison comparison,
        TableName stateTable,
        StateChange change,
        long rows,
        List<String> columns,
        List<String> catchUp,
        boolean needsRows,
        @Nullable Census census,
        @Nullable ApartTable apart) {

    public static final String FATES = "_tidemark_fates";

    /** What the transaction checks before it commits. */
    public enum Guard {
        FENCE,
        STAGED_ROWS,
        TABLE_HAS_ROWS;

        public String message() {
            return "Tidemark check failed: " + name();
        }
    }

    public List<String> statements() {
        Target target = comparison.target();
        Dialect dialect = target.dialect();
        String state = dialect.table(stateTable);
        List<String> statements = new ArrayList<>();
        statements.add(
                require(Guard.FENCE, "SELECT COUNT(*) FROM " + state + " WHERE " + change.fence(dialect), "= 1"));
        // Two transactions that update one table exclude each other; two that only insert would both commit.
        statements.add("UPDATE " + state + " SET " + change.assignments(target) + " WHERE TRUE");
        statements.add(require(
                Guard.STAGED_ROWS, "SELECT COUNT(*) FROM " + comparison.staged().source(dialect), "= " + rows));
        if (needsRows) {
            statements.add(require(Guard.TABLE_HAS_ROWS, target.anyRow("TRUE"), "IS NOT NULL"));
        }
        statements.addAll(catchUp);
        if (census != null) {
            statements.add("CREATE TEMP TABLE " + FATES + " AS\n" + census.exceptions());
        }
        statements.add("CREATE TEMP TABLE " + WriteMode.CHANGES + " AS\n" + comparison.changes());
        statements.addAll(comparison.mode().writes(comparison, columns));
        if (apart != null) {
            statements.addAll(
                    apart.replaceWith(requireNonNull(comparison.staged().fates())));
        }
        statements.add("UPDATE " + state + " SET " + change.results(comparison) + " WHERE TRUE");
        return statements;
    }

    private String require(Guard guard, String query, String test) {
        return comparison.target().dialect().require("(" + query + ") " + test, guard.message());
    }
}
