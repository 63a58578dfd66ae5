package dev.tidemark.internal.connector.firestore.reading;

import com.google.firestore.v1.Cursor;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.connector.firestore.client.CollectionQuery;
import dev.tidemark.internal.connector.firestore.client.Database;
import dev.tidemark.internal.connector.firestore.client.Failures;
import dev.tidemark.internal.connector.firestore.client.Parallel;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A query cut into adjoining, counted ranges, by halving those that are too large. An offset would be billed a read
 * for each document that it skips; a count costs a thousandth of that. Every edge is the key of a document that the
 * server placed inside the range it divides, so a poor guess costs balance but never a document.
 */
public final class Ranges {
    /** A count that has to pass more entries than this risks the server's deadline. */
    public static final long LONGEST_COUNT = 2_000_000;

    private static final int ROUNDS = 64;

    /** Null is an open end. */
    public record Part(@Nullable Cursor start, @Nullable Cursor end, long documents) {}

    /** @param ceiling digits that all its keys are known to be below */
    private record Range(Part part, @Nullable List<Long> ceiling, boolean divisible) {}

    /** Where and how a query is counted. It learns from a count that times out to make shorter ones. */
    public static final class Counter {
        private static final long SHORTEST_COUNT = 500;

        private final Database database;
        private final String prefix;
        private final AtomicLong longest;

        public Counter(Database database, String prefix, long longestCount) {
            this.database = database;
            this.prefix = prefix;
            longest = new AtomicLong(longestCount);
        }

        public Ranges count(CollectionQuery query) {
            Part whole = new Part(null, null, capped(query));
            Ranges ranges = new Ranges(this, query, List.of(new Range(whole, null, true)));
            return ranges.refine(current -> range -> isCapped(range.part()));
        }

        private boolean isCapped(Part part) {
            return part.documents() >= longest.get();
        }

        private long capped(CollectionQuery query) {
            for (long upTo = longest.get(); upTo > SHORTEST_COUNT; upTo = longest.get()) {
                OptionalLong count = database.countInTime(query, upTo);
                if (count.isPresent()) {
                    return count.getAsLong();
                }
                longest.compareAndSet(upTo, Math.max(SHORTEST_COUNT, upTo / 4));
            }
            return database.count(query, longest.get());
        }
    }

    private final Counter counter;
    private final CollectionQuery query;
    private final List<Range> ranges;

    private Ranges(Counter counter, CollectionQuery query, List<Range> ranges) {
        this.counter = counter;
        this.query = query;
        this.ranges = ranges;
    }

    CollectionQuery query() {
        return query;
    }

    public long documents() {
        return ranges.stream().mapToLong(range -> range.part().documents()).sum();
    }

    /** Divides until each edge between so many equal parts is met, give or take this fraction of a part. */
    public Ranges refinedFor(int parts, double tolerance) {
        return refine(current -> current.straddling(parts, tolerance)::contains);
    }

    /** Joins the ranges into at most so many parts of similar size. */
    public List<Part> parts(int count) {
        double share = (double) documents() / count;
        List<Part> parts = new ArrayList<>();
        long before = 0;
        long current = -1;
        for (Range range : ranges) {
            Part part = range.part();
            long number = Math.min(count - 1, (long) (((double) before + (double) part.documents() / 2) / share));
            if (number == current) {
                Part joined = parts.remove(parts.size() - 1);
                parts.add(new Part(joined.start(), part.end(), joined.documents() + part.documents()));
            } else {
                parts.add(part);
            }
            current = number;
            before += part.documents();
        }
        return parts;
    }

    private Set<Range> straddling(int parts, double tolerance) {
        double share = (double) documents() / parts;
        double slack = Math.max(0.5, share * tolerance);
        Set<Range> found = new HashSet<>();
        double before = 0;
        for (Range range : ranges) {
            double after = before + (double) range.part().documents();
            double nextEdge = (Math.floor((before + slack) / share) + 1) * share;
            if (nextEdge < after - slack) {
                found.add(range);
            }
            before = after;
        }
        return found;
    }

    private Ranges refine(Function<Ranges, Predicate<Range>> tooLarge) {
        Ranges current = this;
        for (int round = 0; round < ROUNDS; round++) {
            Predicate<Range> chosen = tooLarge.apply(current).and(Range::divisible);
            if (current.ranges.stream().noneMatch(chosen)) {
                break;
            }
            List<List<Range>> divided =
                    Parallel.map(current.ranges, range -> chosen.test(range) ? divide(range) : List.of(range));
            current = new Ranges(
                    counter, query, divided.stream().flatMap(List::stream).toList());
        }
        return current;
    }

    private List<Range> divide(Range range) {
        Part part = range.part();
        Cursor first = part.start() != null ? part.start() : firstKey(null, part.end());
        List<SplitPoints.Candidate> candidates =
                first == null ? List.of() : new SplitPoints(first, counter.prefix).candidatesBelow(range.ceiling());
        Cursor edge = null;
        int occupied = -1;
        int vacant = candidates.size();
        // The answer is mostly near the top, so the search strides down from there before it halves.
        for (int misses = 0; vacant - occupied > 1; ) {
            int tried = edge == null ? Math.max(0, vacant - (1 << Math.max(0, misses - 1))) : (occupied + vacant) / 2;
            Cursor found = firstKey(candidates.get(tried).start(), part.end());
            if (found == null) {
                vacant = tried;
                misses++;
            } else {
                edge = found;
                occupied = highestReached(candidates.subList(0, vacant), tried, found);
            }
        }
        long lower = edge == null ? 0 : count(part.start(), edge);
        if (lower == 0) {
            return List.of(new Range(part, range.ceiling(), false));
        }
        long upper = counter.isCapped(part) ? count(edge, part.end()) : Math.max(0, part.documents() - lower);
        return List.of(
                new Range(
                        new Part(part.start(), edge, lower),
                        candidates.get(occupied).digits(),
                        true),
                new Range(
                        new Part(edge, part.end(), upper),
                        vacant < candidates.size() ? candidates.get(vacant).digits() : range.ceiling(),
                        true));
    }

    private int highestReached(List<SplitPoints.Candidate> candidates, int atLeast, Cursor key) {
        List<Long> digits = new SplitPoints(key, counter.prefix).digits();
        int candidate = atLeast;
        while (candidate + 1 < candidates.size()
                && SplitPoints.ORDER.compare(candidates.get(candidate + 1).digits(), digits) <= 0) {
            candidate++;
        }
        return candidate;
    }

    private @Nullable Cursor firstKey(@Nullable Cursor start, @Nullable Cursor end) {
        try {
            return counter.database.first(query.keysOnly().between(start, end), 1).stream()
                    .findFirst()
                    .map(query::before)
                    .orElse(null);
        } catch (TidemarkException e) {
            // A made-up place can lie beyond the query's filters, which Firestore may refuse instead of finding
            // nothing.
            if (Failures.isRejection(e)) {
                return null;
            }
            throw e;
        }
    }

    private long count(@Nullable Cursor start, @Nullable Cursor end) {
        return counter.capped(query.between(start, end));
    }
}
