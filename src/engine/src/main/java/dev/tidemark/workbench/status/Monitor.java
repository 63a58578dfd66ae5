package dev.tidemark.workbench.status;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tidemark.api.CommonCode;
import dev.tidemark.api.Health;
import dev.tidemark.api.PastRun;
import dev.tidemark.api.RunEvent;
import dev.tidemark.api.RunSummary;
import dev.tidemark.api.TableStatus;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.api.Warning;
import dev.tidemark.internal.status.Logbook;
import dev.tidemark.internal.support.Words;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.notices.Notice;
import dev.tidemark.workbench.notices.Notices;
import dev.tidemark.workbench.notices.Pass;
import dev.tidemark.workbench.text.Figures;
import dev.tidemark.workbench.text.Flags;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/**
 * Enters the outcome of work in the logbook, and has the webhook told when an export's health changes. What the webhook
 * has heard is in the logbook too, so a job that starts with an empty home does not repeat it.
 */
public final class Monitor {
    private final Logbooks books;
    private final Notices notices;

    public Monitor(Logbooks books, Notices notices) {
        this.books = books;
        this.notices = notices;
    }

    /** @param work is given the listener to use */
    @SuppressWarnings("try") // The pass is only held.
    public <T> T watch(
            Subject subject,
            PastRun.Kind kind,
            Consumer<RunEvent> listener,
            BiFunction<LoggedWork, Consumer<RunEvent>, T> work) {
        try (Pass pass =
                notices.pass(subject.ref()::equals, kind, warning -> listener.accept(new RunEvent.Warned(warning)))) {
            return work.apply(new LoggedWork(change -> enter(subject, kind, change)), event -> {
                if (event instanceof RunEvent.ColumnsAdded added) {
                    announce(
                            subject,
                            kind,
                            Notice.Topic.NEW_COLUMNS,
                            "They are " + String.join(", ", added.columns()) + ".");
                }
                listener.accept(event);
            });
        }
    }

    /** For work that failed before an engine had it. */
    public void failed(Subject subject, PastRun.Kind kind, TidemarkException failure, Consumer<RunEvent> listener) {
        watch(subject, kind, listener, (work, events) -> {
            work.failed(kind, "", Duration.ZERO, RunSummary.Failure.of(failure));
            return true;
        });
    }

    /**
     * For a file of many whose members have been found. It has a logbook of its own, for failures that no member gets to see.
     *
     * @param news each with the topic that it has for the webhook
     */
    @SuppressWarnings("try") // The pass is only held.
    void refreshed(Subject file, Map<Warning, Notice.Topic> news, Consumer<Warning> undelivered) {
        try (Pass pass = notices.pass(file.ref()::equals, PastRun.Kind.RUN, undelivered)) {
            news.forEach((warning, topic) -> announce(file, PastRun.Kind.RUN, topic, Flags.message(warning)));
            Logbooks.Found found = books.read(file);
            if (found.book().attempts().failing().isPresent()) {
                found = books.amend(file, book -> book.working(Instant.now()));
            }
            review(file, PastRun.Kind.RUN, found, file.rule(null).apply(found.book(), Instant.now()));
        }
    }

    private void announce(Subject subject, PastRun.Kind work, Notice.Topic topic, String detail) {
        notices.post(subject.settings(), work, Notice.of(subject.ref(), topic, detail), () -> {});
    }

    /** Posts a notice unless the webhook has heard of this very trouble, or of none and there is none. */
    void review(Subject subject, PastRun.Kind work, Logbooks.Found found, TableStatus status) {
        String trouble = trouble(status);
        notices.note(subject.settings(), subject.ref(), trouble.isEmpty());
        if (trouble.equals(found.book().told().trouble())) {
            notices.withdrawHealth(subject.settings(), subject.ref());
            return;
        }
        // With what was found, so that the next entry comes to the same conclusion.
        UnaryOperator<Logbook> told = book -> book.including(found.book()).telling(trouble, Instant.now());
        notices.post(subject.settings(), work, notice(subject.ref(), status), () -> {
            if (found.unreached() == null) {
                books.amend(subject, told);
            } else {
                books.amendCopy(subject, told);
            }
        });
    }

    private void enter(Subject subject, PastRun.Kind kind, UnaryOperator<Logbook> change) {
        Logbooks.Found found = books.amend(subject, change);
        TableStatus status = subject.rule(null).apply(found.book(), Instant.now());
        review(subject, kind, found, status);
        if (status.health() == Health.OK) {
            notices.pulse(subject.settings(), kind, subject.ref());
        }
        if (found.unreached() != null) {
            throw found.unreached();
        }
    }

    /** An outage goes through many codes, and is one trouble. Each thing that a person has to fix is one of its own. */
    private static String trouble(TableStatus status) {
        if (status.health() != Health.FAILED) {
            return status.health() == Health.OK || status.health() == Health.NEVER ? "" : Figures.word(status.health());
        }
        RunSummary.Failure failure = requireNonNull(status.lastFailure()).failure();
        if (failure.kind() != TidemarkException.Kind.NEEDS_FIX) {
            return "outage";
        }
        return failure.code()
                + (failure.code().equals(CommonCode.INVALID_SETTING.id())
                        ? " " + Words.digest(failure.problem(), 8)
                        : "");
    }

    private static Notice notice(ExportRef ref, TableStatus status) {
        String reason = requireNonNullElse(status.reason(), "");
        return switch (status.health()) {
            case FAILED -> failure(ref, requireNonNull(status.lastFailure()), status.runs());
            case DIFFERS -> Notice.of(ref, Notice.Topic.DIFFERS, reason);
            case STALE -> Notice.of(ref, Notice.Topic.STALE, reason);
            case OK, NEVER -> Notice.of(ref, Notice.Topic.RECOVERED, "");
        };
    }

    private static Notice failure(ExportRef ref, TableStatus.PastFailure last, List<PastRun> runs) {
        String id = runs.stream()
                .filter(run -> run.ended().equals(last.at()))
                .map(PastRun::runId)
                .findFirst()
                .orElse("");
        RunSummary.Failure failure = last.failure();
        return new Notice(
                ref,
                Notice.Topic.FAILED,
                last.kind(),
                id,
                (failure.problem() + " " + Flags.remedy(failure)).strip(),
                failure);
    }
}
