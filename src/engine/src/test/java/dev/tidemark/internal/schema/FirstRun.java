package dev.tidemark.internal.schema;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.internal.document.ColumnType;
import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.document.JsonValues;
import dev.tidemark.internal.document.Value;
import dev.tidemark.internal.settings.FieldRules;
import dev.tidemark.internal.support.Json;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Takes documents through the steps of a first run, with no source, store or warehouse. */
final class FirstRun {
    final Schema proposed;
    final Schema schema;
    final Findings findings;
    final List<Value.Struct> lines = new ArrayList<>();
    final boolean recoded;
    int waited;

    FirstRun(List<Value.Struct> documents, int sampled) {
        this(documents, sampled, null);
    }

    /** @param mapping null for a source that is no search index */
    FirstRun(List<Value.Struct> documents, int sampled, Map<FieldPath, ColumnType> mapping) {
        boolean index = mapping != null;
        SchemaGrowth growth = new SchemaGrowth(
                new TableFit(List.of(), FieldRules.NONE, type -> type),
                () -> index ? mapping : Map.of(),
                index,
                false,
                warning -> {});
        List<Row> rows = documents.stream()
                .map(document -> new Row("k", "k", 1, null, Instant.EPOCH, false, 0, document))
                .toList();
        proposed = stored(growth.propose(Schema.EMPTY, Shape.of(rows.subList(0, sampled))), Schema.class);

        Encoder frozen = new Encoder(proposed, null, index, growth::mayAdd);
        List<String> staged = new ArrayList<>();
        for (Row row : rows) {
            ByteArrayOutputStream line = frozen.encode(row);
            staged.add(line == null ? null : line.toString(UTF_8));
            waited += line == null ? 1 : 0;
        }
        findings = stored(frozen.findings(), Findings.class);
        schema = growth.extend(proposed, findings.unknown());
        recoded = !schema.takesRowsOf(proposed, findings.big());

        Encoder settled = new Encoder(schema, null, index, null);
        for (int i = 0; i < rows.size(); i++) {
            String line = staged.get(i);
            if (line == null || recoded) {
                line = settled.encode(line == null ? rows.get(i) : decoded(line))
                        .toString(UTF_8);
            }
            lines.add((Value.Struct) JsonValues.parse(line));
        }
        findings.merge(settled.findings());
    }

    /** By source path, such as {@code REPEATED INT64}. */
    Map<String, String> types() {
        Map<String, String> types = new TreeMap<>();
        schema.entries()
                .forEach(entry -> types.put(
                        entry.source().toString(),
                        (entry.field().repeated() ? "REPEATED " : "")
                                + entry.field().type()));
        return types;
    }

    long misfits() {
        return findings.misfits().values().stream().mapToLong(Misfit::count).sum();
    }

    private Row decoded(String line) {
        List<Row> rows = new ArrayList<>();
        try {
            new Decoder(proposed).read(new ByteArrayInputStream(line.getBytes(UTF_8)), rows::add);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return rows.get(0);
    }

    private static <T> T stored(T value, Class<T> type) {
        return Json.read(Json.write(value), type);
    }
}
