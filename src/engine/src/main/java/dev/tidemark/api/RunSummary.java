package dev.tidemark.api;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a run ended.
 *
 * @param read documents that this process read from the source
 * @param published changes that reached the table: rows added, replaced or removed
 * @param extra published rows that have a value in {@code _extra}
 * @param bytes size of the run's staged rows before compression
 * @param watermark the table's watermark after the run
 * @param failure present unless the run succeeded or was staged
 * @param verdict whether the table matches the source; null for an unload, and for a run that was staged or failed before it had published
 */
public record RunSummary(
        String export,
        String runId,
        Status status,
        boolean resumed,
        long read,
        long published,
        long extra,
        long bytes,
        @Nullable Watermark watermark,
        Duration elapsed,
        List<Warning> warningDetails,
        @Nullable Failure failure,
        @Nullable Verdict verdict) {

    public RunSummary {
        warningDetails = List.copyOf(warningDetails);
    }

    public RunSummary(
            String export,
            String runId,
            Status status,
            boolean resumed,
            long read,
            long published,
            long extra,
            long bytes,
            @Nullable Watermark watermark,
            Duration elapsed,
            List<String> warnings,
            @Nullable Failure failure) {
        this(
                export,
                runId,
                status,
                resumed,
                read,
                published,
                extra,
                bytes,
                watermark,
                elapsed,
                Warning.unspecified(warnings),
                failure,
                null);
    }

    public enum Status {
        SUCCEEDED,
        STAGED,
        FAILED,
        STOPPED,
        SUPERSEDED
    }

    /** @param code the {@link Code#id()} */
    public record Failure(
            TidemarkException.Kind kind, String code, String problem, String remedy, List<Remedy> remedies) {
        public Failure {
            remedies = List.copyOf(remedies);
        }

        public Failure(TidemarkException.Kind kind, String problem, String remedy) {
            this(kind, CommonCode.UNSPECIFIED.id(), problem, remedy, List.of());
        }

        public static Failure of(TidemarkException exception) {
            return new Failure(
                    exception.kind(), exception.code(), exception.problem(), exception.remedy(), exception.remedies());
        }

        public TidemarkException toException() {
            return new TidemarkException(kind, code, problem, remedy, remedies, null);
        }
    }

    /** The messages of {@link #warningDetails}. */
    public List<String> warnings() {
        return Warning.messages(warningDetails);
    }

    public int exitCode() {
        return failure == null ? 0 : failure.kind().exitCode();
    }
}
