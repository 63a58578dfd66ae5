package dev.tidemark.internal.table.tail;

import dev.tidemark.internal.spi.warehouse.TableInfo;
import dev.tidemark.internal.table.Baseline;
import dev.tidemark.internal.table.ManagedTable;
import dev.tidemark.internal.table.sql.ChangelogRows;
import dev.tidemark.internal.table.sql.Target;
import dev.tidemark.internal.table.state.Fingerprint;
import java.time.Duration;
import java.time.Instant;

/** Finds the rows that a follower has just streamed into a changelog, which BigQuery takes minutes to tell of. */
public final class FreshRows {
    /** For so long no transaction may change a streamed row. */
    private static final Duration FRESH = Duration.ofMinutes(30);

    /** For at least so long afterwards the table cannot be renamed. */
    private static final Duration IN_USE = Duration.ofHours(5);

    private FreshRows() {}

    /** @param change what cannot be done, as the end of a sentence */
    public static void refuse(ManagedTable table, Baseline found, String change) {
        refuse(table, found, FRESH, change);
    }

    public static void refuseRename(ManagedTable table, Baseline found) {
        refuse(table, found, IN_USE, "rename it");
    }

    /** It bills for the column of the rows' times, and only where a follower has had a stream, since a run's rows look alike. */
    private static void refuse(ManagedTable table, Baseline found, Duration age, String change) {
        Instant since = found.now().minus(age);
        Fingerprint filledBy = found.filledBy();
        TableInfo info = found.table();
        if (filledBy == null
                || filledBy.layout() == null
                || info == null
                || !found.state().tails().listedAnyAfter(since)) {
            return;
        }
        Target target = table.target(table.name(), info);
        if (table.hasRow(target, new ChangelogRows(target).readAfter(since))) {
            throw TailCode.TABLE_STREAMED.unavailable(
                    table.name() + " has been streamed into by a follower in the last " + age.toMinutes()
                            + " minutes, so BigQuery will not " + change + ".",
                    "Stop the follower, and try again later. It catches up when it is started again.",
                    null);
        }
    }
}
