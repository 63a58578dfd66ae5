package dev.tidemark.internal.table.sql;

import com.google.common.collect.Lists;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a table's keys are made of, and so which of several staged rows stands for one. */
public sealed interface Keying {
    /** The order of one key's staged rows {@code r}, the one that counts first. */
    String bestFirst();

    /** The staged rows {@code r} that contend for a key, with a WHERE. */
    default String contenders(String stagingTable) {
        return stagingTable + " AS r WHERE r._order >= 0";
    }

    /** Whether staged row {@code s} may take the place of the newest row {@code n}. */
    String outranks(Target target, Staged staged);

    /** Each key is one document's. */
    record Names() implements Keying {
        @Override
        public String bestFirst() {
            return "r._read_at DESC, r._version DESC, r._order DESC";
        }

        @Override
        public String outranks(Target target, Staged staged) {
            return "TRUE";
        }
    }

    /**
     * Several documents may share a key, and the one with the greatest cursor holds it.
     *
     * @param ownIds {@code _id} tells them apart
     * @param clock the warehouse's clock as a position, for a time cursor
     */
    record Fields(boolean ownIds, @Nullable Long clock) implements Keying {
        @Override
        public String bestFirst() {
            return "r._cursor DESC NULLS LAST, r._id DESC, r._read_at DESC, r._order DESC";
        }

        /** Of one document only the last read contends, even if its cursor has gone back. */
        @Override
        public String contenders(String stagingTable) {
            String all = Keying.super.contenders(stagingTable);
            return ownIds
                    ? "(SELECT r._key, r._id, r._version, r._cursor, r._read_at, r._deleted, r._order, r._extra FROM "
                            + all
                            + "\nQUALIFY ROW_NUMBER() OVER (PARTITION BY r._key, r._id ORDER BY r._read_at DESC, r._order DESC) = 1) AS r WHERE TRUE"
                    : all;
        }

        /** Unless all were staged, the better of two documents may be the one that was not. */
        @Override
        public String outranks(Target target, Staged staged) {
            if (staged.whole()) {
                return "TRUE";
            }
            List<String> reasons = Lists.newArrayList(
                    "n._cursor IS NULL",
                    "s._cursor > n._cursor",
                    "(s._cursor = n._cursor AND (n._id IS NULL OR s._id >= n._id))",
                    // A tombstone holds no key.
                    "(n._deleted AND n._version = 0)");
            if (ownIds) {
                // The holder was read again, so the ranking of the staged rows has weighed it.
                reasons.add("n._id IN (SELECT r._id FROM " + staged.source(target.dialect())
                        + " AS r WHERE r._order >= 0)");
            }
            if (clock != null) {
                reasons.add("n._cursor > " + target.position(clock));
            }
            Optional.ofNullable(staged.fates())
                    .ifPresent(fates -> reasons.add("n._key IN (" + fates.replacedKeys() + ")"));
            return "(" + String.join(" OR ", reasons) + ")";
        }
    }
}
