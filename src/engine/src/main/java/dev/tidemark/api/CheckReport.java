package dev.tidemark.api;

import java.util.List;
import org.jspecify.annotations.Nullable;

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

    /**
     * @param code the {@link Code#id()}; null when all is well
     * @param remedy empty when there is nothing to fix
     */
    public record Finding(
            String subject,
            Outcome outcome,
            @Nullable String code,
            String detail,
            String remedy,
            List<Remedy> remedies) {
        public Finding {
            remedies = List.copyOf(remedies);
        }

        public Finding(String subject, Outcome outcome, String detail, String remedy) {
            this(
                    subject,
                    outcome,
                    outcome == Outcome.OK ? null : CommonCode.UNSPECIFIED.id(),
                    detail,
                    remedy,
                    List.of());
        }

        public static Finding ok(String subject, String detail) {
            return new Finding(subject, Outcome.OK, null, detail, "", List.of());
        }

        public static Finding warning(Code code, String subject, String detail, String remedy, Remedy... remedies) {
            return new Finding(subject, Outcome.WARNING, code.id(), detail, remedy, List.of(remedies));
        }

        public static Finding warning(String subject, Warning warning) {
            return new Finding(subject, Outcome.WARNING, warning.code(), warning.message(), "", warning.remedies());
        }

        public static Finding warning(String subject, TidemarkException failure) {
            return of(subject, Outcome.WARNING, failure);
        }

        public static Finding warning(String subject, String detail, String remedy) {
            return warning(CommonCode.UNSPECIFIED, subject, detail, remedy);
        }

        public static Finding failed(Code code, String subject, String detail, String remedy, Remedy... remedies) {
            return new Finding(subject, Outcome.FAILED, code.id(), detail, remedy, List.of(remedies));
        }

        public static Finding failed(String subject, String detail, String remedy) {
            return failed(CommonCode.UNSPECIFIED, subject, detail, remedy);
        }

        public static Finding failed(String subject, TidemarkException failure) {
            return of(subject, Outcome.FAILED, failure);
        }

        private static Finding of(String subject, Outcome outcome, TidemarkException failure) {
            return new Finding(
                    subject, outcome, failure.code(), failure.problem(), failure.remedy(), failure.remedies());
        }
    }

    public boolean passed() {
        return findings.stream().noneMatch(finding -> finding.outcome() == Outcome.FAILED);
    }
}
