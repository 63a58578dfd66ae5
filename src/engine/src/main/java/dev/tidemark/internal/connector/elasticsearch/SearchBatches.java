package dev.tidemark.internal.connector.elasticsearch;

import dev.tidemark.internal.document.Cursor;
import dev.tidemark.internal.document.CursorKind;
import dev.tidemark.internal.document.JsonValues;
import dev.tidemark.internal.spi.source.Batch;
import dev.tidemark.internal.spi.source.Quantiles;
import dev.tidemark.internal.spi.source.Scan;
import dev.tidemark.internal.spi.source.Source;
import dev.tidemark.internal.spi.source.Survey;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Cuts one scan into batches: ranges of the cursor, and slices where a range is too large or there is none. */
final class SearchBatches {
    private static final int HIT_ENVELOPE_BYTES = 100;

    private final Indices indices;
    private final Scan scan;
    private final Survey survey;
    private final double share;
    private final Slices slicer;
    private final List<Batch> batches = new ArrayList<>();

    private SearchBatches(Indices indices, Scan scan, Survey survey, int count) {
        this.indices = indices;
        this.scan = scan;
        this.survey = survey;
        this.share = Math.max(1, (double) survey.documents() / Math.max(1, count));
        long largest = survey.sample().stream()
                .mapToLong(document -> JsonValues.json(document.fields()).length() + HIT_ENVELOPE_BYTES)
                .max()
                .orElse(0);
        this.slicer = new Slices(indices, largest);
    }

    /** @param field null if the scan has no cursor */
    static List<Batch> cut(Indices indices, Scan scan, @Nullable CursorField field, Survey survey, int count) {
        SearchBatches cut = new SearchBatches(indices, scan, survey, count);
        // Text is not in the order of its positions, so it has no ranges to offer.
        boolean ranged = field != null
                && field.cursor().kind() != CursorKind.ISO
                && field.misread().isEmpty()
                && cut.shares(survey.documents()) > 1
                && cut.addRanges(field);
        if (!ranged) {
            String description = scan.from() == null ? "all documents" : "all of the window";
            cut.add(description, selection(scan, field), survey.documents(), scan.from(), null);
        }
        return List.copyOf(cut.batches);
    }

    static SearchQuery selection(Scan scan, @Nullable CursorField field) {
        return field == null || scan.from() == null ? SearchQuery.ALL : field.window(scan.from());
    }

    private boolean addRanges(CursorField field) {
        SearchCursors cursors = new SearchCursors(indices);
        OptionalLong least = cursors.least(field, selection(scan, field));
        OptionalLong greatest = cursors.greatest(field, Long.MAX_VALUE);
        if (least.isEmpty() || greatest.isEmpty()) {
            return false;
        }
        Scale scale = field.scale();
        long first = scale.tick(least.getAsLong());
        long end = Math.min(scale.tick(greatest.getAsLong()), scale.greatest() - 1) + 1;
        long tracked = survey.documents() - survey.untracked();
        if (first >= end || tracked <= 0) {
            return false;
        }
        List<Source.Bucket> ranges = Quantiles.cut(
                first, end, tracked, shares(tracked), (from, until) -> indices.count(field.between(from, until)));
        for (Source.Bucket range : ranges) {
            Long from = range.from() == first ? null : range.from();
            Long until = range.until() == end ? null : range.until();
            SearchQuery query = field.between(from, until);
            Long start = from == null ? scan.from() : Long.valueOf(scale.position(from));
            Long stop = until == null ? null : scale.position(until);
            add(
                    describe(field.cursor(), start, stop),
                    from == null ? query.and(selection(scan, field)) : query,
                    range.documents(),
                    start,
                    stop);
        }
        if (scan.from() == null) {
            add(
                    "no " + field.cursor().field(),
                    SearchQuery.ALL.andNot(field.tracked()),
                    survey.untracked(),
                    null,
                    null);
        }
        return true;
    }

    private void add(String description, SearchQuery query, long documents, @Nullable Long from, @Nullable Long until) {
        List<Slices.Slice> slices = slicer.cut(query, documents, shares(documents));
        String group = scan.provesAbsence() ? "all" : slices.size() > 1 ? "range-" + batches.size() : null;
        for (int i = 0; i < slices.size(); i++) {
            batches.add(new Batch(
                    slices.size() == 1 ? description : description + ", slice " + (i + 1) + " of " + slices.size(),
                    slices.get(i).documents(),
                    from,
                    until,
                    group,
                    slices.get(i).part().stored()));
        }
    }

    private int shares(long documents) {
        return (int) Math.max(1, Math.round(documents / share));
    }

    private static String describe(Cursor cursor, @Nullable Long from, @Nullable Long until) {
        if (from == null && until == null) {
            return "any " + cursor.field();
        }
        return cursor.field()
                + (from == null ? "" : " from " + cursor.watermark(from))
                + (until == null ? "" : " before " + cursor.watermark(until));
    }
}
