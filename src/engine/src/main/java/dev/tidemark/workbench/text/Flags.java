package dev.tidemark.workbench.text;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.tidemark.api.CheckReport;
import dev.tidemark.api.Remedy;
import dev.tidemark.api.RunSummary;
import dev.tidemark.api.Warning;
import java.util.List;
import java.util.stream.Stream;

/** Remedies in the words of the command line, for the terminal, its JSON and the logs. */
public final class Flags {
    private Flags() {}

    public static String remedy(RunSummary.Failure failure) {
        return spell(failure.remedy(), failure.remedies());
    }

    public static String remedy(CheckReport.Finding finding) {
        return spell(finding.remedy(), finding.remedies());
    }

    public static String message(Warning warning) {
        return spell(warning.message(), warning.remedies());
    }

    private static String spell(String text, List<Remedy> remedies) {
        return Stream.concat(Stream.of(text), remedies.stream().map(Flags::sentence))
                .collect(joining(" "))
                .strip();
    }

    private static String sentence(Remedy remedy) {
        return switch (remedy.action()) {
            case RELOAD -> "To reload, use run --reload.";
            case RESTART -> "To discard the staged work, use run --restart.";
            case ALLOW_DELETES -> "To allow the deletes, add --allow-deletes to run or to verify --repair.";
            case NEW_HASH_KEY -> "To change the key, use run --reload --new-hash-key.";
            case CONFIRM -> "To go ahead, use run --reload --yes.";
            case SINCE -> "To choose the start, use run --since " + requireNonNullElse(remedy.value(), "T") + ".";
            case UNTIL -> "To choose the end, use run --until " + requireNonNullElse(remedy.value(), "T") + ".";
            case DATE -> "To choose the day, use run --date " + requireNonNullElse(remedy.value(), "DAY") + ".";
            case REPAIR -> "To repair, use verify --repair.";
            case MIGRATE -> "To migrate, use the command migrate.";
            case FOLLOW -> "To follow, use the command follow.";
            case ADMIT -> "To export it, use the command admit " + requireNonNullElse(remedy.value(), "EXPORT") + ".";
            case SET -> "In the export file, set \"" + remedy.setting() + ": " + remedy.value() + "\".";
            case DEBUG -> "To print logs and stack traces, add --debug.";
        };
    }
}
