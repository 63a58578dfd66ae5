package dev.tidemark.internal.schema;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.tidemark.internal.document.ColumnType;
import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.document.JsonValues;
import dev.tidemark.internal.document.Value;
import dev.tidemark.internal.settings.FieldRules;
import dev.tidemark.internal.support.Json;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Assume;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.Provide;

@PropertyDefaults(tries = 400)
class SchemaPropertiesTest {
    private static final String SEED = "20261225";

    @Provide
    Arbitrary<List<Value.Struct>> documents() {
        return Documents.documents().list().ofMinSize(1).ofMaxSize(6);
    }

    @Provide
    Arbitrary<Set<String>> names() {
        return Documents.names().set().ofMaxSize(30);
    }

    /** The schema comes from the first documents only, so that the later ones misfit. */
    @Property(seed = SEED)
    void aDocumentCanBeRebuiltFromItsColumnsAndExtra(@ForAll("documents") List<Value.Struct> documents) {
        Schema schema = grow(Schema.EMPTY, documents.subList(0, (documents.size() + 1) / 2));
        Encoder encoder = new Encoder(schema, null, false, null);
        for (Value.Struct document : documents) {
            Value.Struct line = (Value.Struct)
                    JsonValues.parse(encoder.encode(row(document)).toString(UTF_8));
            assertThat(rebuilt(schema, line)).isEqualTo(written(document));
        }
    }

    @Property(seed = SEED)
    void theSampleDecidesNothing(@ForAll("documents") List<Value.Struct> documents) {
        FirstRun sampled = new FirstRun(documents, (documents.size() + 1) / 2);
        for (int i = 0; i < documents.size(); i++) {
            assertThat(rebuilt(sampled.schema, sampled.lines.get(i))).isEqualTo(written(documents.get(i)));
        }
        // A map that the sample shows to be keyed by data is not looked into again.
        Assume.that(sampled.proposed.entries().stream()
                .allMatch(entry -> entry.field().provisional()));
        assertThat(sampled.types()).isEqualTo(new FirstRun(documents, 0).types());
    }

    @Property(seed = SEED)
    void anyNamesGiveLegalDistinctStableColumns(
            @ForAll("names") Set<String> first, @ForAll("names") Set<String> later) {
        Schema before = grow(Schema.EMPTY, List.of(object(List.copyOf(first))));
        Schema stored = Json.read(Json.write(before), Schema.class);
        Schema after = grow(stored, List.of(object(List.copyOf(later))));

        assertThat(grow(Schema.EMPTY, List.of(object(Lists.reverse(List.copyOf(first))))))
                .as("in another order")
                .isEqualTo(before);
        assertThat(after.fields())
                .containsAll(before.fields())
                .extracting(Field::source)
                .containsExactlyInAnyOrderElementsOf(Sets.union(first, later));
        assertThat(after.fields().stream().map(field -> field.name().toLowerCase(Locale.ROOT)))
                .doesNotHaveDuplicates()
                .allMatch(name -> name.matches("[a-z_][a-z0-9_]{0,299}"))
                .noneMatch(name ->
                        OwnColumns.contains(name) || name.startsWith("_partition") || name.startsWith("_table_"));
    }

    @Property(seed = SEED)
    void anyPathReadsBackFromItsSpelling(@ForAll("names") Set<String> names) {
        FieldPath path = new FieldPath(List.copyOf(names)).child("last");
        assertThat(FieldPath.parse(path.toString())).isEqualTo(path);
    }

    private static List<String> rebuilt(Schema schema, Value.Struct line) {
        Map<String, String> rebuilt = new TreeMap<>();
        fromColumns("", schema.fields(), line, rebuilt);
        if (line.fields().get(OwnColumns.EXTRA) instanceof Value.Struct extra) {
            extra.fields().forEach((place, value) -> leaves(place, value, rebuilt));
        }
        return comparable(rebuilt);
    }

    private static List<String> written(Value.Struct document) {
        Map<String, String> written = new TreeMap<>();
        leaves("", JsonValues.parse(JsonValues.json(document)), written);
        return comparable(written);
    }

    /** A repeated column takes a single value as its first item. */
    private static List<String> comparable(Map<String, String> leaves) {
        return leaves.entrySet().stream()
                .map(leaf -> leaf.getKey().replace("[0]", "") + "=" + leaf.getValue())
                .sorted()
                .toList();
    }

    private static Schema grow(Schema known, List<Value.Struct> documents) {
        TableFit fit = new TableFit(known.columns(), FieldRules.NONE, type -> type);
        return new SchemaGrowth(fit, Map::of, false, false, warning -> {})
                .extend(
                        known,
                        Shape.of(documents.stream()
                                .map(SchemaPropertiesTest::row)
                                .toList()));
    }

    private static Row row(Value.Struct document) {
        return new Row("k", "k", 1, null, Instant.EPOCH, false, 0, document);
    }

    private static Value.Struct object(List<String> names) {
        return new Value.Struct(Maps.toMap(names, name -> new Value.Int(1)));
    }

    private static void fromColumns(String parent, List<Field> fields, Value.Struct cells, Map<String, String> leaves) {
        for (Field field : fields) {
            Value cell = cells.fields().getOrDefault(field.name(), Value.NULL);
            List<Value> items = field.repeated() && cell instanceof Value.Array array ? array.items() : List.of(cell);
            for (int i = 0; i < items.size(); i++) {
                String place = child(parent, field.source()) + (field.repeated() ? "[" + i + "]" : "");
                if (field.type() == ColumnType.RECORD && items.get(i) instanceof Value.Struct record) {
                    fromColumns(place, field.fields(), record, leaves);
                } else if (field.type() == ColumnType.GEOGRAPHY && items.get(i) instanceof Value.Text wkt) {
                    List<String> parts = Splitter.onPattern("[( )]").splitToList(wkt.value());
                    leaves(
                            place,
                            JsonValues.parse("{\"longitude\":" + parts.get(1) + ",\"latitude\":" + parts.get(2) + "}"),
                            leaves);
                } else {
                    leaves(place, items.get(i), leaves);
                }
            }
        }
    }

    /** Every scalar by its place. Numbers are compared by value, since a column has one spelling for each. */
    private static void leaves(String place, Value value, Map<String, String> leaves) {
        if (value instanceof Value.Struct struct) {
            struct.fields().forEach((name, field) -> leaves(child(place, name), field, leaves));
        } else if (value instanceof Value.Array array) {
            for (int i = 0; i < array.items().size(); i++) {
                leaves(place + "[" + i + "]", array.items().get(i), leaves);
            }
        } else if (!(value instanceof Value.Null)) {
            String text = JsonValues.text(value);
            assertThat(leaves.put(
                            place,
                            text.matches("-?\\d+(\\.\\d+)?(E[+-]?\\d+)?")
                                    ? new BigDecimal(text).stripTrailingZeros().toString()
                                    : text))
                    .isNull();
        }
    }

    private static String child(String parent, String name) {
        return (parent.isEmpty() ? "" : parent + ".") + FieldPath.quote(name);
    }
}
