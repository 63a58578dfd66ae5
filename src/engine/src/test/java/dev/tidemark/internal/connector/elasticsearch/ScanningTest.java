package dev.tidemark.internal.connector.elasticsearch;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.internal.connector.elasticsearch.mapping.Mapping;
import dev.tidemark.internal.connector.elasticsearch.mapping.Mappings;
import dev.tidemark.internal.connector.elasticsearch.reading.Fetch;
import dev.tidemark.internal.connector.elasticsearch.reading.Hit;
import dev.tidemark.internal.connector.elasticsearch.reading.Page;
import dev.tidemark.internal.document.ColumnType;
import dev.tidemark.internal.document.ContentHash;
import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.document.Fields;
import dev.tidemark.internal.document.ScannedFields;
import dev.tidemark.internal.document.Value;
import dev.tidemark.internal.schema.Encoder;
import dev.tidemark.internal.schema.Masker;
import dev.tidemark.internal.schema.Row;
import dev.tidemark.internal.schema.Schema;
import dev.tidemark.internal.schema.SchemaGrowth;
import dev.tidemark.internal.schema.Shape;
import dev.tidemark.internal.schema.TableFit;
import dev.tidemark.internal.secret.Secret;
import dev.tidemark.internal.secret.Secrets;
import dev.tidemark.internal.settings.FieldRules;
import dev.tidemark.internal.support.Json;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Holds the scanner of replies, and all that works on its bytes, against the parser and the tree. */
class ScanningTest {
    private static final Mapping MAPPING = Mapping.parse(Json.read(WrittenDocuments.MAPPING, JsonNode.class));
    private static final List<FieldPath> PATHS = Stream.of("date", "object.long", "a.b", "a..b")
            .map(path -> FieldPath.of(path.split("\\.")))
            .toList();

    private static final Fetch FETCH = new Fetch() {
        @Override
        public Map<String, Object> options() {
            return Map.of();
        }

        @Override
        public Mapping mapping(String index) {
            return index.equals("mapped") ? MAPPING : Mapping.EMPTY;
        }

        @Override
        public Fields fields(String index, Fields source, Value found) {
            return source;
        }
    };

    @Test
    void scannedDocumentsGiveTheSameValuesVersionsRowsAndFindings() throws IOException {
        int scannedInAll = 0;
        for (int seed = 0; seed < 60; seed++) {
            Random random = new Random(seed);
            WrittenDocuments written = new WrittenDocuments(random);
            String index = seed % 4 == 0 ? "unmapped" : "mapped";
            List<String> hits = IntStream.range(0, 100)
                    .mapToObj(id -> hit(id % 40 == 39 ? "unmapped" : index, id, written.next()))
                    .toList();

            List<Hit> scanned = requireSameHits(hits);

            List<Hit> parsed =
                    read(reply("/* only the parser takes a comment */", hits).getBytes(UTF_8));
            SchemaGrowth growth = growth(FETCH.mapping(index), random);
            Schema proposed = growth.propose(Schema.EMPTY, Shape.of(rows(parsed.subList(0, 5 + random.nextInt(95)))));
            Schema decided = growth.extend(proposed, Shape.of(rows(parsed)));
            for (Supplier<Encoder> encoders : List.<Supplier<Encoder>>of(
                    () -> new Encoder(proposed, null, true, growth::mayAdd),
                    () -> new Encoder(decided, null, true, growth::mayAdd),
                    () -> new Encoder(proposed, null, true, null))) {
                assertThat(encode(scanned, encoders.get()))
                        .as("seed %d", seed)
                        .isEqualTo(encode(parsed, encoders.get()));
            }
            scannedInAll += (int) scanned.stream()
                    .filter(hit -> hit.fields() instanceof ScannedFields)
                    .count();
        }
        assertThat(scannedInAll).isGreaterThan(5_000);
    }

    @Test
    void masksLeaveTheSameOfAScannedDocument() throws IOException {
        Secrets secrets = new Secrets(Map.of("KEY", "a-key-that-only-tests-know"), name -> Optional.empty());
        int changed = 0;
        for (int seed = 0; seed < 150; seed++) {
            Random random = new Random(seed);
            WrittenDocuments written = new WrittenDocuments(random);
            List<Hit> hits = read(reply(
                            "",
                            IntStream.range(0, 20)
                                    .mapToObj(id -> hit("mapped", id, written.next()))
                                    .toList())
                    .getBytes(UTF_8));
            Supplier<List<FieldPath>> paths = () -> hits.stream()
                    .limit(random.nextInt(4))
                    .map(hit -> somePath(FieldPath.ROOT, hit.fields().tree(), random))
                    .filter(path -> !path.equals(FieldPath.ROOT))
                    .toList();
            Masker masker = new Masker(
                    new FieldRules(
                            paths.get(),
                            paths.get(),
                            paths.get(),
                            new Secret(Secret.Origin.ENV, "KEY"),
                            Map.of(),
                            Map.of(),
                            FieldRules.NewFields.ADD),
                    secrets);
            List<Hit> quick = changed(hits, masker::applyIfAny);
            List<Hit> built = changed(hits, fields -> masker.apply(fields.tree()));

            for (int i = 0; i < hits.size(); i++) {
                assertThat(facts(quick.get(i))).as("seed %d", seed).isEqualTo(facts(built.get(i)));
                changed += quick.get(i).fields() instanceof ScannedFields masked
                                && !masked.equals(hits.get(i).fields())
                        ? 1
                        : 0;
            }
            SchemaGrowth growth = growth(MAPPING, random);
            Schema schema = growth.propose(Schema.EMPTY, Shape.of(rows(built.subList(0, 10))));
            assertThat(encode(quick, new Encoder(schema, null, true, growth::mayAdd)))
                    .as("seed %d", seed)
                    .isEqualTo(encode(built, new Encoder(schema, null, true, growth::mayAdd)));
        }
        assertThat(changed).isGreaterThan(1_000);
    }

