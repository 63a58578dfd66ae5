package dev.tidemark.exports;

import static dev.tidemark.exports.AliasedIndices.document;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.api.RunEvent;
import dev.tidemark.api.RunOptions;
import dev.tidemark.api.RunSummary;
import dev.tidemark.api.Verdict;
import dev.tidemark.api.Verdict.Apart;
import dev.tidemark.testkit.FaultProxy;
import dev.tidemark.testkit.elasticsearch.ElasticsearchServer;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a run costs and keeps when indices change. {@link IndexSimulationTest} mixes these events. */
class IndexTrackingTest {
    private final AliasedIndices indices = new AliasedIndices(ElasticsearchServer.shared());
    private final FaultProxy proxy = FaultProxy.to(indices.server.endpoint());
    private final String index = indices.add(2);
    private Rig rig;

    @BeforeEach
    void fill(@TempDir Path folder) {
        rig = new Rig(Rig.Into.DUCKDB, folder);
        rig.source = indices.source(proxy.endpoint(), "");
        rig.settings = "cursor: at";
        indices.write(index, 0, 1_000, n -> document("d" + n, 0, 1_000 * n, true));
    }

    @AfterEach
    void close() {
        rig.close();
        proxy.close();
        indices.close();
    }

    @Test
    void whatTheCursorHidesIsFoundForOneReadEach() {
        indices.assertMatchedBy(rig);
        indices.write(index, 0, 10, n -> document("late" + n, 0, n, true));
        indices.write(index, 0, 10, n -> document("d" + n, 1, 1_000 * n, true));
        IntStream.range(10, 20).forEach(n -> indices.delete(index, "d" + n));
        indices.write(index, 0, 10, n -> document("bare" + n, 0, null, true));

        RunSummary run = indices.assertMatchedBy(rig);

        assertThat(List.of(run.read(), run.published())).containsExactly(30L, 40L);
        assertThat(run.warnings()).noneMatch(warning -> warning.contains("tracked"));
        assertThat(indices.assertMatchedBy(rig).read()).isZero();
        assertThat(rig.events(RunEvent.BatchChanged.class)).isEmpty();
    }

    @Test
    void holesFromEarlierWritesDoNotMakeAnEditDear() {
        IntStream.range(0, 20).forEach(n -> indices.delete(index, "d" + 50 * n));
        indices.write(index, 1, 6, n -> document("d" + n, 1, 0, true));
        indices.assertMatchedBy(rig);
        indices.write(index, 0, 10, n -> document("d" + (100 * n + 27), 2, 0, true));

        assertThat(indices.assertMatchedBy(rig).read()).isEqualTo(10);
    }

    @Test
    void afterEditsOnlyTheirOwnKeysAreCounted() {
        indices.assertMatchedBy(rig);
        indices.write(index, 995, 1_005, n -> document("d" + n, 1, n, true));
        List<String> queries = new ArrayList<>();

        Verdict verdict = rig.run((method, arguments, call) -> {
                    if (method.equals("query")) {
                        queries.add(arguments[0].toString());
                    }
                    return call.get();
                })
                .verdict();

        assertThat(List.of(verdict.documents(), verdict.rows())).containsExactly(1_005L, 1_005L);
        assertThat(queries).singleElement().asString().contains("before_run");
    }

    /** The counts that such a run saves are wrong, and every later run would count on from them. */
    @Test
    void aRowThatSomeoneRemovesDuringARunIsBroughtBackByTheNext() {
        indices.assertMatchedBy(rig);
        indices.write(index, 0, 1, n -> document("d0", 1, 0, true));
        rig.run(Rig.Tap.before("load", () -> rig.execute("DELETE FROM orders WHERE uid = 'd500'")));
        indices.write(index, 0, 1, n -> document("d0", 2, 0, true));

        assertThat(indices.assertMatchedBy(rig).published()).isEqualTo(2);
    }

    @Test
    void aRowThatSomeoneRemovesDuringAPublishIsBroughtBackWithinADay() {
        indices.assertMatchedBy(rig);
        indices.write(index, 0, 1, n -> document("d0", 1, 0, true));
        rig.run(Rig.Tap.before("transact", () -> rig.execute("DELETE FROM orders WHERE uid = 'd500'")));
        indices.write(index, 0, 1, n -> document("d0", 2, 0, true));

        RunSummary nextDay = rig.run((method, arguments, call) ->
                method.equals("now") ? ((Instant) call.get()).plus(Duration.ofDays(1)) : call.get());

        assertThat(nextDay.published()).isEqualTo(2);
        assertThat(rig.count("orders_latest")).isEqualTo(1_000);
    }

