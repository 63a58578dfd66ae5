package dev.tidemark.cli.dice;

import dev.tidemark.api.CheckReport;
import dev.tidemark.internal.document.Cursor;
import dev.tidemark.internal.document.CursorKind;
import dev.tidemark.internal.document.Document;
import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.document.Value;
import dev.tidemark.internal.spi.source.Batch;
import dev.tidemark.internal.spi.source.Ruler;
import dev.tidemark.internal.spi.source.Scan;
import dev.tidemark.internal.spi.source.Snapshot;
import dev.tidemark.internal.spi.source.Source;
import dev.tidemark.internal.spi.source.Survey;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** One document for each side of a die. It has no cursor, so every run reads it whole. */
record DiceSource(DiceType.Settings settings) implements Source {
    @Override
    public Traits traits() {
        return new Traits(true, false, false);
    }

    @Override
    public Optional<CursorKind> cursorKind(FieldPath field, CursorKind stated) {
        return Optional.empty();
    }

    @Override
    public OptionalLong greatest(Cursor cursor, long atMost) {
        return OptionalLong.empty();
    }

    @Override
    public List<Bucket> timeline(Cursor cursor, long atMost, Ruler ruler) {
        return List.of();
    }

    @Override
    public Survey survey(Scan scan, int sampleSize, Instant now) {
        return new Survey(settings.sides(), 0, sides(now), List.of());
    }

    @Override
    public List<Batch> split(Scan scan, Survey survey, int count) {
        return List.of(new Batch("all sides", survey.documents(), null, null, null, Map.of()));
    }

    @Override
    public void read(Scan scan, Batch batch, Snapshot snapshot, Consumer<Document> sink) {
        sides(snapshot.openedAt()).forEach(sink);
    }

    @Override
    public long readsFor(Scan scan, long documents) {
        return documents;
    }

    @Override
    public List<CheckReport.Finding> check(FieldPath cursorField) {
        return List.of();
    }

    @Override
    public void close() {}

    private List<Document> sides(Instant now) {
        return IntStream.rangeClosed(1, settings.sides())
                .mapToObj(dots -> new Document(
                        "side" + dots,
                        "side" + dots,
                        null,
                        now,
                        new Value.Struct(Map.of("points", new Value.Int((long) dots * settings.worth())))))
                .toList();
    }
}
