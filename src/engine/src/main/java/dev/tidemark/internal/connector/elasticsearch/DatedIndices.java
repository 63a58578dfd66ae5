package dev.tidemark.internal.connector.elasticsearch;

import static java.util.stream.Collectors.toSet;

import dev.tidemark.internal.spi.source.Catalog.Entry;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Folds indices that differ only by a date or a rollover's number into the pattern that also takes tomorrow's. */
final class DatedIndices {
    private static final Pattern DATED =
            Pattern.compile("(.+?[-_.])((?:19|20)\\d\\d(?:[-_.]?w?\\d\\d){0,3}(?:-\\d{6})?|0\\d{5})");

    private DatedIndices() {}

    /** @param entries indices and data streams */
    static List<Entry> folded(List<Entry> entries) {
        NavigableMap<String, Entry> folded = new TreeMap<>();
        Map<String, List<Entry>> series = new TreeMap<>();
        for (Entry entry : entries) {
            folded.put(entry.name(), entry);
            Matcher dated = DATED.matcher(entry.name());
            if (dated.matches() && entry.kind().equals("index")) {
                series.computeIfAbsent(dated.group(1), stem -> new ArrayList<>())
                        .add(entry);
            }
        }
        NavigableSet<String> names = new TreeSet<>(folded.keySet());
        series.forEach((stem, indices) -> start(stem, indices, names).ifPresent(start -> {
            indices.forEach(index -> folded.remove(index.name()));
            folded.put(start + "*", new Entry(start + "*", "pattern", documents(indices)));
        }));
        return List.copyOf(folded.values());
    }

    /** What the series' names start with, and no other name: beside {@code clicks-archive}, that is {@code clicks-2}. */
    private static Optional<String> start(String stem, List<Entry> indices, NavigableSet<String> names) {
        Set<String> own = indices.stream().map(Entry::name).collect(toSet());
        return Stream.of(stem, indices.get(0).name().substring(0, stem.length() + 1))
                .filter(start -> own.equals(names.subSet(start, start + Character.MAX_VALUE)))
                .findFirst();
    }

    private static @Nullable Long documents(List<Entry> indices) {
        List<Long> counts =
                indices.stream().map(Entry::documents).filter(Objects::nonNull).toList();
        return counts.size() < indices.size()
                ? null
                : counts.stream().mapToLong(Long::longValue).sum();
    }
}
