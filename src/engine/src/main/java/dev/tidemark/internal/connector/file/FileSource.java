package dev.tidemark.internal.connector.file;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.tidemark.api.CheckReport.Finding;
import dev.tidemark.api.CommonCode;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.document.Cursor;
import dev.tidemark.internal.document.CursorKind;
import dev.tidemark.internal.document.Document;
import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.document.Value;
import dev.tidemark.internal.settings.Export;
import dev.tidemark.internal.spi.source.Batch;
import dev.tidemark.internal.spi.source.Ruler;
import dev.tidemark.internal.spi.source.Scan;
import dev.tidemark.internal.spi.source.Snapshot;
import dev.tidemark.internal.spi.source.SnapshotLostException;
import dev.tidemark.internal.spi.source.Source;
import dev.tidemark.internal.spi.source.Survey;
import dev.tidemark.internal.spi.source.Tracker;
import dev.tidemark.internal.support.Words;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Files of JSON Lines or JSON arrays. Batches follow each other in the order of names and lines, and deliver their lines in order. Files
 * have no index, so each question about them is a pass over them.
 */
public final class FileSource implements Source {
    private static final int VALUES_TO_DETECT = 1_000;

    private record Surveyed(Scan scan, Marks marks) {}

    private final String pattern;
    private final Glob glob;
    private final DumpLines dumps;
    private final FileReader reader = new FileReader();
    private volatile @Nullable Surveyed lastSurvey;

    public FileSource(FileSettings settings) {
        this(settings, DumpLines.AS_WRITTEN);
    }

    public FileSource(FileSettings settings, Export export) {
        this(settings, DumpLines.of(export));
    }

    private FileSource(FileSettings settings, DumpLines dumps) {
        this.dumps = dumps;
        pattern = settings.pattern();
        glob = new Glob(settings.folder(), pattern);
    }

    @Override
    public Traits traits() {
        return new Traits(!dumps.keyed(), false, false);
    }

    @Override
    public Optional<CursorKind> cursorKind(FieldPath field, @Nullable CursorKind stated) {
        if (stated != null) {
            return Optional.of(stated);
        }
        List<Value> values = new ArrayList<>();
        pass(line -> {
            Value value = field.find(line.fields());
            if (CursorKind.detect(List.of(value)).isPresent()) {
                values.add(value);
            }
            return values.size() < VALUES_TO_DETECT;
        });
        return CursorKind.detect(values);
    }

    @Override
    public OptionalLong greatest(Cursor cursor, long atMost) {
        LongSummaryStatistics seen = new LongSummaryStatistics();
        positions(cursor, atMost, seen);
        return seen.getCount() == 0 ? OptionalLong.empty() : OptionalLong.of(seen.getMax());
    }

    @Override
    public Tracker tracker() {
        return new FileTracker(glob, dumps);
    }

    @Override
    public Survey survey(Scan scan, int sampleSize, Instant now) {
        if (FileTracker.isIdle(scan)) {
            return new Survey(
                    0,
                    0,
                    List.of(),
                    glob.list().isEmpty() ? List.of(CommonCode.NOT_FOUND.warning(nothingMatches())) : List.of());
        }
        Cursor cursor = scan.cursor();
        Marks marks = new Marks();
        FileSample sample = new FileSample(sampleSize);
        AtomicLong untracked = new AtomicLong();
        List<SourceFile> files = glob.list();
        reader.read(files, FileTracker.dumps(scan, dumps), Place.START, null, line -> {
            if (selects(scan, line)) {
                marks.note(line);
                sample.offer(line);
                if (cursor != null && scan.from() == null && cursor.positionIn(line.fields()) == null) {
                    untracked.incrementAndGet();
                }
            }
            return true;
        });
        lastSurvey = new Surveyed(scan, marks);
        return new Survey(
                marks.documents(),
                untracked.get(),
                sample.lines().stream().map(line -> line.document(now)).toList(),
                files.isEmpty() ? List.of(CommonCode.NOT_FOUND.warning(nothingMatches())) : List.of());
    }

    @Override
    public List<Batch> split(Scan scan, Survey survey, int count) {
        Surveyed surveyed = lastSurvey;
        if (FileTracker.isIdle(scan)) {
            return List.of();
        } else if (surveyed != null && surveyed.scan().equals(scan)) {
            return surveyed.marks().cut(count);
        }
        Marks marks = new Marks();
        reader.read(glob.list(), FileTracker.dumps(scan, dumps), Place.START, null, line -> {
            if (selects(scan, line)) {
                marks.note(line);
            }
            return true;
        });
        return marks.cut(count);
    }

