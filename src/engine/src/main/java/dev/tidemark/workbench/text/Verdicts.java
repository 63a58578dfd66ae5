package dev.tidemark.workbench.text;

import static java.util.stream.Collectors.joining;

import dev.tidemark.api.Preview;
import dev.tidemark.api.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A verdict in sentences, which the terminal and the window share. */
public final class Verdicts {
    private Verdicts() {}

    /** The outcome, with the counts on both sides. */
    public static String headline(Verdict verdict) {
        List<String> counts = new ArrayList<>();
        if (verdict.documents() != null) {
            counts.add(Figures.count(verdict.documents(), "document"));
        }
        if (verdict.rows() != null) {
            counts.add(Figures.count(verdict.rows(), "live row"));
        }
        String outcome =
                switch (verdict.outcome()) {
                    case MATCHES -> "The table matches the source";
                    case DIFFERS -> "The table differs from the source";
                    case UNCHECKED -> "The table is not known to match the source";
                };
        return outcome + (counts.isEmpty() ? "" : ": " + String.join(", ", counts)) + ".";
    }

    /** What explains the headline, the most urgent first. */
    public static List<String> details(Verdict verdict) {
        List<String> details = new ArrayList<>();
        if (verdict.reason() != null) {
            details.add(verdict.reason());
        } else if (verdict.waitingDeletes() > 0) {
            details.add("Waiting for your choice: " + Figures.count(verdict.waitingDeletes(), "delete") + ".");
        }
        if (!verdict.apart().isEmpty()) {
            details.add(apart(verdict.apart()));
        }
        if (verdict.auditedSince() != null) {
            details.add("Every document has been checked since " + Figures.time(verdict.auditedSince()) + ".");
        }
        return details;
    }

    public static String apart(Map<Verdict.Apart, Long> counts) {
        return counts.entrySet().stream()
                .map(count -> apart(count.getKey(), count.getValue()))
                .collect(joining("; ", "Not counted as differences: ", "."));
    }

    /** What it costs to reach a verdict, as the end of a sentence. */
    public static String cost(Preview.Checking checking) {
        String run = checking.countReads() + checking.auditReads() == 0
                ? "nothing for this run"
                : Figures.dollars(checking.dollars()) + " for " + Figures.count(checking.countReads(), "read")
                        + " to count and " + Figures.number(checking.auditReads()) + " to audit";
        return checking.dollarsPerMonth() == null
                ? run
                : run + "; " + Figures.dollars(checking.dollarsPerMonth()) + " a month on its schedule";
    }

    private static String apart(Verdict.Apart reason, long count) {
        return switch (reason) {
            case RETAINED -> Figures.count(count, "row") + " kept after an index left the source";
            case DELETES_IGNORED -> Figures.count(count, "row") + " kept because deletes are ignored";
            case OUT_OF_RANGE -> Figures.count(count, "document") + " outside the exported cursor range";
            case SOFT_DELETED -> Figures.count(count, "document") + " marked as deleted";
            case SHARED_KEYS -> Figures.count(count, "document") + " with no row, since another has the same key";
        };
    }
}
