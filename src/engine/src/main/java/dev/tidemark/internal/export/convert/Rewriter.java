package dev.tidemark.internal.export.convert;

import static java.util.Objects.requireNonNull;

import dev.tidemark.internal.document.Document;
import dev.tidemark.internal.document.JsonValues;
import dev.tidemark.internal.document.Value;
import dev.tidemark.internal.schema.Changelog;
import dev.tidemark.internal.schema.ChangelogMaker;
import dev.tidemark.internal.schema.FirebaseJson;
import dev.tidemark.internal.schema.Row;
import dev.tidemark.internal.schema.RowMaker;
import dev.tidemark.internal.settings.Export;
import dev.tidemark.internal.settings.Transform;
import dev.tidemark.internal.support.Events;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Takes masked rows through the export's transform, and keeps their order. Key, version and cursor are
 * settled before, so a verification needs no function. Each thread needs its own.
 */
public final class Rewriter {
    /** Cloud Functions take requests of 10 MB, and a character can take three bytes. */
    private static final int CHARACTERS_PER_REQUEST = 3_000_000;

    private record Waiting(Row row, Changelog.Operation operation, Value.Struct entry) {}

    private final @Nullable TransformFunction function;
    private final Events events;
    private final Export export;
    private final RowMaker maker;
    private final ChangelogMaker changelog;
    private final BiConsumer<Row, Changelog.Operation> sink;
    private final List<Waiting> waiting = new ArrayList<>();
    private long characters;

    Rewriter(
            Export export,
            @Nullable TransformFunction function,
            RowMaker maker,
            Events events,
            BiConsumer<Row, Changelog.Operation> sink) {
        this.export = export;
        this.function = function;
        this.maker = maker;
        this.events = events;
        this.changelog = new ChangelogMaker(export);
        this.sink = sink;
    }

    public void add(Document document, Row row, Changelog.Operation operation) {
        Transform transform = export.transform();
        if (transform == null) {
            sink.accept(row, operation);
            return;
        }
        String name = maker.name(document, row);
        Value.Struct entry = changelog.entry(name, row, operation);
        int size = name.length()
                + JsonValues.text(requireNonNull(entry.fields().get(Changelog.DATA)))
                        .length();
        if (waiting.size() >= transform.documents() || characters + size > CHARACTERS_PER_REQUEST) {
            finish();
        }
        waiting.add(new Waiting(row, operation, entry));
        characters += size;
    }

    /** Passes on the rows that wait for a request. A removal has no data, and only waits its turn. */
    public void finish() {
        List<Value.Struct> entries = waiting.stream()
                .filter(next -> next.operation != Changelog.Operation.DELETE)
                .map(Waiting::entry)
                .toList();
        Iterator<Value.Struct> answers =
                (entries.isEmpty() ? entries : requireNonNull(function).apply(entries, events::warn)).iterator();
        for (Waiting next : waiting) {
            Row row = next.row;
            if (next.operation != Changelog.Operation.DELETE) {
                row = changelog.withData(row, (Value.Struct) FirebaseJson.read(answers.next(), changelog.data(row)));
            }
            sink.accept(row, next.operation);
        }
        waiting.clear();
        characters = 0;
    }
}
