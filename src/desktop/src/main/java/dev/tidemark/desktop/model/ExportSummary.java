package dev.tidemark.desktop.model;

import static dev.tidemark.desktop.text.Texts.text;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tidemark.api.Health;
import dev.tidemark.api.PastRun;
import dev.tidemark.api.Remedy;
import dev.tidemark.api.TableStatus;
import dev.tidemark.api.Verdict;
import dev.tidemark.desktop.text.Formats;
import dev.tidemark.desktop.text.Texts;
import dev.tidemark.workbench.editing.ExportFile;
import dev.tidemark.workbench.editing.ExportOutline;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.history.RunRecord;
import dev.tidemark.workbench.members.Member;
import dev.tidemark.workbench.schedules.ScheduleStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that the window says about how one export is. The overview, the sidebar and the heading show the same one.
 *
 * @param reason a sentence that explains the condition, or nothing
 * @param status null until it is known
 * @param work its run on this machine or, with none, its follower
 * @param estimate of a month's cost in US dollars, by its last preview
 */
public record ExportSummary(
        ExportFile export,
        Condition condition,
        String reason,
        @Nullable TableStatus status,
        @Nullable Work work,
        @Nullable Instant nextRun,
        @Nullable Double estimate) {

    /** Problems first, then what has failed lately, and otherwise by name. */
    public static final Comparator<ExportSummary> BY_URGENCY = Comparator.<ExportSummary, Condition>comparing(
                    summary -> summary.condition.needsAttention() ? summary.condition : Condition.HEALTHY)
            .thenComparing(summary -> !summary.failedLately())
            .thenComparing(ExportSummary::name, String.CASE_INSENSITIVE_ORDER);

    private static final Duration LATELY = Duration.ofDays(7);

    public record Work(String state, boolean follows, boolean queued, boolean canStop) {
        static Work of(TrackedRun run) {
            return new Work(run.stateName(), run.follows(), run.state() == RunState.QUEUED, run.canStop());
        }
    }

    /** @param last the export's last run on this machine */
    static ExportSummary of(
            ExportFile export,
            @Nullable TableStatus status,
            @Nullable RunRecord last,
            @Nullable TrackedRun active,
            @Nullable ScheduleStatus schedule,
            @Nullable Double estimate) {
        Map.Entry<Condition, String> judged = judge(export, status, last, schedule);
        return new ExportSummary(
                export,
                judged.getKey(),
                judged.getValue(),
                status,
                active == null ? null : Work.of(active),
                schedule == null ? null : schedule.nextRun(),
                estimate);
    }

    public ExportRef ref() {
        return export.ref();
    }

    public String name() {
        return export.name();
    }

    /** Null too while deletes are held back, since the counts of the verdict before that no longer hold. */
    public @Nullable Verdict verdict() {
        return status == null || heldBack(status) != null ? null : status.verdict();
    }

    public @Nullable Long documents() {
        Verdict verdict = verdict();
        Member member = export.member();
        return verdict != null ? verdict.documents() : member == null ? null : member.documents();
    }

    public @Nullable Long rows() {
        Verdict verdict = verdict();
        return verdict == null ? null : verdict.rows();
    }

    public @Nullable Instant lastCheck() {
        Verdict verdict = verdict();
        return Stream.of(
                        status == null ? null : status.lastCheck(),
                        status == null ? null : heldBack(status),
                        verdict == null ? null : verdict.checkedAt())
                .filter(Objects::nonNull)
                .max(Comparator.naturalOrder())
                .orElse(null);
    }

    /** Null unless a follower is at work, on whatever machine. */
    public @Nullable Duration lag() {
        return status == null ? null : status.lag();
    }

    /** Newest first. */
    public List<PastRun> runs() {
        return status == null ? List.of() : status.runs();
    }

    /** By the bills or, until they tell, by the estimate. */
    public @Nullable Double dollarsPerMonth() {
        if (status == null || status.monthly() == null) {
            return estimate;
        }
        return status.monthly().dollars();
    }

    public boolean isCostEstimated() {
        return estimate != null && (status == null || status.monthly() == null);
    }

    /** Whether anything failed in the last week, even if all is well by now. */
    public boolean failedLately() {
        return status != null
                && status.lastFailure() != null
                && status.lastFailure().at().plus(LATELY).isAfter(status.asOf());
    }

    /** Null unless it is what the export's condition stands for. */
    public TableStatus.@Nullable PastFailure failure() {
        return (condition == Condition.FAILED || condition == Condition.DIFFERS)
                        && status != null
                        && status.health() == Health.FAILED
                ? status.lastFailure()
                : null;
    }

    public boolean isPaused() {
        return export.outline() != null && export.outline().paused();
    }

    /** Whether its file asks the scheduler to keep it followed. */
    public boolean isFollowed() {
        return export.outline() != null && export.outline().follows();
    }

    public boolean canFollow() {
        return export.outline() != null && export.outline().canFollow();
    }

    public boolean canVerify() {
        return export.outline() != null
                && !export.outline().isUnload()
                && !export.outline().isSet()
                && canRun();
    }

    /** When it runs, as its file says; empty if only on request. */
    public String schedule() {
        ExportOutline.Timetable times =
                export.outline() == null ? null : export.outline().schedule();
        return times == null ? "" : requireNonNullElse(times.run(), "");
    }

    /** Whether it counts on a scheduler. */
    public boolean isScheduled() {
        return export.outline() != null && export.outline().schedule() != null && !isPaused() && canRun();
    }

    public boolean canStop() {
        return work != null && work.canStop();
    }

    public boolean canRun() {
        return condition != Condition.HELD && condition != Condition.EMPTY && condition != Condition.VANISHED;
    }

    private static Map.Entry<Condition, String> judge(
            ExportFile export,
            @Nullable TableStatus status,
            @Nullable RunRecord last,
            @Nullable ScheduleStatus schedule) {
        Member member = export.member();
        if (member != null && member.status() != Member.Status.ACTIVE) {
            return Map.entry(
                    switch (member.status()) {
                        case HELD -> Condition.HELD;
                        case VANISHED -> Condition.VANISHED;
                        case EMPTY -> Condition.EMPTY;
                        case COLLIDES, ACTIVE -> Condition.INVALID;
                    },
                    member.reason() == null ? "" : member.reason().message());
        } else if (export.problem() != null) {
            return Map.entry(Condition.INVALID, export.problem().problem());
        }
        Health health = status == null ? Health.NEVER : status.health();
        String reason = status == null ? "" : requireNonNullElse(status.reason(), "");
        Verdict verdict = status == null ? null : status.verdict();
        if (status != null && heldBack(status) != null) {
            return Map.entry(Condition.DIFFERS, reason);
        } else if (health == Health.FAILED || health == Health.DIFFERS) {
            return Map.entry(Condition.valueOf(health.name()), reason);
        } else if (requireNonNull(export.outline()).paused()) {
            return Map.entry(Condition.PAUSED, "");
        } else if (health == Health.STALE) {
            return Map.entry(Condition.STALE, reason);
        } else if (last != null && isLeftUnfinished(last, status)) {
            return Map.entry(Condition.UNFINISHED, Texts.of("outcome", RunState.of(last)));
        } else if (health == Health.NEVER) {
            return schedule != null && schedule.overdueSince() != null
                    ? Map.entry(Condition.STALE, text("schedule.overdue", Formats.brief(schedule.overdueSince())))
                    : Map.entry(Condition.NEVER, "");
        }
        return verdict != null && verdict.outcome() == Verdict.Outcome.UNCHECKED
                ? Map.entry(Condition.UNCHECKED, requireNonNullElse(verdict.reason(), ""))
                : Map.entry(Condition.HEALTHY, "");
    }

    /** When the last run did all its work but for deletes that need consent. It counts as failed, and the table is known to differ. */
    private static @Nullable Instant heldBack(TableStatus status) {
        TableStatus.PastFailure last = status.lastFailure();
        return status.health() == Health.FAILED
                        && last != null
                        && last.failure().remedies().contains(Remedy.ALLOW_DELETES)
                ? last.at()
                : null;
    }

    private static boolean isLeftUnfinished(RunRecord last, @Nullable TableStatus status) {
        RunState state = RunState.of(last);
        return last.kind() == RunRecord.Kind.RUN
                && state.isUnfinished()
                && state != RunState.FAILED
                && (status == null
                        || status.lastCheck() == null
                        || status.lastCheck().isBefore(last.updated()));
    }
}
