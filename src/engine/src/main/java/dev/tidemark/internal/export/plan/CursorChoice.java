package dev.tidemark.internal.export.plan;

import com.google.common.primitives.Longs;
import dev.tidemark.api.CommonCode;
import dev.tidemark.api.Remedy;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.document.Cursor;
import dev.tidemark.internal.document.CursorKind;
import dev.tidemark.internal.document.Document;
import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.document.Times;
import dev.tidemark.internal.document.Value;
import dev.tidemark.internal.settings.CursorSettings;
import dev.tidemark.internal.spi.source.Scan;
import dev.tidemark.internal.spi.source.Source;
import dev.tidemark.internal.spi.source.Survey;
import dev.tidemark.internal.support.Words;
import dev.tidemark.internal.table.Baseline;
import dev.tidemark.internal.table.state.Fingerprint;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;

/** Settles how an export's cursor is stored, and reads the settings that depend on that. */
public final class CursorChoice {
    private static final int DOCUMENTS_FOR_A_HINT = 20;

    private CursorChoice() {}

    /** Empty when the source has no document to tell the kind by. */
    static Optional<Cursor> find(Source source, CursorSettings settings, Baseline baseline) {
        Fingerprint filledBy = baseline.filledBy();
        CursorKind stated = settings.kind() != null || filledBy == null ? settings.kind() : filledBy.cursorKind();
        Optional<CursorKind> kind = source.cursorKind(settings.field(), stated);
        if (kind.isEmpty()) {
            Survey all = source.survey(Scan.full(null), DOCUMENTS_FOR_A_HINT, baseline.now());
            if (all.documents() > 0) {
                throw unusable(settings.field(), all.sample());
            }
        }
        return kind.map(found -> new Cursor(settings.field(), found));
    }

    static TidemarkException unusable(FieldPath field, List<Document> sample) {
        Set<String> candidates = new TreeSet<>();
        sample.forEach(document -> collect(FieldPath.ROOT, document.fields(), candidates));
        boolean present = sample.stream()
                .anyMatch(document -> !field.find(document.fields()).isEmpty());
        return PlanCode.CURSOR_UNUSABLE.needsFix(
                present
                        ? "The cursor " + field + " holds no time or whole number of the kind that was expected."
                        : "No document has the cursor field " + field + ".",
                Words.nearest(field.toString(), candidates)
                        .map(near -> near.equals(field.toString())
                                ? "Correct or remove cursor.kind."
                                : "Did you mean " + near
                                        + "? Or leave out cursor, to compare the whole source in every run.")
                        .orElse(
                                "Choose a field that every write sets, or leave out cursor, to compare the whole source in every run."));
    }

    /** In positions. */
    static long lookback(CursorSettings settings, Cursor cursor) {
        CursorSettings.Lookback lookback = settings.lookback();
        boolean time = cursor.kind().isTime();
        if (lookback instanceof CursorSettings.Lookback.Time given) {
            if (!time && !given.duration().isZero()) {
                throw CommonCode.INVALID_SETTING.needsFix(
                        "cursor.lookback is a duration, but " + cursor.field() + " is a sequence.",
                        "Write a number of steps, or set cursor.kind if the numbers are times.");
            }
            return TimeUnit.MICROSECONDS.convert(given.duration());
        } else if (lookback instanceof CursorSettings.Lookback.Steps given) {
            if (time && given.count() != 0) {
                throw CommonCode.INVALID_SETTING.needsFix(
                        "cursor.lookback is " + given.count() + " with no unit, and " + cursor.field() + " is a time.",
                        "Write a duration such as " + given.count() + "s or " + given.count() + "m.");
            }
            return given.count();
        }
        return time ? TimeUnit.MICROSECONDS.convert(CursorSettings.DEFAULT_LOOKBACK) : 0;
    }

    public static long start(String text, Cursor cursor) {
        try {
            return position(Remedy.SINCE, text, cursor);
        } catch (TidemarkException e) {
            throw CommonCode.INVALID_SETTING.needsFix(
                    "The start " + text + " is no value of the cursor " + cursor.field() + ".", e.remedy(), e);
        }
    }

    /** @param option {@link Remedy#SINCE} or {@link Remedy#UNTIL} */
    static long position(Remedy option, String text, Cursor cursor) {
        boolean time = cursor.kind().isTime();
        Optional<Long> position = time
                ? Times.parse(text.strip()).filter(Times::isStorable).map(Times::micros)
                : Optional.ofNullable(Longs.tryParse(text.strip()));
        return position.orElseThrow(() -> CommonCode.INVALID_OPTION
                .needsFix(
                        (option.equals(Remedy.SINCE) ? "The start " : "The end ") + text + " is no value of the cursor "
                                + cursor.field() + ".",
                        time
                                ? "Write a date or time such as 2026-03-01 or 2026-03-01T12:00:00Z."
                                : "Write a whole number.")
                .offering(option));
    }

    private static void collect(FieldPath parent, Value.Struct object, Set<String> candidates) {
        object.fields().forEach((name, value) -> {
            if (value instanceof Value.Struct inner && parent.segments().isEmpty()) {
                collect(parent.child(name), inner, candidates);
            } else if (CursorKind.detect(List.of(value)).isPresent()) {
                candidates.add(parent.child(name).toString());
            }
        });
    }
}
