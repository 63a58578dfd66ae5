package dev.tidemark.internal.exportfile;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class QueryReaderTest extends ReaderFixture {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "{term: {site: eu}}",
                "{query: {term: {site: eu}}, size: 10, sort: [{at: desc}], aggs: {n: {max: {field: n}}}}",
                "|\n    GET clicks-*/_search\n    {\"size\": 0, \"query\": {\"term\": {\"site\": \"eu\"}}}",
                "'{\"track_total_hits\": false, \"fields\": [{\"field\": \"*\"}], \"script_fields\": {},"
                        + " \"stored_fields\": [\"*\"], \"runtime_mappings\": {}, \"_source\": false,"
                        + " \"query\": {\"term\": {\"site\": \"eu\"}}, \"highlight\": {\"fields\": {\"*\": {}}}}'"
            })
    void aWholeSearchIsItsClause(String query) {
        assertThat(read(export(query)).source().filter()).isEqualTo("{\"term\":{\"site\":\"eu\"}}");
    }

    @Test
    void aLineThatStartsWithAFieldIsASearchAndNoOtherTextIs() {
        assertThat(read(export("site:eu total:>5")).source().filter())
                .isEqualTo("{\"query_string\":{\"default_operator\":\"AND\",\"query\":\"site:eu total:>5\"}}");
        assertThat(refusal(export("'term: {site: eu}'"))).contains("Write a query clause");
        assertThat(refusal(export("site == eu"))).contains("such as status:paid");
    }

    @Test
    void aSearchHasNoFilterOrTwo() {
        assertThat(read(export("{size: 10}")).source().filter()).isEmpty();
        assertThat(read(export("{query: {term: {a: 1}}, post_filter: {term: {b: 2}}}"))
                        .source()
                        .filter())
                .isEqualTo("{\"bool\":{\"filter\":[{\"term\":{\"b\":2}},{\"term\":{\"a\":1}}]}}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            _source: {excludes: [email]}        | Move them to fields.include or fields.exclude.
            min_score: 2                        | is a search with min_score
            runtime_mappings: {a: {type: long}} | is a search with runtime_mappings
            collapse: {field: user}             | is a search with collapse
            """)
    void refusesWhatWouldChangeTheHits(String part, String message) {
        assertThat(refusal(export("{query: {match_all: {}}, " + part + "}"))).contains(message);
    }

    private static String export(String query) {
        return DESTINATION + "source:\n  type: elasticsearch\n  url: http://127.0.0.1:1\n  index: a\n  query: " + query;
    }
}
