package dev.tidemark.internal.status;

import dev.tidemark.api.Cost;
import dev.tidemark.api.PastRun;
import dev.tidemark.api.RunSummary;
import dev.tidemark.api.TableStatus;
import dev.tidemark.api.VerifySummary;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What any machine can learn about a table without a query. No run depends on it.
 *
 * @param table the identity of the destination that it is about
 * @param told the trouble that the webhook has last heard of
 */
public record Logbook(String table, Standing standing, Attempts attempts, Usage usage, Told told) {
    public Logbook {
        Stream.of(table, standing, attempts, usage, told).forEach(Objects::requireNonNull);
    }

    /** @param trouble empty for none, as after a recovery */
    public record Told(String trouble, Instant at) {}

    public static Logbook empty(String table) {
        return new Logbook(table, Standing.NONE, Attempts.NONE, Usage.NONE, new Told("", Instant.EPOCH));
    }

    /** @param billed null to leave it out of the monthly cost */
    public Logbook ran(RunSummary run, Instant at, @Nullable Cost billed) {
        Standing after = standing.changed(run.published(), at);
        if (run.status() == RunSummary.Status.SUCCEEDED) {
            after = after.checked(at, run.verdict());
        }
        return new Logbook(
                table,
                after,
                attempts.and(past(run, after.differs(), at), run.failure()),
                billed == null || standing.lastCheck() == null ? usage : usage.ran(billed, at),
                told);
    }

    /** A run that was not to reach the present, such as a backfill with an end, says nothing of how the table stands. */
    public Logbook backfilled(RunSummary run, Instant at) {
        return new Logbook(
                table, standing.changed(run.published(), at), attempts.listing(past(run, false, at)), usage, told);
    }

    public Logbook compared(
            PastRun.Kind kind, String id, Duration elapsed, VerifySummary found, Instant at, Cost billed) {
        boolean repair = kind == PastRun.Kind.REPAIR;
        return new Logbook(
                table,
                standing.changed(found.repaired(), at).compared(found, repair, at),
                attempts.and(
                        new PastRun(
                                id,
                                kind,
                                RunSummary.Status.SUCCEEDED,
                                !found.consistent(),
                                at,
                                elapsed,
                                found.repaired(),
                                null),
                        null),
                repair ? usage.repaired(billed) : usage,
                told);
    }

    public Logbook failed(PastRun.Kind kind, String id, Duration elapsed, RunSummary.Failure failure, Instant at) {
        PastRun run = new PastRun(id, kind, RunSummary.Status.FAILED, false, at, elapsed, 0, failure.code());
        return new Logbook(table, standing, attempts.and(run, failure), usage, told);
    }

    /** For a logbook that may be out of date, because of this failure to read it or the export's file. */
    public Logbook obscured(RunSummary.Failure failure, Instant at) {
        TableStatus.PastFailure now = new TableStatus.PastFailure(at, PastRun.Kind.RUN, failure);
        return new Logbook(
                table,
                standing,
                new Attempts(attempts.runs(), now, null, attempts.succeeded(), attempts.repairBegan()),
                usage,
                told);
    }

    /** The amounts are those since the beat before, which took place at {@code since}. */
    Logbook followed(Standing.Beat beat, long published, Cost billed, Instant since) {
        return new Logbook(
                table,
                standing.changed(published, beat.at()).followed(beat),
                attempts.working(beat.at()),
                usage.followed(billed, Duration.between(since, beat.at())),
                told);
    }

    /** Nothing has run, but what kept the export from running is gone. */
    public Logbook working(Instant at) {
        return new Logbook(table, standing, attempts.working(at), usage, told);
    }

    public Logbook repairing(Instant at) {
        return new Logbook(table, standing, attempts.repairing(at), usage, told);
    }

    public Logbook telling(String trouble, Instant at) {
        return new Logbook(table, standing, attempts, usage, new Told(trouble, at));
    }

    /** With what another copy knows, such as one that was kept while the destination could not be reached. */
    public Logbook including(Logbook other) {
        return new Logbook(
                table,
                standing.including(other.standing),
                attempts.including(other.attempts),
                usage,
                other.told.at.isAfter(told.at) ? other.told : told);
    }

    Logbook with(Standing other) {
        return new Logbook(table, other, attempts, usage, told);
    }

    /** A failure's words can quote the name of a document. */
    Logbook withoutWords() {
        return new Logbook(table, standing, attempts.withoutWords(), usage, told);
    }

    private static PastRun past(RunSummary run, boolean differs, Instant at) {
        RunSummary.Failure failure = run.failure();
        return new PastRun(
                run.runId(),
                PastRun.Kind.RUN,
                run.status(),
                differs && failure == null,
                at,
                run.elapsed().truncatedTo(ChronoUnit.MILLIS),
                run.published(),
                failure == null ? null : failure.code());
    }

    static @Nullable Instant later(@Nullable Instant one, @Nullable Instant other) {
        return one == null || (other != null && other.isAfter(one)) ? other : one;
    }
}
