package dev.tidemark.internal.connector.elasticsearch;

import static dev.tidemark.api.TidemarkException.Kind.NEEDS_FIX;
import static dev.tidemark.internal.connector.elasticsearch.Sandbox.NOW;
import static dev.tidemark.internal.connector.elasticsearch.Sandbox.at;
import static dev.tidemark.internal.connector.elasticsearch.Sandbox.cursor;
import static dev.tidemark.internal.connector.elasticsearch.Sandbox.documents;
import static dev.tidemark.internal.connector.elasticsearch.Sandbox.failure;
import static dev.tidemark.internal.connector.elasticsearch.Sandbox.field;
import static dev.tidemark.internal.connector.elasticsearch.Sandbox.ids;
import static dev.tidemark.internal.connector.elasticsearch.Sandbox.json;
import static dev.tidemark.internal.connector.elasticsearch.Sandbox.time;
import static dev.tidemark.internal.spi.source.SourceContract.plan;
import static dev.tidemark.internal.spi.source.SourceContract.readEach;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.api.CheckReport;
import dev.tidemark.api.Warning;
import dev.tidemark.internal.document.CursorKind;
import dev.tidemark.internal.document.Document;
import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.spi.source.Batch;
import dev.tidemark.internal.spi.source.Catalog;
import dev.tidemark.internal.spi.source.Scan;
import dev.tidemark.internal.spi.source.Source;
import dev.tidemark.testkit.FaultProxy;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Names, filters and settings, as clusters have them. */
class IndicesTest {
    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    private final String name = sandbox.name;

    @Test
    void anAliasKeepsItsFilterAndAQueryNarrowsItFurther() {
        sandbox.series(10, "");
        alias(name, name + "-late", ",'filter':{'range':{'n':{'gte':5}}}");
        Source narrowed =
                sandbox.source(at(sandbox.server.endpoint()), name + "-late", json("{'terms':{'n':[1,6,7]}}"));

        assertThat(ids(documents(sandbox.source(name + "-late")))).containsExactly("5", "6", "7", "8", "9");
        assertThat(documents(narrowed)).extracting(Document::key).containsExactly(name + "/6", name + "/7");
        assertThat(narrowed.survey(Scan.full(null), 10, NOW).documents()).isEqualTo(2);
        assertThat(narrowed.greatest(cursor("n", CursorKind.SEQUENCE), Long.MAX_VALUE))
                .hasValue(7);
    }

    /** A data stream is this to a reader: one name for hidden indices, of which a new one can come at any time. */
    @Test
    void followsARolloverToHiddenIndices() {
        String definition = "{'settings':{'hidden':true},'mappings':{'properties':{'@timestamp':{'type':'date'}}}}";
        sandbox.create(".ds-" + name + "-1", definition, "{'@timestamp':10000}");
        alias(".ds-" + name + "-1", name, "");
        Source source = sandbox.source();
        Scan scan = Scan.startingAt(cursor("@timestamp", CursorKind.TIMESTAMP), 0);
        List<Batch> batches = plan(source, scan, 1);

        sandbox.create(".ds-" + name + "-2", definition, "{'@timestamp':20000}");
        alias(".ds-" + name + "-2", name, "");

        assertThat(field("@timestamp", readEach(source, scan, batches).get(0)))
                .containsExactlyInAnyOrder(time("1970-01-01T00:00:10Z"), time("1970-01-01T00:00:20Z"));
    }

    @Test
    void takesListsExclusionsAndUnusualNames() {
        String odd = name + "-ş+%41;'`&=";
        sandbox.create(odd, "{}", "{}");
        sandbox.create(name + "-x", "{}", "{}");

        assertThat(documents(sandbox.source(odd)))
                .extracting(Document::key)
                .containsExactly(odd.replace("%", "%25") + "/0");
        assertThat(documents(sandbox.source(odd + "," + name + "-x"))).hasSize(2);
        assertThat(documents(sandbox.source(name + "-*,-" + name + "-x"))).hasSize(1);
        assertThat(failure(NEEDS_FIX, sandbox.source(name + "-x/_doc/0?x=#")::declaredTypes))
                .contains("_doc/0?x=#");
    }

    @Test
    void aWrongNameIsAnsweredWithTheNearest() {
        sandbox.index("");

        for (String wrong : List.of(name + "x", name + "x*", name.toUpperCase(Locale.ROOT))) {
            Source source = sandbox.source(wrong);
            assertThat(failure(NEEDS_FIX, source::declaredTypes))
                    .contains("no open index", wrong, "nearest name is " + name);
            assertThat(failure(NEEDS_FIX, () -> source.survey(Scan.full(null), 1, NOW)))
                    .contains("no open index");
        }
    }