    @Test
    void deletesThatWaitAreFoundAgainWhenTheirListIsLost() {
        indices.assertMatchedBy(rig);
        IntStream.range(0, 600).forEach(n -> indices.delete(index, "d" + n));
        indices.refresh();
        assertThat(rig.run().verdict().waitingDeletes()).isEqualTo(600);
        rig.execute("DROP TABLE _tidemark_apart_orders");
        indices.write(index, 999, 1_000, n -> document("d999", 1, 0, true));

        assertThat(rig.run().verdict().waitingDeletes()).isEqualTo(600);
    }

    @Test
    void anIndexThatOnlyAnUncheckedRunHasSeenIsRetained() {
        indices.assertMatchedBy(rig);
        String brief = indices.add(1);
        indices.write(brief, 0, 10, n -> document("b" + n, 0, n, true));
        rig.run(RunOptions.DEFAULT.withStageOnly(true));
        proxy.on("/").always().answer(403, Rig.json("{'error':{'type':'security_exception'}}"));
        assertThat(rig.run().verdict().outcome()).isEqualTo(Verdict.Outcome.UNCHECKED);
        proxy.reset();
        indices.expire(brief);
        indices.delete(index, "d5");
        indices.refresh();

        assertThat(rig.run().verdict().apart()).isEqualTo(Map.of(Apart.RETAINED, 10L));
        assertThat(rig.count("orders_latest")).isEqualTo(1_009);
    }

    /** An alias's filter hides a write as a refresh does that comes too early for it. The delete evens out the count. */
    @Test
    void aWriteThatShowsAfterLaterOnesIsRead() {
        indices.request(
                "PUT",
                "/" + index + "/_alias/" + indices.alias,
                "{'filter':{'bool':{'must_not':{'term':{'uid':'d900'}}}}}");
        indices.assertMatchedBy(rig);
        indices.request("PUT", "/" + index + "/_alias/" + indices.alias, "");
        indices.delete(index, "d5");
        indices.refresh();

        assertThat(indices.assertMatchedBy(rig).read()).isOne();
    }

    @Test
    void idsAreListedOnlyInTheIndexWhoseCountIsOff() {
        String small = indices.add(1);
        indices.write(small, 0, 10, n -> document("s" + n, 0, n, true));
        indices.assertMatchedBy(rig);
        indices.delete(small, "s9");
        indices.refresh();
        proxy.reset();

        assertThat(indices.assertMatchedBy(rig).read()).isZero();
        assertThat(pages()).singleElement().asString().contains(small, "\"_source\":false");
    }

    /** The same number of writes follows the restore, so that counts and ceilings are as the last run saw them. */
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aRestoreIsNoticedWhetherOrNotTheRoleSeesSettings(boolean seesSettings) {
        if (!seesSettings) {
            proxy.on("/_settings").always().answer(403, Rig.json("{'error':{'type':'security_exception'}}"));
        }
        String snapshot = indices.snapshot(index);
        indices.write(index, 0, 10, n -> document("d" + n, 1, 0, true));
        indices.assertMatchedBy(rig);
        indices.turnBack(index, snapshot);
        indices.write(index, 0, 10, n -> document("d" + n, 2, 0, true));
        assertThat(indices.assertMatchedBy(rig).published()).isEqualTo(10);

        indices.turnBack(index, snapshot);

        assertThat(indices.assertMatchedBy(rig).published()).isEqualTo(10);
    }

    @Test
    void anAliasThatMovesOnToOtherDocumentsIsRetention() {
        rig.run();
        indices.write(indices.add(1), 0, 600, n -> document(n < 400 ? "d" + n : "next" + n, 1, n, true));
        indices.expire(index);

        Verdict verdict = rig.run().verdict();

        assertThat(rig.count("orders_latest")).isEqualTo(1_600);
        assertThat(verdict.outcome()).isEqualTo(Verdict.Outcome.MATCHES);
        assertThat(verdict.apart()).isEqualTo(Map.of(Apart.RETAINED, 1_000L));
    }

    @Test
    void dailyIndicesWithTheSameIdsExpireAndALateEventUndoesNothing() {
        indices.write(indices.add(1), 0, 1_000, n -> document("d" + n, 1, n, true));
        rig.run();
        indices.write(indices.add(1), 0, 1_000, n -> document("d" + n, 2, n, true));
        indices.expire(index);
        rig.run();
        indices.server.createIndex(index, Rig.json("{'aliases':{'" + indices.alias + "':{}}}"));
        indices.names.add(index);
        indices.write(index, 0, 1, n -> document("d0", 3, 0, true));

        assertThat(rig.run().verdict().apart()).isEqualTo(Map.of(Apart.RETAINED, 1_000L));
        assertThat(rig.count("orders_latest")).isEqualTo(3_001);
    }

