package dev.tidemark.internal.follow;

import dev.tidemark.internal.settings.Export;
import dev.tidemark.internal.table.ManagedTable;
import dev.tidemark.internal.table.state.State;
import java.time.Duration;
import java.util.Objects;

/**
 * The way that a table's changes take.
 *
 * @param flush the most that the table itself lags
 */
record Route(Kind kind, Duration flush) {
    /** Where views show a change before it is folded. */
    static final Duration HOURLY = Duration.ofHours(1);

    /** It leaves a publish five seconds, of the 15 in which a change should be in the table. */
    private static final Duration PROMPT = Duration.ofSeconds(10);

    enum Kind {
        /** Each batch is loaded and published. */
        FLUSHES,
        /** Changes are streamed into a tail, which is folded into the table. */
        TAIL,
        /** Changes are streamed into the table, which is in the Firebase layout. */
        CHANGELOG
    }

    static Route of(ManagedTable table, State state) {
        Kind kind = kind(table);
        State.Following following = state.following();
        boolean hourly = kind == Kind.TAIL && (following == null || !following.oldFlush());
        return new Route(kind, Objects.requireNonNullElse(table.export().flush(), hourly ? HOURLY : PROMPT));
    }

    static Route ofEmptyTable(Export export) {
        return new Route(Kind.FLUSHES, Objects.requireNonNullElse(export.flush(), PROMPT));
    }

    /** A tail would lack the policies, and the views would show all of it. */
    static boolean isProtected(ManagedTable table) {
        return !table.warehouse().protections(table.name()).isEmpty();
    }

    private static Kind kind(ManagedTable table) {
        if (table.warehouse().writeStreams().isEmpty()) {
            return Kind.FLUSHES;
        } else if (table.export().firebase() != null) {
            return Kind.CHANGELOG;
        }
        return isProtected(table) ? Kind.FLUSHES : Kind.TAIL;
    }
}
