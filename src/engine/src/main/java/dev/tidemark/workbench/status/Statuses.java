package dev.tidemark.workbench.status;

import static java.util.stream.Collectors.toMap;

import com.google.common.collect.Maps;
import com.google.common.collect.Streams;
import dev.tidemark.api.Health;
import dev.tidemark.api.PastRun;
import dev.tidemark.api.RunSummary;
import dev.tidemark.api.TableStatus;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.api.Warning;
import dev.tidemark.internal.settings.Units;
import dev.tidemark.internal.status.Attempts;
import dev.tidemark.internal.status.HealthRule;
import dev.tidemark.internal.status.Logbook;
import dev.tidemark.internal.support.Workers;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.notices.Notices;
import dev.tidemark.workbench.notices.Pass;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How the tables stand, whichever machine has run them. Nothing here starts a query or asks a source. */
public final class Statuses {
    /** BigQuery allows a user 100 calls a second. Runs must not make these reads wait, so they have threads of their own. */
    private static final int THREADS = 8;

    /** The time limit of a cloud job. Until then, a repair that has not succeeded may still be at work. */
    private static final Duration REPAIR_AWAITED = Duration.ofHours(6);

    private final Subjects subjects;
    private final Logbooks books;
    private final Monitor monitor;
    private final Notices notices;

    public Statuses(Subjects subjects, Logbooks books, Monitor monitor, Notices notices) {
        this.subjects = subjects;
        this.books = books;
        this.monitor = monitor;
        this.notices = notices;
    }

    /** Reads an age as people write it. Throws {@link IllegalArgumentException} with a remedy. */
    public static Duration age(String text) {
        return Units.duration(text);
    }

    /** Each as this machine last read or wrote it, which its {@code asOf} tells. It reads one local file. */
    public Map<ExportRef, TableStatus> cached() {
        Map<ExportRef, TableStatus> all = books.cached();
        return all.entrySet().stream()
                .collect(toMap(
                        Map.Entry::getKey,
                        entry -> under(all.get(ExportRef.of(entry.getKey().file())), entry.getValue())));
    }

    /**
     * An export whose file or destination cannot be read is {@link Health#FAILED}. An unload has no table, so only this
     * machine's runs of it are known.
     *
     * @param maxAge null to go by each schedule
     * @param each hears each status as it comes, on any thread
     * @return in the order of the exports
     */
    public List<TableStatus> read(
            List<ExportRef> exports, @Nullable Duration maxAge, BiConsumer<ExportRef, TableStatus> each) {
        Map<Path, Inspection> files = filesOf(exports);
        return Workers.map("status", THREADS, exports, ref -> {
            TableStatus status = under(status(files.get(ref.file())), inspect(ref, maxAge).status);
            each.accept(ref, status);
            return status;
        });
    }

    /** As {@link #read}, and tells each webhook what it has not heard yet. Nothing else notices a table going stale. */
    @SuppressWarnings("try") // The pass is only held.
    public List<TableStatus> readAndNotify(
            List<ExportRef> exports, @Nullable Duration maxAge, Consumer<Warning> undelivered) {
        try (Pass pass = notices.pass(undelivered)) {
            Map<Path, Inspection> files = filesOf(exports);
            files.values().forEach(this::review);
            return Workers.map("status", THREADS, exports, ref -> {
                Inspection seen = inspect(ref, maxAge);
                TableStatus status = under(status(files.get(ref.file())), seen.status);
                // The failure of the file is told once, and not again for each member.
                if (status.equals(seen.status)) {
                    review(seen);
                }
                return status;
            });
        }
    }

