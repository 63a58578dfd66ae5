package dev.tidemark.internal.connector.elasticsearch;

import static dev.tidemark.internal.connector.elasticsearch.Sandbox.NOW;
import static dev.tidemark.internal.connector.elasticsearch.Sandbox.at;
import static dev.tidemark.internal.connector.elasticsearch.Sandbox.documents;
import static dev.tidemark.internal.connector.elasticsearch.Sandbox.field;
import static dev.tidemark.internal.connector.elasticsearch.Sandbox.json;
import static dev.tidemark.internal.connector.elasticsearch.Sandbox.value;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.api.Warning;
import dev.tidemark.internal.connector.elasticsearch.mapping.Mapping;
import dev.tidemark.internal.connector.elasticsearch.mapping.Mappings;
import dev.tidemark.internal.connector.elasticsearch.reading.Fetch;
import dev.tidemark.internal.connector.elasticsearch.reading.Indices;
import dev.tidemark.internal.connector.elasticsearch.reading.Page;
import dev.tidemark.internal.document.ColumnType;
import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.document.Value;
import dev.tidemark.internal.spi.source.Catalog;
import dev.tidemark.internal.spi.source.Scan;
import dev.tidemark.internal.support.Json;
import dev.tidemark.testkit.FaultProxy;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the test server lacks or only some versions have, from replies in the shapes that Elastic documents. */
class DocumentedShapesTest {
    private static final String SHARDS = "'_shards':{'total':1,'successful':1,'failed':0}";

    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    private final FaultProxy proxy = sandbox.proxy();

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            unsigned_long           | NUMERIC | '18446744073709551615'                | 18446744073709551615
            scaled_float            | FLOAT64 | '19.99'                               | 19.99
            half_float              | FLOAT64 | 0.1                                   |
            rank_feature            | FLOAT64 | 8.5                                   |
            dense_vector            | FLOAT64 | [0.5,-1.25]                           |
            wildcard                | STRING  | 42                                    | '42'
            match_only_text         | STRING  | 'a b'                                 |
            search_as_you_type      | STRING  | 'a b'                                 |
            token_count             | STRING  | 'two words'                           |
            version                 | STRING  | 1.10                                  | '1.10'
            geo_shape               | JSON    | {'type':'point','coordinates':[1,2]}  |
            shape                   | JSON    | 'POINT (500 900)'                     |
            point                   | JSON    | {'x':500,'y':900}                     |
            join                    | JSON    | {'name':'answer','parent':'1'}        |
            percolator              | JSON    | {'term':{'a.b':1}}                    |
            completion              | JSON    | {'input':['a'],'weight':3}            |
            histogram               | JSON    | {'values':[0.1],'counts':[3]}         |
            aggregate_metric_double | JSON    | {'min':1.5,'max':2.5}                 |
            sparse_vector           | JSON    | {'a.b':0.5}                           |
            rank_features           | JSON    | {'sports':2}                          |
            date_range              | JSON    | {'gte':'2025-03-01'}                  |
            constant_keyword        |         | 'logs'                                |
            semantic_text           |         | 'a b'                                 |
            """)
    void readsType(String type, ColumnType column, String written, String converted) throws IOException {
        Mapping mapping = mapping("{'properties':{'f':{'type':'" + type + "'}}}");

        assertThat(new Mappings(new TreeMap<>(Map.of("i", mapping)), List.of(), List.of())
                        .declaredTypes()
                        .get(FieldPath.of("f")))
                .isEqualTo(column);
        assertThat(read(mapping, "{'f':" + written + "}").get("f"))
                .isEqualTo(value(requireNonNullElse(converted, written)));
    }

    @Test
    void aGeoJsonPointIsAPointAndOneWithAHeightStaysWhole() throws IOException {
        Mapping mapping = mapping("{'properties':{'a':{'type':'geo_point'},'b':{'type':'geo_point'}}}");

        assertThat(read(mapping, "{'a':{'type':'Point','coordinates':[120,10]},'b':[120,10,35]}"))
                .containsExactly(entry("a", new Value.Point(10, 120)), entry("b", value("[120,10,35]")));
    }

    @Test
    void withoutSubobjectsANameAndItsExtensionBothHoldValues() throws IOException {
        Mapping mapping =
                mapping("{'subobjects':false,'properties':{'time':{'type':'long'},'time.max':{'type':'long'}}}");

        assertThat(read(mapping, "{'time':'1','time.max':'9'}"))
                .containsExactly(entry("time", value("1")), entry("time.max", value("9")));
    }

    @Test
    void warnsOfSyntheticSourceAndFrozenIndices() {
        proxy.on("flat_settings").answer(200, json("""
                {'logs':{'mappings':{},'settings':{'index.mode':'logsdb'}},
                 'kept':{'mappings':{},'settings':{'index.mode':'logsdb','index.mapping.source.mode':'STORED'}},
                 'old':{'mappings':{'_source':{'mode':'synthetic'}},'settings':{'index.frozen':'true'}}}"""));
        sandbox.index("");

        assertThat(sandbox.source(proxy).survey(Scan.full(null), 1, NOW).warnings())
                .map(Warning::message)
                .satisfiesExactly(
                        text -> assertThat(text).contains("of logs, old is synthetic"),
                        text -> assertThat(text).contains("froze: old."));
    }

    @Test
    void warnsThatAColumnarIndexDropsUnmappedFields() {
        proxy.on("flat_settings").answer(200, json("""
                {'open':{'mappings':{},'settings':{'index.mode':'columnar'}},
                 'plain':{'mappings':{'dynamic':'false'},'settings':{}},
                 'shut':{'mappings':{'properties':{'a':{'dynamic':'false'}}},'settings':{'index.mode':'logsdb_columnar'}}}"""));
        sandbox.index("");

        assertThat(sandbox.source(proxy).survey(Scan.full(null), 1, NOW).warnings())
                .map(Warning::message)
                .satisfiesExactly(
                        text -> assertThat(text).contains("of open, shut is synthetic"),
                        text -> assertThat(text).contains("of shut is columnar"));
    }

    @Test
    void theEmbeddingsOfSemanticTextAreNoPartOfTheDocument() throws IOException {
        Mapping mapping = mapping("{'properties':{'f':{'type':'semantic_text'},'v':{'type':'dense_vector'}}}");

        assertThat(read(mapping, "{'f':'a','v':[0.5],'_inference_fields':{'f':{'inference':{'chunks':{}}}}}"))
                .containsOnlyKeys("f", "v");
    }

    @Test
    void listsDataStreams() {
        proxy.on("/_resolve").answer(200, json("""
                {'indices':[],'aliases':[],'data_streams':[
                  {'name':'logs-web','backing_indices':['.ds-logs-web-000001'],'timestamp_field':'@timestamp'}]}"""));
        proxy.on("/_msearch").answer(200, json("{'responses':[{" + SHARDS + ",'hits':{'total':{'value':7}}}]}"));

        assertThat(sandbox.catalog(at(proxy.endpoint())).list())
                .containsExactly(new Catalog.Entry("logs-web", "data stream", 7L));
    }

    /** Version 9 leaves vectors out unless it is asked for them, and version 7 refuses to be asked. */
    @Test
    void asksForVectorsWhereTheServerKnowsHow() {
        sandbox.index("", "{'v':[0.5,1.5]}");
        proxy.on("flat_settings").always().rewrite(mapping -> mapping.replace("\"float\"", "\"dense_vector\""));

        assertThat(field("v", documents(sandbox.source(proxy)))).containsExactly(value("[0.5,1.5]"));
        assertThat(proxy.requests()).anyMatch(request -> request.body().contains(json("'exclude_vectors':false")));
    }

    private static Mapping mapping(String definition) {
        return Mapping.parse(Json.read(json(definition), JsonNode.class));
    }

    private static Map<String, Value> read(Mapping mapping, String source) throws IOException {
        String reply =
                json("{" + SHARDS + ",'hits':{'hits':[{'_index':'i','_id':'1','_source':" + source + ",'sort':[0]}]}}");
        try (Page page = new Page(
                new ByteArrayInputStream(reply.getBytes(UTF_8)),
                Fetch.documents(
                        new Indices(null, "i"),
                        new Mappings(new TreeMap<>(Map.of("i", mapping)), List.of(), List.of())))) {
            page.head();
            return page.next().fields().tree().fields();
        }
    }
}
