package dev.tidemark.internal.spi.source;

import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.document.ColumnType;
import dev.tidemark.internal.document.CursorKind;
import dev.tidemark.internal.document.Document;
import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.document.Value;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Picks a cursor by the names of the fields that hold times. A due date or a birthday is a time, but no cursor. */
public final class CursorAdviser {
    private static final int SAMPLE_SIZE = 100;
    private static final int DEPTH = 3;
    private static final double WELL_FILLED = 0.5;
    private static final Pattern CHANGE = Pattern.compile("updat|modif|changed|lastchange|edited|^mtime$|lastwrit");
    private static final Pattern CREATION = Pattern.compile(
            "creat|insert|ingest|^(date)?added|received|occurred|^(event|log)?(timestamp|time|ts|date|datetime)$");

    private enum Meaning {
        CHANGE,
        CREATION,
        OTHER
    }

    private record Candidate(FieldPath path, Meaning meaning, double filled) {}

    private CursorAdviser() {}

    /** Judges by a sample. The field may still need an index. */
    public static CursorSuggestion suggest(Source source) {
        return advise(sample(source), source.declaredTypes(), field -> true);
    }

    /** For an export that nobody sets up by hand: a field that the source can be asked by as it is, or none. */
    public static CursorSuggestion choose(Source source, Predicate<FieldPath> allowed) {
        CursorSuggestion best = advise(sample(source), source.declaredTypes(), allowed);
        if (best.field() == null) {
            return best;
        }
        String obstacle;
        try {
            if (source.cursorKind(FieldPath.parse(best.field()), null).isPresent()) {
                return best;
            }
            obstacle = "The source finds no document by it.";
        } catch (TidemarkException e) {
            if (e.kind() != TidemarkException.Kind.NEEDS_FIX) {
                throw e;
            }
            obstacle = e.getMessage();
        }
        return new CursorSuggestion(null, best.field() + " cannot be the cursor. " + obstacle, best.candidates());
    }

    private static List<Document> sample(Source source) {
        return source.survey(Scan.full(null), SAMPLE_SIZE, Instant.now()).sample();
    }

    static CursorSuggestion advise(
            List<Document> sample, Map<FieldPath, ColumnType> declared, Predicate<FieldPath> allowed) {
        if (sample.isEmpty() && declared.isEmpty()) {
            return CursorSuggestion.NOTHING_FOUND;
        }
        List<Candidate> candidates = candidates(sample, declared).stream()
                .filter(candidate -> allowed.test(candidate.path()))
                .toList();
        List<String> names = candidates.stream()
                .map(candidate -> candidate.path().toString())
                .toList();
        if (candidates.isEmpty() || candidates.get(0).meaning() == Meaning.OTHER) {
            return new CursorSuggestion(
                    null, "No field looks like the time of a change, so there is no cursor.", names);
        }
        Candidate best = candidates.get(0);
        String warning = null;
        if (best.meaning() == Meaning.CREATION) {
            warning = best.path() + " looks like a creation time, so it does not show later edits of a document."
                    + " If documents change, the time of their last change is a better cursor.";
        } else if (best.filled() < 1) {
            warning = "Only " + (int) (best.filled() * 100) + "% of the sampled documents have " + best.path()
                    + ". The cursor does not show changes to the others.";
        }
        return new CursorSuggestion(best.path().toString(), warning, names);
    }

    private static List<Candidate> candidates(List<Document> sample, Map<FieldPath, ColumnType> declared) {
        Map<FieldPath, List<Value>> values = new LinkedHashMap<>();
        sample.forEach(document -> collect(FieldPath.ROOT, document.fields(), values));
        declared.keySet().forEach(path -> values.putIfAbsent(path, List.of()));
        List<Candidate> candidates = new ArrayList<>();
        values.forEach((path, found) -> {
            if (isTime(declared.get(path), found) && (sample.isEmpty() || !found.isEmpty())) {
                double filled = sample.isEmpty() ? 1 : (double) found.size() / sample.size();
                candidates.add(new Candidate(path, filled < WELL_FILLED ? Meaning.OTHER : meaning(path), filled));
            }
        });
        candidates.sort(Comparator.comparing(Candidate::meaning)
                .thenComparing(candidate -> candidate.path().segments().size())
                .thenComparing(Candidate::filled, Comparator.reverseOrder())
                .thenComparing(candidate -> candidate.path().toString().length())
                .thenComparing(candidate -> candidate.path().toString()));
        return candidates;
    }

    /** A declared integer may be a time in seconds or milliseconds, which only its values show. */
    private static boolean isTime(@Nullable ColumnType declared, List<Value> values) {
        if (declared == null || declared == ColumnType.INT64) {
            return CursorKind.detect(values).filter(CursorKind::isTime).isPresent();
        }
        return declared == ColumnType.TIMESTAMP;
    }

    private static void collect(FieldPath path, Value value, Map<FieldPath, List<Value>> values) {
        if (value instanceof Value.Struct struct) {
            if (path.segments().size() < DEPTH) {
                struct.fields().forEach((name, field) -> collect(path.child(name), field, values));
            }
        } else if (!(value instanceof Value.Null || value instanceof Value.Array)) {
            values.computeIfAbsent(path, key -> new ArrayList<>()).add(value);
        }
    }

    private static Meaning meaning(FieldPath path) {
        String name = path.segments()
                .get(path.segments().size() - 1)
                .toLowerCase(Locale.ROOT)
                .replaceAll("[^a-z]", "");
        if (CHANGE.matcher(name).find()) {
            return Meaning.CHANGE;
        }
        return CREATION.matcher(name).find() ? Meaning.CREATION : Meaning.OTHER;
    }
}