    /**
     * When the last run or repair began, on any machine, if that needs no second try. Empty if none is known.
     *
     * @param edited a failure that a person has to fix counts too, unless the file has been edited since
     */
    public Optional<Instant> lastAttempt(ExportRef ref, PastRun.Kind kind, Instant edited) {
        Attempts attempts = books.fetch(subjects.of(ref)).book().attempts();
        return Streams.concat(
                        Stream.ofNullable(attempts.succeeded().get(kind)),
                        Stream.ofNullable(attempts.repairBegan())
                                .filter(began -> kind == PastRun.Kind.REPAIR
                                        && began.isAfter(edited)
                                        && began.plus(REPAIR_AWAITED).isAfter(Instant.now())),
                        Stream.ofNullable(attempts.lastFailure())
                                .filter(last -> last.kind() == kind
                                        && last.failure().kind() == TidemarkException.Kind.NEEDS_FIX)
                                .map(TableStatus.PastFailure::at)
                                .filter(edited::isBefore))
                .max(Comparator.naturalOrder());
    }

    /** A repair reads the whole source, so the jobs that start while it works, or after it was cut short, must know of it. */
    public void noteRepair(ExportRef ref) {
        books.amend(subjects.of(ref), book -> book.repairing(Instant.now()));
    }

    /** For a file whose mistake keeps it from ever being run. Only one with a webhook is known to be meant to run. */
    public void tellMistake(ExportRef ref) {
        Subject subject = subjects.of(ref);
        TidemarkException mistake = subject.mistake();
        if (mistake != null
                && subject.settings().webhook() != null
                && !subject.settings().paused()) {
            monitor.failed(subject, PastRun.Kind.RUN, mistake, event -> {});
        }
    }

    /** As {@link Notices#test}. It works for a file that has a mistake elsewhere. */
    public List<String> testWebhook(ExportRef ref) {
        Subject subject = subjects.of(ref);
        if (subject.mistake() != null && subject.settings().webhook() == null) {
            throw subject.mistake();
        }
        return notices.test(ref, subject.settings());
    }

    private record Inspection(Subject subject, Logbooks.Found found, TableStatus status) {}

    private void review(Inspection seen) {
        monitor.review(seen.subject, PastRun.Kind.RUN, seen.found, seen.status);
    }

    private Map<Path, Inspection> filesOf(List<ExportRef> exports) {
        return Maps.toMap(
                exports.stream()
                        .filter(ref -> ref.member() != null)
                        .map(ExportRef::file)
                        .toList(),
                file -> inspect(ExportRef.of(file), null));
    }

    private static @Nullable TableStatus status(@Nullable Inspection seen) {
        return seen == null ? null : seen.status;
    }

    /** A file that cannot find its members runs none of them, so its failure is that of each which has not run since. */
    public static TableStatus under(@Nullable TableStatus file, TableStatus own) {
        TableStatus.PastFailure failure = file == null || file.health() != Health.FAILED ? null : file.lastFailure();
        if (failure == null
                || own.lag() != null
                || (own.lastCheck() != null && own.lastCheck().isAfter(failure.at()))) {
            return own;
        }
        return new TableStatus(
                own.export(),
                Health.FAILED,
                failure.failure().problem(),
                own.asOf(),
                own.lastCheck(),
                own.lastChange(),
                own.verdict(),
                null,
                own.staleAt(),
                own.paused(),
                failure,
                own.runs(),
                own.monthly());
    }

    private Inspection inspect(ExportRef ref, @Nullable Duration maxAge) {
        Subject subject = subjects.of(ref);
        HealthRule rule = subject.rule(maxAge);
        Logbooks.Found found = books.inspect(subject, rule);
        Instant now = Instant.now().truncatedTo(ChronoUnit.MILLIS);
        TidemarkException trouble = subject.mistake() != null ? subject.mistake() : found.unreached();
        if (trouble != null && trouble.kind() == TidemarkException.Kind.STOPPED) {
            throw trouble;
        }
        Logbook book = trouble == null ? found.book() : found.book().obscured(RunSummary.Failure.of(trouble), now);
        return new Inspection(subject, found, rule.apply(book, now));
    }
}
