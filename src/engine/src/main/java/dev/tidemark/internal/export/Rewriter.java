package dev.tidemark.internal.export;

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
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;

/**
 * Takes masked rows through the export's transform and into its layout, and keeps their order. Key, version and cursor are
 * settled before, so a verification needs no function. Each thread needs its own.
 */
final class Rewriter {
    /** Cloud Functions take requests of 10 MB, and a character can take three bytes. */
    private static final int CHARACTERS_PER_REQUEST = 3_000_000;

    private record Waiting(Row row, Changelog.Operation operation, Value.Struct entry) {}

    private final Session session;
    private final Export export;
    private final RowMaker maker;
    private final ChangelogMaker changelog;
    private final Consumer<Row> sink;
    private final List<Waiting> waiting = new ArrayList<>();
    private long characters;

    Rewriter(Session session, RowMaker maker, Consumer<Row> sink) {
        this.maker = maker;
        this.session = session;
        this.export = session.export();
        this.changelog = new ChangelogMaker(export);
        this.sink = sink;
    }

    void add(Document document, Row row, Changelog.Operation operation) {
        Transform transform = export.transform();
        if (transform == null) {
            pass(row, operation);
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
    void finish() {
        List<Value.Struct> entries = waiting.stream()
                .filter(next -> next.operation != Changelog.Operation.DELETE)
                .map(Waiting::entry)
                .toList();
        Iterator<Value.Struct> answers = (entries.isEmpty()
                        ? entries
                        : requireNonNull(session.function()).apply(entries, session.events()::warn))
                .iterator();
        for (Waiting next : waiting) {
            Row row = next.row;
            if (next.operation != Changelog.Operation.DELETE) {
                row = changelog.withData(row, (Value.Struct) FirebaseJson.read(answers.next(), changelog.data(row)));
            }
            pass(row, next.operation);
        }
        waiting.clear();
        characters = 0;
    }

    private void pass(Row row, Changelog.Operation operation) {
        if (export.firebase() != null) {
            sink.accept(row.with(changelog.entry(row.key(), row, operation)));
        } else {
            sink.accept(operation == Changelog.Operation.DELETE ? row.withoutFields() : row);
        }
    }
}
