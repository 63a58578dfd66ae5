package dev.tidemark.internal.table.state;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Comparators;
import dev.tidemark.api.Verdict;
import dev.tidemark.api.Watermark;
import dev.tidemark.internal.document.ColumnType;
import dev.tidemark.internal.schema.Schema;
import dev.tidemark.internal.spi.source.FeedPosition;
import dev.tidemark.internal.spi.warehouse.Dialect;
import dev.tidemark.internal.support.Json;
import dev.tidemark.internal.table.sql.Comparison;
import dev.tidemark.internal.table.sql.Target;
import dev.tidemark.internal.table.sql.WriteMode;
import java.time.Instant;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** What a publish expects of the state row, and what it makes of it. */
public sealed interface StateChange {
    String COUNT = "SELECT COUNT(*) FROM " + WriteMode.CHANGES;

    /** A condition that the row meets unless someone else has published since it was read. */
    String fence(Dialect dialect);

    /** The SET clause, but for the results. */
    String assignments(Target target);

    /** The SET clause for what the comparison found. */
    String results(Comparison comparison);

    /**
     * @param base the run id that the plan read
     * @param rewound as the state had it
     * @param dismissesFollower the table was built anew or under other settings, so what was flushed or streamed meanwhile does not count
     * @param followed where a follower then has to go on from, if anywhere
     */
    record ByRun(
            String base,
            String runId,
            Checkpoint checkpoint,
            @Nullable Long rewound,
            Fingerprint export,
            Schema columns,
            State.LastRun summary,
            boolean dismissesFollower,
            @Nullable FeedPosition followed)
            implements StateChange {

        @Override
        public String fence(Dialect dialect) {
            return "run_id = " + dialect.text(base);
        }

        @Override
        public String assignments(Target target) {
            Dialect dialect = target.dialect();
            Long watermark = checkpoint.watermark();
            String mark = watermark == null
                    ? ""
                    : new Watermark(watermark, target.cursorType() == ColumnType.TIMESTAMP).toString();
            return "format_version = " + State.FORMAT + ", run_id = " + dialect.text(runId) + ", watermark = "
                    + dialect.text(mark)
                    + ", source_position = " + dialect.text(PackedJson.write(checkpoint.position()))
                    + ", verdict = " + dialect.text(word(requireNonNull(checkpoint.verdict())))
                    + ", export = " + dialect.text(Json.write(export)) + ", column_map = "
                    + dialect.text(PackedJson.write(columns))
                    + ", last_run = " + dialect.text(Json.write(summary)) + ", published_at = " + dialect.now()
                    + (dismissesFollower ? ", follower = '', " + following(dialect, followed) : "");
        }

        @Override
        public String results(Comparison comparison) {
            Target target = comparison.target();
            String known = rewound == null ? "" : " AND c.old_cursor > " + target.position(rewound);
            return "published = (" + COUNT + "), extra = (" + COUNT + " AS c WHERE c.has_extra AND "
                    + comparison.mode().isInserted()
                    + "), rewound = COALESCE((SELECT " + target.positionOf("MAX(c.old_cursor)") + " FROM "
                    + WriteMode.CHANGES
                    + " AS c WHERE c.old_cursor > c._cursor" + known + "), " + requireNonNullElse(rewound, "NULL")
                    + ")";
        }
    }

    /**
     * Leaves the run id and the watermark alone, so that a run which is reading meanwhile still passes its fence.
     *
     * @param found the state that the flush was made from
     */
    record ByFlush(State found, String id, FeedPosition position, Instant readUntil, Schema columns)
            implements StateChange {
        @Override
        public String fence(Dialect dialect) {
            return sameFlush(dialect, found);
        }

        @Override
        public String assignments(Target target) {
            Dialect dialect = target.dialect();
            return "flush_id = " + dialect.text(id) + ", " + following(dialect, position)
                    + ", flush_read_at = " + target.time(Comparators.max(readUntil, found.readUntil()))
                    + ", flushed_at = " + dialect.now()
                    + (columns.equals(found.columns())
                            ? ""
                            : ", column_map = " + dialect.text(PackedJson.write(columns)));
        }

        @Override
        public String results(Comparison comparison) {
            return "flushed = (" + COUNT + ")";
        }
    }

    /** A flush of rows from tails, which also takes those off the list or notes how far they are folded. */
    record ByFold(ByFlush flush, Tails left) implements StateChange {
        @Override
        public String fence(Dialect dialect) {
            return flush.fence(dialect) + " AND " + flush.found.tails().fence(dialect);
        }

        @Override
        public String assignments(Target target) {
            return flush.assignments(target) + ", " + left.assignments(target.dialect());
        }

        @Override
        public String results(Comparison comparison) {
            return flush.results(comparison);
        }
    }

    /** No run, claim or flush has come since the state was read. */
    static String sameFlush(Dialect dialect, State found) {
        State.Following following = requireNonNull(found.following());
        return "run_id = " + dialect.text(found.runId()) + " AND follower = " + dialect.text(following.follower())
                + " AND COALESCE(flush_id, '') = "
                + dialect.text(following.lastFlush().runId());
    }

    static String word(Verdict verdict) {
        return verdict.outcome().name().toLowerCase(Locale.ROOT);
    }

    static String following(Dialect dialect, @Nullable FeedPosition position) {
        return position == null
                ? "followed_until = NULL, feed_position = NULL"
                : "followed_until = " + dialect.time(position.time(), ColumnType.TIMESTAMP) + ", feed_position = "
                        + dialect.text(position.token());
    }
}
