package dev.tidemark.testkit.google.table;

import com.google.common.collect.Iterables;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Appended rows that nobody has looked at yet. A segment for each append would make the stand-in the slowest part. */
final class Arrivals {
    private static final Duration ONE_SEGMENT = Duration.ofMinutes(1);

    private static final class Group {
        final List<Field> schema;
        final Instant first;
        final List<String> rows = new ArrayList<>();
        Instant last;

        Group(List<Field> schema, Instant first) {
            this.schema = schema;
            this.first = first;
        }
    }

    private final Map<Table.Birth, List<Group>> waiting = new HashMap<>();
    private final Duck duck;

    Arrivals(Duck duck) {
        this.duck = duck;
    }

    void add(Table table, List<String> rows, Instant now) {
        List<Group> groups = waiting.computeIfAbsent(table.birth(), birth -> new ArrayList<>());
        Group group = Iterables.getLast(groups, null);
        if (group == null || !group.schema.equals(table.schema()) || now.isAfter(group.first.plus(ONE_SEGMENT))) {
            group = new Group(table.schema(), now);
            groups.add(group);
        }
        group.rows.addAll(rows);
        group.last = now;
    }

    /** The table with every row that has arrived. Its time of modification stays, as Google promises no other. */
    Table settle(Table table) {
        List<Group> groups = waiting.remove(table.birth());
        return groups == null
                ? table
                : table.appended(groups.stream().map(this::store).toList());
    }

    void clear() {
        waiting.clear();
    }

    private Segment store(Group group) {
        try {
            Path file = Files.write(duck.freshFile(), group.rows);
            Segment segment = duck.storeFile(file, group.schema);
            Files.delete(file);
            return segment.streamedAt(group.last);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