    @Test
    void theParserGoesOnWhereTheScannerCannot() throws IOException {
        String plain = "{\"text\":\"" + "x".repeat(1_000) + "\"}";
        for (String odd : List.of(
                "{\"long\": 1 /* } */}",
                "{\"json\": {\"a\": 1 // }\n}}",
                "{\"text\":\"" + "y".repeat(300_000) + "\"}",
                "{\"free\":" + "[".repeat(150) + "]".repeat(150) + "}")) {
            List<Hit> hits = requireSameHits(IntStream.range(0, 400)
                    .mapToObj(id -> hit("mapped", id, id == 350 ? odd : plain))
                    .toList());

            assertThat(hits).hasSize(400);
            assertThat(hits.get(349).fields()).isInstanceOf(ScannedFields.class);
        }
    }

    @Test
    void namesThatAreDataOutlastTheScannersMemory() throws IOException {
        requireSameHits(IntStream.range(0, 110)
                .mapToObj(id -> hit(
                        "unmapped",
                        id,
                        IntStream.range(100 * id, 100 * id + 100)
                                .mapToObj(n -> "\"u" + n + "\":" + n)
                                .collect(Collectors.joining(",", "{", "}"))))
                .toList());
    }

    @Test
    void brokenTextIsNeverCopied() throws IOException {
        // Too long a form, half a surrogate pair, and a number past the last character.
        for (String bytes : List.of(
                "\u00c0\u00af",
                "\u00e0\u0080\u00af",
                "\u00f0\u0080\u0080\u00af",
                "\u00ed\u00a0\u0080",
                "\u00f4\u0090\u0080\u0080",
                "\u00c3",
                "\u0080",
                "\t")) {
            byte[] reply = reply("", List.of(hit("mapped", 1, "{\"text\":\"a" + bytes + "\"}")))
                    .getBytes(ISO_8859_1);
            try {
                assertThat(read(reply).get(0).fields()).isInstanceOf(Value.Struct.class);
            } catch (JsonParseException refused) {
                assertThat(refused).hasMessageMatching("(?s).*(UTF-8|CTRL-CHAR).*");
            }
        }
    }

    @Test
    void aReplyThatIsCutOrDamagedFails() {
        String hit = hit("mapped", 1, "{\"text\":\"é\\n\",\"longs\":[12,true],\"json\":{\"a\":[1]}}");
        byte[] whole = reply("", List.of(hit, hit)).getBytes(UTF_8);
        for (int length = 0; length < whole.length - "}}".length(); length++) {
            byte[] cut = Arrays.copyOf(whole, length);
            assertThatThrownBy(() -> read(cut)).isInstanceOf(IOException.class);
        }
        for (String source : List.of(
                "{\"long\":01}",
                "{\"long\":1.}",
                "{\"long\":-}",
                "{\"long\":}",
                "{\"long\":1,}",
                "{\"longs\":[1,]}",
                "{\"bool\":tru}",
                "{\"long\":1 \"text\":2}",
                "{\"text\":\"\\x\"}")) {
            assertThatThrownBy(() ->
                            read(reply("", List.of(hit("mapped", 1, source))).getBytes(UTF_8)))
                    .as(source)
                    .isInstanceOf(IOException.class);
        }
    }

    @Test
    void aScannedDocumentKeepsTheVersionThatTheFirstReleaseStored() throws IOException {
        String source = """
                {"text":"Kraków","long":-7,"double":12.50,"bool":true,"date":"2025-03-04T10:00:00.120Z",\
                "objects":[{"longs":[1,2]}],"free":null}""";

        Fields fields = read(reply("", List.of(hit("mapped", 1, source))).getBytes(UTF_8))
                .get(0)
                .fields();

        assertThat(fields).isInstanceOf(ScannedFields.class);
        assertThat(ContentHash.of(fields, 5L)).isEqualTo(3114338845943508555L);
    }

