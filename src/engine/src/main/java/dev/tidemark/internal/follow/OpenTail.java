package dev.tidemark.internal.follow;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Stopwatch;
import dev.tidemark.internal.spi.source.FeedPosition;
import dev.tidemark.internal.table.Baseline;
import dev.tidemark.internal.table.Blueprint;
import dev.tidemark.internal.table.tail.TailRows;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A listed tail with its stream, and the columns that its rows are encoded for. */
final class OpenTail implements AutoCloseable {
    private final String name;
    private final Baseline baseline;
    private final Blueprint blueprint;
    private final Appender appender;
    private final @Nullable Appender changelog;
    private final Stopwatch age = Stopwatch.createStarted();
    private boolean hasChanges;

    /** @param changelog the stream into the table itself, if changes go there */
    OpenTail(String name, Baseline baseline, Blueprint blueprint, Appender appender, @Nullable Appender changelog) {
        this.name = name;
        this.baseline = baseline;
        this.blueprint = blueprint;
        this.appender = appender;
        this.changelog = changelog;
    }

    String name() {
        return name;
    }

    Baseline baseline() {
        return baseline;
    }

    Blueprint blueprint() {
        return blueprint;
    }

    Appender changelog() {
        return requireNonNull(changelog);
    }

    long rows() {
        return appender.rows();
    }

    boolean hasChanges() {
        return hasChanges;
    }

    Duration age() {
        return age.elapsed();
    }

    /**
     * The position goes last, so that it is never there without the changes before it.
     *
     * @param changes it is used up, so that their lines are not held twice
     */
    Appender.Result append(List<byte[]> changes, FeedPosition position) {
        hasChanges |= !changes.isEmpty();
        changes.add(TailRows.marker(position));
        for (int i = 0; i < changes.size(); i++) {
            changes.set(i, TailRows.atOffset(rows() + i, changes.get(i)));
        }
        return appender.append(changes);
    }

    void appendLast(FeedPosition position) {
        appender.appendLast(TailRows.atOffset(rows(), TailRows.marker(position)));
    }

    @Override
    public void close() {
        appender.close();
        if (changelog != null) {
            changelog.close();
        }
    }
}
