package dev.tidemark.api;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a run would do now.
 *
 * @param resumes whether the run would finish staged work, which this preview then describes
 * @param windowStart the least cursor value that is read; null for a full scan
 * @param bytes estimated size of the staged rows before compression
 * @param untracked documents that later runs cannot see, because they have no usable cursor value
 * @param columns the table's data columns after the run, each record followed by its fields
 * @param timeline all of the source's documents by cursor value, those before the window too
 * @param samples some of the documents that the run reads, or of those that the table has if nothing is new
 * @param sampled how many documents, from all over the source, the columns' fill rates are of
 * @param previewReads document reads that the source billed for this preview
 * @param followDollarsPerDay what following would cost at the recent rate of changes; null if it cannot be followed
 * @param unload null unless this is an unload, whose documents are rows and whose batches are read streams
 * @param checking null where checking the table against the source is not billed
 */
public record Preview(
        String export,
        boolean fullScan,
        boolean resumes,
        @Nullable Watermark watermark,
        @Nullable Watermark windowStart,
        @Nullable Watermark nextWatermark,
        long documents,
        long bytes,
        long untracked,
        List<Batch> batches,
        List<Column> columns,
        List<Bucket> timeline,
        List<Sample> samples,
        int sampled,
        Cost cost,
        long previewReads,
        @Nullable Double followDollarsPerDay,
        @Nullable Unload unload,
        @Nullable Checking checking,
        List<Warning> warningDetails) {

    public Preview(
            String export,
            boolean fullScan,
            boolean resumes,
            @Nullable Watermark watermark,
            @Nullable Watermark windowStart,
            @Nullable Watermark nextWatermark,
            long documents,
            long bytes,
            long untracked,
            List<Batch> batches,
            List<Column> columns,
            List<Bucket> timeline,
            List<Sample> samples,
            Cost cost,
            long previewReads,
            @Nullable Double followDollarsPerDay,
            @Nullable Unload unload,
            List<String> warnings) {
        this(
                export,
                fullScan,
                resumes,
                watermark,
                windowStart,
                nextWatermark,
                documents,
                bytes,
                untracked,
                batches,
                columns,
                timeline,
                samples,
                samples.size(),
                cost,
                previewReads,
                followDollarsPerDay,
                unload,
                null,
                Warning.unspecified(warnings));
    }

    public Preview(
            String export,
            boolean fullScan,
            boolean resumes,
            @Nullable Watermark watermark,
            @Nullable Watermark windowStart,
            @Nullable Watermark nextWatermark,
            long documents,
            long bytes,
            long untracked,
            List<Batch> batches,
            List<Column> columns,
            List<Bucket> timeline,
            List<Sample> samples,
            Cost cost,
            long previewReads,
            @Nullable Double followDollarsPerDay,
            @Nullable Unload unload,
            @Nullable Checking checking,
            List<Warning> warningDetails) {
        this(
                export,
                fullScan,
                resumes,
                watermark,
                windowStart,
                nextWatermark,
                documents,
                bytes,
                untracked,
                batches,
                columns,
                timeline,
                samples,
                samples.size(),
                cost,
                previewReads,
                followDollarsPerDay,
                unload,
                checking,
                warningDetails);
    }

    public Preview withFollowDollarsPerDay(double dollars) {
        return new Preview(
                export,
                fullScan,
                resumes,
                watermark,
                windowStart,
                nextWatermark,
                documents,
                bytes,
                untracked,
                batches,
                columns,
                timeline,
                samples,
                sampled,
                cost,
                previewReads,
                dollars,
                unload,
                checking,
                warningDetails);
    }

    /** What following would cost in 30 days; null if the export cannot be followed. */
    public @Nullable Double followDollarsPerMonth() {
        return followDollarsPerDay == null ? null : 30 * followDollarsPerDay;
    }

    /** Whether there are new columns. Their types are from a sample here, and the run chooses them by all documents. */
    public boolean typesFromSample() {
        return unload == null && columns.stream().anyMatch(column -> column.change() == Change.ADDED);
    }

    /** The messages of {@link #warningDetails}. */
    public List<String> warnings() {
        return Warning.messages(warningDetails);
    }

    /**
     * What the source bills for checking the table against it. It comes on top of {@link Preview#cost}.
     *
     * @param countReads reads that this run spends on counting
     * @param auditReads reads that this run spends on the audit
     * @param dollars for both, in this run
     * @param dollarsPerMonth for both, over a month of the schedule; null if the export has no schedule
     */
    public record Checking(
            long countReads,
            long auditReads,
            double dollars,
            @Nullable Double dollarsPerMonth) {}

    /**
     * The dry run of an unload.
     *
     * @param tableBytes the whole size of the tables that are read; null when that is unknown
     * @param egressDollars the part of the cost that is for leaving Google's network
     * @param target where the files go
     */
    public record Unload(
            long bytesScanned, @Nullable Long tableBytes, int streams, double egressDollars, String target) {}

    /**
     * @param number counts from 1
     * @param from inclusive; null when the batch has no lower cursor bound
     * @param until exclusive; null when it has no upper one
     */
    public record Batch(
            int number,
            String description,
            long documents,
            long bytes,
            @Nullable Watermark from,
            @Nullable Watermark until) {}

    /**
     * @param source the field's path in the documents, as an export file spells it
     * @param name the column's path in the table, such as {@code customer.city}
     * @param mode {@code NULLABLE}, {@code REPEATED} or {@code REQUIRED}
     * @param filled the share of sampled documents that have a value, from 0 to 1
     * @param misfits sampled values that would go to {@code _extra}
     */
    public record Column(
            String source,
            String name,
            String type,
            String mode,
            Change change,
            double filled,
            List<String> examples,
            long misfits) {}

    public enum Change {
        NONE,
        ADDED,
        WIDENED
    }

    public record Bucket(Watermark from, Watermark until, long documents) {}

    /** A document, with field rules applied, and the row that it becomes. Both are JSON objects. */
    public record Sample(String key, String document, String row) {}
}