    private static List<Hit> requireSameHits(List<String> hits) throws IOException {
        List<Hit> scanned = read(reply("", hits).getBytes(UTF_8));
        List<Hit> parsed = read(reply("/**/", hits).getBytes(UTF_8));
        assertThat(scanned).hasSameSizeAs(hits).hasSameSizeAs(parsed);
        for (int i = 0; i < hits.size(); i++) {
            assertThat(parsed.get(i).fields()).isInstanceOf(Value.Struct.class);
            assertThat(facts(scanned.get(i))).as("%s", hits.get(i)).isEqualTo(facts(parsed.get(i)));
        }
        return scanned;
    }

    private static FieldPath somePath(FieldPath above, Value value, Random random) {
        if (value instanceof Value.Array array && !array.items().isEmpty()) {
            return somePath(above, array.items().get(0), random);
        }
        if (!(value instanceof Value.Struct struct) || struct.fields().isEmpty()) {
            return random.nextInt(8) == 0 ? above.child("lat") : above;
        }
        // Objects are what the two ways differ in, so they are chosen more often.
        List<String> names = struct.fields().keySet().stream()
                .flatMap(name ->
                        Collections.nCopies(struct.fields().get(name) instanceof Value.Struct ? 4 : 1, name).stream())
                .toList();
        String name = names.get(random.nextInt(names.size()));
        FieldPath path = above.child(random.nextInt(10) == 0 ? "*" : name);
        return random.nextInt(4) == 0 ? path : somePath(path, struct.fields().get(name), random);
    }

    private static List<Hit> changed(List<Hit> hits, UnaryOperator<Fields> change) {
        return hits.stream()
                .map(hit -> new Hit(
                        hit.index(), hit.id(), hit.routing(), change.apply(hit.fields()), hit.sort(), hit.bytes()))
                .toList();
    }

    private static List<Object> facts(Hit hit) {
        Fields fields = hit.fields();
        return List.of(
                hit.document(Map.of(), Instant.EPOCH).key(),
                hit.sort(),
                hit.bytes(),
                ContentHash.of(fields, null),
                PATHS.stream().map(path -> path.find(fields.around(path))).toList(),
                fields.tree());
    }

    /** Some fields get a type of the user's choice, which need not be the mapping's. */
    private static SchemaGrowth growth(Mapping mapping, Random random) {
        Map<FieldPath, FieldRules.TypeOverride> types = new HashMap<>();
        List<ColumnType> choices = List.of(
                ColumnType.STRING,
                ColumnType.INT64,
                ColumnType.FLOAT64,
                ColumnType.NUMERIC,
                ColumnType.BOOL,
                ColumnType.TIMESTAMP,
                ColumnType.DATE,
                ColumnType.JSON);
        for (String name : List.of("text", "long", "double", "bool", "date", "longs")) {
            if (random.nextInt(5) == 0) {
                types.put(
                        FieldPath.of(name),
                        new FieldRules.TypeOverride(choices.get(random.nextInt(choices.size())), random.nextBoolean()));
            }
        }
        Map<FieldPath, ColumnType> declared =
                new Mappings(new TreeMap<>(Map.of("index", mapping)), List.of(), List.of()).declaredTypes();
        return new SchemaGrowth(
                new TableFit(
                        List.of(),
                        new FieldRules(
                                List.of(), List.of(), List.of(), null, Map.of(), types, FieldRules.NewFields.ADD),
                        type -> type),
                () -> declared,
                true,
                false,
                warning -> {});
    }

    private static List<Row> rows(List<Hit> hits) {
        return hits.stream()
                .map(hit -> new Row("k", hit.id(), 1, null, Instant.EPOCH, false, 0, hit.fields()))
                .toList();
    }

    private static List<Object> encode(List<Hit> hits, Encoder encoder) {
        List<Object> results = new ArrayList<>();
        for (Row row : rows(hits)) {
            ByteArrayOutputStream line = encoder.encode(row);
            results.add(line == null ? "waits" : line.toString(ISO_8859_1));
        }
        results.add(Json.write(encoder.findings()));
        return results;
    }

    private static String hit(String index, int id, String source) {
        return "{\"_index\":\"" + index + "\",\"_id\":\"" + id + (id % 7 == 0 ? "\\u00e9/" : "") + "\",\"_score\":null,"
                + (id % 5 == 0 ? "\"_routing\":\"r\",\"_ignored\":[\"date\"]," : "") + "\"_source\":" + source
                + ",\"sort\":["
                + (id % 3 == 0 ? "\"index\"," : "") + (id * 4_294_967_296_123_456L) + "]}";
    }

    private static String reply(String beforeHits, List<String> hits) {
        return "{\"took\":1,\"hits\":{\"max_score\":null,\"hits\":[" + beforeHits + String.join(",", hits) + "]}}";
    }

    private static List<Hit> read(byte[] reply) throws IOException {
        try (Page page = new Page(new ByteArrayInputStream(reply), FETCH)) {
            page.head();
            List<Hit> hits = new ArrayList<>();
            for (Hit hit = page.next(); hit != null; hit = page.next()) {
                hits.add(hit);
            }
            return hits;
        }
    }
}