    @Test
    void aShrunkIndexThatWasSeenBesideItsOriginalLeavesNoCopies() {
        rig.run();
        String copy = "shrink-ab1c-" + index;
        indices.server.createIndex(copy, Rig.json("{'aliases':{'" + indices.alias + "':{}}}"));
        indices.names.add(copy);
        indices.write(copy, 0, 1_000, n -> document("d" + n, 0, 1_000 * n, true));
        indices.assertMatchedBy(rig);

        indices.expire(index);

        indices.assertMatchedBy(rig);
    }

    @Test
    void whereKeysShowNoIndexTheCursorTellsRetainedRowsFromDeletedOnes() {
        rig.settings = "cursor: at\nkey: [_id]";
        String next = indices.add(1);
        indices.write(next, 1_000, 1_020, n -> document("d" + n, 0, 1_000 * n, true));
        rig.run();
        indices.expire(index);
        indices.delete(next, "d1010");
        indices.refresh();

        Verdict verdict = rig.run().verdict();

        assertThat(rig.count("orders_latest")).isEqualTo(1_019);
        assertThat(verdict.outcome()).isEqualTo(Verdict.Outcome.MATCHES);
        assertThat(verdict.apart()).isEqualTo(Map.of(Apart.RETAINED, 1_000L));
    }

    @Test
    void anErasedDocumentOfAnExpiredIndexIsNoLongerCountedAsRetained() {
        rig.settings = "cursor: at\nkey: [_id]";
        String live = indices.add(1);
        indices.write(live, 1_000, 1_020, n -> document("d" + n, 0, 1_000 * n, true));
        rig.run();
        indices.expire(index);
        rig.run();

        rig.tidemark().erase(List.of("d7"));

        Verdict verdict = rig.run().verdict();
        assertThat(verdict.outcome()).isEqualTo(Verdict.Outcome.MATCHES);
        assertThat(verdict.apart()).isEqualTo(Map.of(Apart.RETAINED, 999L));
        assertThat(rig.count("orders_latest")).isEqualTo(1_019);

        indices.delete(live, "d1010");
        indices.delete(live, "d1011");
        indices.refresh();
        rig.tidemark().erase(List.of("d1010"));

        Verdict later = rig.run().verdict();
        assertThat(later.outcome()).isEqualTo(Verdict.Outcome.MATCHES);
        assertThat(later.apart()).isEqualTo(Map.of(Apart.RETAINED, 999L));
        assertThat(rig.count("orders_latest")).isEqualTo(1_017);
    }

    @Test
    void aDocumentWhoseKeyFieldIsEditedLeavesNoOldRow() {
        rig.settings = "key: [uid, rev]";
        indices.assertMatchedBy(rig);
        indices.write(index, 0, 3, n -> document("d" + n, 1, 0, true));

        indices.assertMatchedBy(rig);
    }

    @Test
    void indicesThatShareIdsUnderOtherKeysLoseNoRow() {
        rig.settings = "key: [uid, shown]";
        String other = indices.add(1);
        indices.write(other, 0, 10, n -> document("d" + n, 1, 0, false));
        indices.assertMatchedBy(rig);
        indices.delete(index, "d500");
        indices.write(other, 0, 1, n -> document("d0", 2, 0, false));

        indices.assertMatchedBy(rig);
    }

    @Test
    void anEditAndADeleteOfIdsThatAnotherIndexHasTooTouchOnlyTheirOwnRows() {
        rig.settings = "key: [uid, shown]";
        indices.write(indices.add(1), 1, 3, n -> document("d" + n, 0, 0, false));
        indices.assertMatchedBy(rig);
        indices.delete(index, "d2");
        indices.write(index, 1, 2, n -> document("d1", 1, 0, true));

        assertThat(indices.assertMatchedBy(rig).published()).isEqualTo(2);
    }

    @Test
    void aDeleteIsNotTakenForTheEndOfAShortfall() {
        rig.settings = "key: [_id]";
        indices.write(indices.add(1), 0, 1, n -> document("d0", 0, 0, true));
        rig.run();
        indices.delete(index, "d500");
        indices.refresh();

        assertThat(rig.run().verdict().outcome()).isEqualTo(Verdict.Outcome.MATCHES);
        assertThat(rig.count("orders_latest")).isEqualTo(999);
    }

