package dev.tidemark.testkit.benchmark;

import com.google.common.base.Preconditions;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.Multisets;
import dev.tidemark.testkit.firestore.Churn;
import dev.tidemark.testkit.google.GoogleServer;
import java.util.List;
import java.util.Map;

/** The rows of a followed table in mode append and of its tail, set against the changes that were made. */
record FollowedRows(long lost, long surplus) {
    /** @param number null for a delete */
    private record Version(String id, Long number) {}

    /** The view of the table and its tail together. Once there has been a fold, it may have a row from each. */
    static String view(String table) {
        return "_tidemark_rows_" + table;
    }

    static FollowedRows of(String table, Churn churn) {
        Multiset<Version> held = HashMultiset.create();
        for (Map<String, Object> row :
                GoogleServer.shared().query("SELECT _id, IF(_deleted, NULL, number) AS number FROM raw." + table)) {
            held.add(new Version((String) row.get("_id"), (Long) row.get("number")));
        }
        Multiset<Version> made = HashMultiset.create();
        churn.changes().forEach(change -> made.add(new Version(change.id(), change.delete() ? null : change.number())));
        return new FollowedRows(
                Multisets.difference(made, held).size(),
                Multisets.difference(held, made).size());
    }

    static void requireExact(List<FollowedRows> tables) {
        long lost = tables.stream().mapToLong(FollowedRows::lost).sum();
        long surplus = tables.stream().mapToLong(FollowedRows::surplus).sum();
        Report.line("  %d changes lost, %d rows too many", lost, surplus);
        Preconditions.checkState(lost == 0 && surplus == 0, "The tables do not hold each change once");
    }
}
