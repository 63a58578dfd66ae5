package dev.tidemark.internal.table.state;

import dev.tidemark.internal.spi.warehouse.Dialect;
import dev.tidemark.internal.support.Json;
import dev.tidemark.internal.support.RunIds;
import java.time.Instant;
import java.util.List;

/**
 * The tails that the state lists. No row is streamed into a tail before it is listed, and none is dropped while it is.
 *
 * @param id fresh with every change to the list, which it fences; empty before the first
 * @param all oldest first
 */
public record Tails(String id, List<Tail> all) {
    public static final Tails NONE = new Tails("", List.of());

    public static Tails of(List<Tail> all) {
        return new Tails(RunIds.next(), all);
    }

    public boolean has(String table) {
        return all.stream().anyMatch(tail -> tail.table().equals(table));
    }

    /** Whether any stream can have been open after the time. */
    public boolean listedAnyAfter(Instant time) {
        return !all.isEmpty() || id.compareTo(RunIds.stamp(time)) >= 0;
    }

    String fence(Dialect dialect) {
        return "COALESCE(tails_id, '') = " + dialect.text(id);
    }

    String assignments(Dialect dialect) {
        return "tails_id = " + dialect.text(id) + ", tails = " + dialect.text(Json.write(all));
    }
}