    @Test
    void countsThatCannotShowDeletesProveNoMatch() {
        rig.settings = "cursor: at\nkey: [_id]";
        String next = indices.add(1);
        indices.write(next, 990, 1_020, n -> document("d" + n, 1, 1_000 * n, true));
        rig.run();
        indices.expire(index);
        indices.delete(next, "d1010");
        indices.refresh();

        assertThat(rig.run().verdict().outcome()).isEqualTo(Verdict.Outcome.UNCHECKED);
    }

    @Test
    void aDeleteIsFoundWhereTheTableHasNoIds() {
        rig.settings = "key: uid\nfields: {exclude: [_id]}";
        indices.assertMatchedBy(rig);
        indices.delete(index, "d500");
        indices.refresh();

        assertThat(indices.assertMatchedBy(rig).published()).isOne();
    }

    @Test
    void ignoredDeletesAreCountedAndNotLookedFor() {
        rig.settings = "deletes: ignore";
        rig.run();
        indices.delete(index, "d1");
        indices.refresh();
        proxy.reset();

        Verdict verdict = rig.run().verdict();

        assertThat(verdict.outcome()).isEqualTo(Verdict.Outcome.MATCHES);
        assertThat(verdict.apart()).isEqualTo(Map.of(Apart.DELETES_IGNORED, 1L));
        assertThat(pages()).isEmpty();
        rig.settings = "deletes: apply";
        indices.assertMatchedBy(rig);
    }

    @Test
    void aTableBegunAtAPositionIsComparedFromThereOnAndTakesABackfill() {
        rig.run(RunOptions.DEFAULT.withSince(
                AliasedIndices.START.plusSeconds(900_000).toString()));
        indices.write(index, 899, 901, n -> document("d" + n, 1, 1_000 * n, true));
        indices.delete(index, "d950");
        indices.refresh();

        Verdict verdict = rig.run().verdict();

        assertThat(AliasedIndices.lines(rig, "orders_latest")).hasSize(99).contains("d900@1");
        assertThat(verdict.outcome()).isEqualTo(Verdict.Outcome.MATCHES);
        assertThat(verdict.apart()).isEqualTo(Map.of(Apart.OUT_OF_RANGE, 900L));

        indices.reindex(index, 1);
        RunSummary backfill = rig.run(RunOptions.DEFAULT
                .withSince(AliasedIndices.START.plusSeconds(100_000).toString())
                .withUntil(AliasedIndices.START.plusSeconds(110_000).toString()));

        assertThat(backfill.published()).isEqualTo(10);
        assertThat(rig.count("orders_latest WHERE _key LIKE '" + index + "/%'")).isEqualTo(109);
    }

    @Test
    void withoutSequenceNumbersALateArrivalIsFoundEvenBesideADelete() {
        proxy.on(request -> request.body().contains("_seq_no"))
                .always()
                .answer(
                        400,
                        Rig.json("{'error':{'type':'illegal_argument_exception','reason':'Cannot use [_seq_no]'}}"));
        indices.assertMatchedBy(rig);
        assertThat(indices.assertMatchedBy(rig).read()).isZero();
        indices.delete(index, "d1");
        indices.write(index, 0, 1, n -> document("late", 0, 5, true));

        assertThat(indices.assertMatchedBy(rig).published()).isEqualTo(2);
    }

    @Test
    void withoutAPointInTimeTheTableStillMatches() {
        proxy.on(request -> request.body().contains("\"pit\""))
                .always()
                .answer(403, Rig.json("{'error':{'type':'security_exception'}}"));
        indices.assertMatchedBy(rig);
        indices.delete(index, "d1");
        indices.write(index, 2, 4, n -> document("d" + n, 1, 5, true));

        assertThat(indices.assertMatchedBy(rig).published()).isEqualTo(3);
    }

    @Test
    void anAliasThatIsSwitchedDuringARunEndsNoRow() {
        rig.run();
        indices.write(index, 0, 1, n -> document("d0", 1, 0, true));

        RunSummary run = rig.run(Rig.Tap.before("open", () -> indices.reindex(index, 3)));

        assertThat(run.published()).isOne();
        assertThat(indices.assertMatchedBy(rig).read()).isZero();
    }

    private Stream<String> pages() {
        return proxy.requests().stream().map(FaultProxy.Request::body).filter(ElasticsearchServer::asksForPage);
    }
}