    @Test
    void aWrongQueryIsAnsweredWithTheServersReason() {
        sandbox.series(1, "");

        Map.of("{'trem':{'n':1}}", "unknown query [trem]", "{'term':{'n':'one'}}", "one")
                .forEach((query, reason) -> {
                    Source source = sandbox.source(at(sandbox.server.endpoint()), name, json(query));
                    assertThat(failure(NEEDS_FIX, () -> documents(source))).contains(reason, "Check index and query");
                });
        assertThat(sandbox.retried).isEmpty();
    }

    @Test
    void aClosedIndexIsRefusedByNameAndReportedInAPattern() {
        sandbox.create(name + "-open", "{}", "{}");
        sandbox.create(name + "-shut", "{}", "{}");
        sandbox.server.request("POST", "/" + name + "-shut/_close", "");

        assertThat(failure(NEEDS_FIX, () -> documents(sandbox.source(name + "-shut"))))
                .contains(name + "-shut is closed");
        assertThat(documents(sandbox.source(name + "-*"))).hasSize(1);
        assertThat(warnings(name + "-*")).singleElement().asString().contains("leaves out", name + "-shut");
    }

    @Test
    void refusesAnIndexWithoutSource() {
        sandbox.create(name, "{'mappings':{'_source':{'enabled':false}}}", "{'at':'2025-03-01'}");
        Source source = sandbox.source();

        assertThat(failure(NEEDS_FIX, sandbox::documents)).contains(name + " has _source disabled");
        assertThat(failure(NEEDS_FIX, () -> source.cursorKind(FieldPath.of("at"), null)))
                .contains("_source disabled");
        assertThat(source.check(null))
                .anyMatch(f ->
                        f.outcome() == CheckReport.Outcome.FAILED && f.detail().contains("_source disabled"));
    }

    @Test
    void warnsOfAPrunedSourceAndOfAnIndexThatNeverRefreshes() {
        sandbox.create(
                name,
                "{'settings':{'refresh_interval':-1},'mappings':{'_source':{'excludes':['body*']}}}",
                "{'title':'a','body':{'text':'b'}}");

        assertThat(warnings(name))
                .satisfiesExactly(
                        text -> assertThat(text).contains("prunes _source"),
                        text -> assertThat(text).contains("refresh_interval"));
        assertThat(sandbox.source().declaredTypes()).containsOnlyKeys(FieldPath.of("title"));
    }

    @Test
    void readsAnIndexThatIsBlockedForWriting() {
        sandbox.series(3, "");
        sandbox.server.request("PUT", "/" + name + "/_settings", json("{'index.blocks.write':true}"));

        assertThat(sandbox.documents()).hasSize(3);
    }

    @Test
    void theCatalogCountsWhatAnExportWouldRead() {
        sandbox.index("'lines':{'type':'nested'}", "{'n':1,'lines':[{'q':1},{'q':2}]}", "{'n':2}");
        alias(name, name + "-first", ",'filter':{'term':{'n':1}}");
        sandbox.create(name + "-hidden", "{'settings':{'hidden':true}}");

        assertThat(sandbox.catalog(at(sandbox.server.endpoint())).list())
                .filteredOn(entry -> entry.name().startsWith(name))
                .containsExactly(new Catalog.Entry(name, "index", 2L), new Catalog.Entry(name + "-first", "alias", 1L));
    }

    @Test
    void everythingIsOneEntryForEachSeriesOfDatedIndices() {
        sandbox.create(name + "-2026.12.30", "{}", "{}");
        sandbox.create(name + "-2026.12.31", "{}", "{}", "{}");
        alias(name + "-2026.12.31", name + "today", "");
        Catalog catalog = sandbox.catalog(at(sandbox.server.endpoint()));

        assertThat(catalog.expand(List.of("*"), any -> false, false).names())
                .filteredOn(entry -> entry.startsWith(name))
                .containsExactly(name + "-*");
        assertThat(catalog.expand(List.of(name + "*", "*"), any -> false, false).names())
                .filteredOn(entry -> entry.startsWith(name))
                .containsExactly(name + "*");
        assertThat(catalog.count(name + "-*")).isEqualTo(3);
        assertThat(catalog.count(name + "gone")).isZero();
    }

    /** As on version 7, for a role with no privilege but read. */
    @Test
    void patternsAndTheCatalogWorkWhereNamesMayNotBeResolved() {
        sandbox.series(2, "");
        FaultProxy proxy = sandbox.proxy();
        proxy.on("/_resolve").always().answer(403, json("{'error':{'type':'security_exception'}}"));

        assertThat(documents(sandbox.source(at(proxy.endpoint()), name + "*", null)))
                .hasSize(2);
        assertThat(sandbox.catalog(at(proxy.endpoint())).list()).contains(new Catalog.Entry(name, "index", 2L));
    }

    private List<String> warnings(String index) {
        return Warning.messages(
                sandbox.source(index).survey(Scan.full(null), 1, NOW).warnings());
    }

    private void alias(String index, String alias, String more) {
        sandbox.server.request(
                "POST",
                "/_aliases",
                json("{'actions':[{'add':{'index':'" + index + "','alias':'" + alias + "'" + more + "}}]}"));
    }
}
