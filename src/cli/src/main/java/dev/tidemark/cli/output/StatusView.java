package dev.tidemark.cli.output;

import com.google.common.collect.Comparators;
import dev.tidemark.api.Health;
import dev.tidemark.api.TableStatus;
import dev.tidemark.api.Verdict;
import dev.tidemark.workbench.text.Figures;
import dev.tidemark.workbench.text.Flags;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Tables, one to a line, and below them why some are not well. */
public final class StatusView {
    private StatusView() {}

    public static List<Line> lines(List<TableStatus> statuses, int width) {
        Table table = new Table("Export", "Health", "Checked", "Changed", "Verdict", "Documents", "Rows", "Lag", "")
                .alignRight(5, 6, 7);
        Map<String, List<String>> reasons = new LinkedHashMap<>();
        for (TableStatus status : statuses) {
            Verdict verdict = status.verdict();
            table.row(
                    Line.of(status.export()),
                    Line.of(style(status.health()), Figures.word(status.health())),
                    Line.of(ago(status.lastCheck(), status.asOf())),
                    Line.of(ago(status.lastChange(), status.asOf())),
                    verdict == null
                            ? Line.EMPTY
                            : Line.of(ResultViews.style(verdict.outcome()), Figures.word(verdict.outcome())),
                    number(verdict == null ? null : verdict.documents()),
                    number(verdict == null ? null : verdict.rows()),
                    Line.of(status.lag() == null ? "" : Figures.duration(status.lag())),
                    Line.of(Line.Style.FAINT, status.paused() ? "paused" : ""));
            explanation(status)
                    .ifPresent(reason -> reasons.computeIfAbsent(reason, key -> new ArrayList<>())
                            .add(status.export()));
        }
        List<Line> lines = new ArrayList<>(table.lines());
        if (!reasons.isEmpty()) {
            lines.add(Line.EMPTY);
        }
        reasons.forEach((reason, exports) -> lines.addAll(Line.of(Line.Style.STRONG, String.join(", ", exports) + ": ")
                .and(reason)
                .wrap(width, 2)));
        return lines;
    }

    private static Optional<String> explanation(TableStatus status) {
        TableStatus.PastFailure last = status.lastFailure();
        return Optional.ofNullable(status.reason())
                .map(reason -> status.health() == Health.FAILED && last != null
                        ? (reason + " " + Flags.remedy(last.failure())).strip()
                        : reason);
    }

    /** In its largest unit. */
    private static String ago(@Nullable Instant time, Instant now) {
        if (time == null) {
            return "";
        }
        Duration age = Comparators.max(Duration.ZERO, Duration.between(time, now));
        ChronoUnit unit =
                age.toHours() >= 1 ? ChronoUnit.HOURS : age.toMinutes() >= 1 ? ChronoUnit.MINUTES : ChronoUnit.SECONDS;
        return Figures.duration(age.truncatedTo(age.toDays() >= 2 ? ChronoUnit.DAYS : unit)) + " ago";
    }

    private static Line number(@Nullable Long count) {
        return Line.of(count == null ? "" : Figures.number(count));
    }

    private static Line.Style style(Health health) {
        return switch (health) {
            case OK -> Line.Style.GOOD;
            case STALE, NEVER -> Line.Style.CAUTION;
            case DIFFERS, FAILED -> Line.Style.BAD;
        };
    }
}
