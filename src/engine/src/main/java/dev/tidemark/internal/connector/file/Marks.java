package dev.tidemark.internal.connector.file;

import dev.tidemark.internal.spi.source.Batch;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A bounded number of evenly spaced places where a scan can be cut, noted while its documents go by. */
final class Marks {
    private static final int MOST = 16_384;

    /** Byte ranges fit together only if all were read from the same content. */
    private static final String GROUP = "files";

    private record Mark(Place place, long line, long documentsBefore) {}

    private List<Mark> marks = new ArrayList<>();
    private long spacing = 1;
    private long documents;
    private @Nullable SourceFile file;

    void note(FileReader.Line line) {
        boolean canCut = line.offset() > 0 || !line.file().equals(file);
        if (canCut
                && (marks.isEmpty() || documents - marks.get(marks.size() - 1).documentsBefore() >= spacing)) {
            marks.add(new Mark(new Place(line.file().name(), line.offset()), line.number(), documents));
        }
        if (marks.size() == MOST) {
            marks = new ArrayList<>(
                    IntStream.range(0, MOST / 2).mapToObj(i -> marks.get(2 * i)).toList());
            spacing *= 2;
        }
        file = line.file();
        documents++;
    }

    long documents() {
        return documents;
    }

    List<Batch> cut(int count) {
        List<Batch> batches = new ArrayList<>();
        double share = (double) documents / count;
        Mark start = new Mark(Place.START, 1, 0);
        long part = 0;
        for (Mark mark : marks) {
            if (mark.documentsBefore() >= (double) (part + 1) * share) {
                batches.add(batch(start, mark));
                start = mark;
                part = Math.max(part + 1, (long) (mark.documentsBefore() / share));
            }
        }
        batches.add(batch(start, null));
        return batches;
    }

    private Batch batch(Mark from, @Nullable Mark until) {
        Map<String, String> part = new HashMap<>();
        from.place().write(part, "from");
        if (until != null) {
            until.place().write(part, "until");
        }
        String description = from.place().equals(Place.START)
                ? "from the first line"
                : "from " + from.place().file() + ", line " + from.line();
        long size = (until == null ? documents : until.documentsBefore()) - from.documentsBefore();
        return new Batch(description, size, null, null, GROUP, Map.copyOf(part));
    }
}
