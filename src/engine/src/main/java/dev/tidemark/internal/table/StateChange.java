package dev.tidemark.internal.table;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import dev.tidemark.api.Watermark;
import dev.tidemark.internal.document.ColumnType;
import dev.tidemark.internal.schema.Schema;
import dev.tidemark.internal.spi.warehouse.Dialect;
import dev.tidemark.internal.support.Json;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** What a publish expects of the state row, and what it makes of it. */
public sealed interface StateChange {
    /** A condition that the row meets unless someone else has published since it was read. */
    String fence(Dialect dialect);

    /** The SET clause, but for the counts. */
    String assignments(Target target);

    /** The SET clause for the results of two queries. */
    String counts(String published, String extra);

    /**
     * @param base the run id that the plan read
     * @param dismissesFollower the table was built anew, and so lacks what was flushed while the run was reading
     * @param position where a follower then has to go on from, if anywhere
     */
    record ByRun(
            String base,
            String runId,
            @Nullable Long watermark,
            Fingerprint export,
            Schema columns,
            State.LastRun summary,
            boolean dismissesFollower,
            @Nullable Instant position)
            implements StateChange {
        @Override
        public String fence(Dialect dialect) {
            return "run_id = " + dialect.text(base);
        }

        @Override
        public String assignments(Target target) {
            Dialect dialect = target.dialect();
            String mark = watermark == null
                    ? ""
                    : new Watermark(watermark, target.cursorType() == ColumnType.TIMESTAMP).toString();
            String follower = ", follower = '', followed_until = "
                    + (position == null ? "NULL" : dialect.time(position, ColumnType.TIMESTAMP));
            return "run_id = " + dialect.text(runId)
                    + ", watermark = " + dialect.text(mark)
                    + ", export = " + dialect.text(Json.write(export))
                    + ", column_map = " + dialect.text(ColumnMapText.write(columns))
                    + ", last_run = " + dialect.text(Json.write(summary))
                    + ", published_at = " + dialect.now()
                    + (dismissesFollower ? follower : "");
        }

        @Override
        public String counts(String published, String extra) {
            return "published = (" + published + "), extra = (" + extra + ")";
        }
    }

    /**
     * Leaves the run id and the watermark alone, so that a run which is reading meanwhile still passes its fence.
     *
     * @param found the state that the flush was made from
     */
    record ByFlush(State found, String id, Instant position, Instant readUntil, Schema columns) implements StateChange {
        @Override
        public String fence(Dialect dialect) {
            State.Following following = requireNonNull(found.following());
            return "run_id = " + dialect.text(found.runId())
                    + " AND follower = " + dialect.text(following.follower())
                    + " AND COALESCE(flush_id, '') = "
                    + dialect.text(following.lastFlush().runId());
        }

        @Override
        public String assignments(Target target) {
            Dialect dialect = target.dialect();
            return "flush_id = " + dialect.text(id)
                    + ", followed_until = " + dialect.time(position, ColumnType.TIMESTAMP)
                    + ", flush_read_at = "
                    + dialect.time(Comparators.max(readUntil, found.readUntil()), ColumnType.TIMESTAMP)
                    + ", flushed_at = " + dialect.now()
                    + (columns.equals(found.columns())
                            ? ""
                            : ", column_map = " + dialect.text(ColumnMapText.write(columns)));
        }

        @Override
        public String counts(String published, String extra) {
            return "flushed = (" + published + ")";
        }
    }
}
