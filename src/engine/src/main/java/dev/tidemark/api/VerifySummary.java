package dev.tidemark.api;

import java.util.List;

/**
 * How the table differs from the source.
 *
 * @param documents documents compared
 * @param missing keys that the source has and the table lacks
 * @param stale keys whose newest row is not the source's version
 * @param deleted keys that the table holds as live and the source no longer has
 * @param pending how many of the missing and stale keys are past the watermark, so that the next run brings them
 * @param repaired keys that a repair fixed
 * @param sharedKeys documents that have no row, since another has the same key
 * @param differences the first keys of each kind
 * @param consistent whether no difference is left; deleted keys do not count when the export ignores deletes
 */
public record VerifySummary(
        String export,
        long documents,
        long missing,
        long stale,
        long deleted,
        long pending,
        long repaired,
        long sharedKeys,
        List<Difference> differences,
        boolean consistent,
        List<Warning> warningDetails) {

    public VerifySummary(
            String export,
            long documents,
            long missing,
            long stale,
            long deleted,
            long pending,
            long repaired,
            List<Difference> differences,
            boolean consistent,
            List<String> warnings) {
        this(
                export,
                documents,
                missing,
                stale,
                deleted,
                pending,
                repaired,
                0,
                differences,
                consistent,
                Warning.unspecified(warnings));
    }

    /** The messages of {@link #warningDetails}. */
    public List<String> warnings() {
        return Warning.messages(warningDetails);
    }

    public enum Kind {
        MISSING,
        STALE,
        DELETED
    }

    public record Difference(Kind kind, String key) {}
}