    @Override
    public List<Bucket> timeline(Cursor cursor, long atMost, Ruler ruler) {
        LongSummaryStatistics seen = new LongSummaryStatistics();
        positions(cursor, Math.min(atMost, Long.MAX_VALUE - 1), seen);
        if (seen.getCount() == 0) {
            return List.of();
        }
        List<Long> edges = ruler.edges(seen.getMin(), seen.getMax());
        long[] counts = new long[edges.size() - 1];
        positions(cursor, seen.getMax(), position -> {
            int found = Collections.binarySearch(edges, position);
            counts[Math.max(0, found >= 0 ? found : -found - 2)]++;
        });
        return IntStream.range(0, counts.length)
                .mapToObj(i -> new Bucket(edges.get(i), edges.get(i + 1), counts[i]))
                .toList();
    }

    @Override
    public Snapshot open(@Nullable Snapshot earlier, Instant now) {
        String id = fingerprint(glob.list());
        return earlier != null && earlier.id().equals(id) ? earlier : new Snapshot(id, now);
    }

    @Override
    public void read(Scan scan, Batch batch, Snapshot snapshot, Consumer<Document> sink) {
        Place from = requireNonNullElse(Place.read(batch.part(), "from"), Place.START);
        List<SourceFile> files = unchangedFiles(snapshot);
        try {
            reader.read(files, FileTracker.dumps(scan, dumps), from, Place.read(batch.part(), "until"), line -> {
                if (selects(scan, line)) {
                    sink.accept(line.document(snapshot.openedAt()));
                }
                return true;
            });
        } catch (TidemarkException e) {
            // A file that is being rewritten can show half a line.
            if (e.kind() == TidemarkException.Kind.NEEDS_FIX) {
                unchangedFiles(snapshot);
            }
            throw e;
        }
        unchangedFiles(snapshot);
    }

    @Override
    public List<Finding> check(@Nullable FieldPath cursorField) {
        List<Finding> findings = new ArrayList<>();
        try {
            List<SourceFile> files = glob.list();
            if (files.isEmpty()) {
                return List.of(
                        Finding.warning(FileCode.NO_FILE_MATCHES, "Files", nothingMatches(), "Check source.path."));
            }
            files.forEach(file -> reader.read(List.of(file), dumps, Place.START, null, firstLine -> false));
            findings.add(Finding.ok("Files", Words.count(files.size(), "file") + " of JSON can be read."));
            if (cursorField != null) {
                findings.add(cursorKind(cursorField, null)
                        .map(kind -> Finding.ok("Cursor", cursorField + " is stored as " + kind.spelling() + "."))
                        .orElseGet(() -> Finding.warning(
                                CommonCode.INVALID_SETTING,
                                "Cursor",
                                "No line has a time or a sequence number in " + cursorField + ".",
                                "Check cursor.field.")));
            }
        } catch (TidemarkException e) {
            if (e.kind() == TidemarkException.Kind.STOPPED) {
                throw e;
            }
            findings.add(Finding.failed("Files", e));
        }
        return findings;
    }

    @Override
    public void close() {}

    private String nothingMatches() {
        return "No file matches " + pattern + ".";
    }

    private void pass(Predicate<FileReader.Line> visitor) {
        reader.read(glob.list(), dumps, Place.START, null, visitor);
    }

    private void positions(Cursor cursor, long atMost, LongConsumer consumer) {
        pass(line -> {
            Long position = cursor.positionIn(line.fields());
            if (position != null && position <= atMost) {
                consumer.accept(position);
            }
            return true;
        });
    }

    private List<SourceFile> unchangedFiles(Snapshot snapshot) {
        List<SourceFile> files = glob.list();
        if (!fingerprint(files).equals(snapshot.id())) {
            throw new SnapshotLostException("The files " + pattern + " changed while they were being read.");
        }
        return files;
    }

    private static boolean selects(Scan scan, FileReader.Line line) {
        if (scan.cursor() == null || (scan.from() == null && scan.until() == null)) {
            return true;
        }
        Long position = scan.cursor().positionIn(line.fields());
        return position != null && scan.holds(position);
    }

    private static String fingerprint(List<SourceFile> files) {
        return Words.digest(
                files.stream()
                        .map(file -> file.name() + "/" + file.size() + "/" + file.modified())
                        .collect(joining("\n")),
                32);
    }
}
