package dev.tidemark.api;

import java.util.List;

/** What a run would meet, found without writing anything. */
public record CheckReport(String export, List<Finding> findings) {
    public CheckReport {
        findings = List.copyOf(findings);
    }

    public enum Outcome {
        OK,
        WARNING,
        FAILED
    }

    /** @param remedy empty when there is nothing to fix */
    public record Finding(String subject, Outcome outcome, String detail, String remedy) {
        public static Finding ok(String subject, String detail) {
            return new Finding(subject, Outcome.OK, detail, "");
        }

        public static Finding warning(String subject, String detail, String remedy) {
            return new Finding(subject, Outcome.WARNING, detail, remedy);
        }

        public static Finding failed(String subject, String detail, String remedy) {
            return new Finding(subject, Outcome.FAILED, detail, remedy);
        }

        public static Finding failed(String subject, TidemarkException failure) {
            return failed(subject, failure.problem(), failure.remedy());
        }
    }

    public boolean passed() {
        return findings.stream().noneMatch(finding -> finding.outcome() == Outcome.FAILED);
    }
}
