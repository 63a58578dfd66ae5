package dev.tidemark.exports;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.cloud.Timestamp;
import com.google.cloud.firestore.Firestore;
import com.google.common.util.concurrent.Futures;
import dev.tidemark.api.Erasure;
import dev.tidemark.api.RunOptions;
import dev.tidemark.api.RunSummary;
import dev.tidemark.api.Verdict;
import dev.tidemark.api.Warning;
import dev.tidemark.internal.export.maintenance.EraseCode;
import dev.tidemark.internal.table.state.Checkpoint;
import dev.tidemark.internal.table.state.State;
import dev.tidemark.internal.table.state.StateTable;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class EraseTest extends OnBothWarehouses {
    @Test
    void historyBackupsAndStagedWorkGoAndTheVerdictStaysRight() {
        rig.lines("{'id':'it\\u0027s-secret','n':'secret-1'}", "{'id':'b','n':'x'}", "{'id':'c','n':'y'}");
        rig.run();
        rig.run(RunOptions.DEFAULT.withReload(true));
        rig.lines("{'id':'it\\u0027s-secret','n':'secret-2'}", "{'id':'b','n':'x'}", "{'id':'c','n':'y'}");
        rig.run();
        rig.run(RunOptions.DEFAULT.withStageOnly(true));
        List<String> keys = List.of("it's-secret");

        assertThatThrownBy(() -> rig.tidemark().erase(keys)).hasMessageContaining("The source still has it's-secret");
        rig.lines("{'id':'b','n':'x'}", "{'id':'c','n':'y'}");
        Erasure preview = rig.tidemark().previewErasure(keys);
        assertThat(preview.tables()).extracting(Erasure.Table::rows).containsExactly(2L, 1L);
        assertThat(preview.stagedFiles()).isPositive();
        assertThat(Warning.messages(preview.warnings()).toString().contains("time travel"))
                .isEqualTo(into == Rig.Into.BIGQUERY);
        assertThat(rig.count("orders")).isEqualTo(4);

        rig.tidemark().erase(keys);

        assertThat(Stored.everything(rig)).doesNotContain("secret");
        RunSummary next = rig.run();
        assertThat(next.published()).isZero();
        assertThat(next.verdict().outcome()).isEqualTo(Verdict.Outcome.MATCHES);
        assertThat(next.verdict().rows()).isEqualTo(2);
        assertThat(rig.count(Stored.backups(rig).get(0))).isEqualTo(2);
    }

    @Test
    void aChangelogLosesOldDataTooAndFirestoreIsAskedByName() {
        Firestore firestore = rig.firestore("users");
        rig.destination = "layout: firebase";
        rig.set("users/secret", Map.of("n", "secret-1"));
        rig.set("users/b", Map.of("n", "x"));
        rig.set("users/c", Map.of("n", "y"));
        rig.run();
        rig.set("users/secret", Map.of("n", "secret-2"));
        rig.run();

        assertThatThrownBy(() -> rig.tidemark().erase(List.of("users/secret"))).hasMessageContaining("still has");
        Futures.getUnchecked(firestore.document("users/secret").delete());
        Erasure erased = rig.tidemark().erase(List.of("users/secret", "nobody"));

        assertThat(erased.rows()).isEqualTo(2);
        assertThat(erased.cost().sourceReads()).isLessThanOrEqualTo(2);
        assertThat(Warning.messages(erased.warnings()))
                .anyMatch(warning -> warning.startsWith("No table has a row of nobody."));
        assertThat(rig.run().verdict().outcome()).isEqualTo(Verdict.Outcome.MATCHES);
        assertThat(Stored.everything(rig)).doesNotContain("secret");
    }

    @Test
    void aHashedKeyIsGivenInTheClearAndARunThatReadItEarlierLoses() {
        rig.destination = "mode: merge";
        rig.settings = "deletes: ignore\nfields: {hash: [id], hashKey: '${env:HASH_KEY}'}";
        rig.lines("{'id':'a','n':'secret-1'}", "{'id':'b','n':'x'}");
        rig.run();
        rig.lines("{'id':'a','n':'secret-2'}", "{'id':'b','n':'x'}");

        RunSummary late = rig.attempt(Rig.Tap.before("transact", () -> {
            rig.lines("{'id':'b','n':'x'}");
            assertThat(rig.engine("another-home", Rig.Tap.NONE)
                            .erase(List.of("a"))
                            .rows())
                    .isEqualTo(1);
        }));

        assertThat(late.status()).isEqualTo(RunSummary.Status.SUPERSEDED);
        assertThat(Stored.everything(rig)).doesNotContain("secret", Stored.hash("a"));
    }

    @Test
    void theStateForgetsAnErasedIdAndKeepsWhatWasSpent() {
        Firestore firestore = quietlyTracked("key: [_id]");
        Futures.getUnchecked(firestore.document("users/secret").delete());
        State before = state();
        assertThat(before.checkpoint().position().toString()).contains("secret");

        rig.tidemark().erase(List.of("secret"));

        assertForgotten(before);
        assertThat(rig.run().verdict().outcome()).isEqualTo(Verdict.Outcome.MATCHES);
    }

    @Test
    void theStateForgetsNamesThatAreMaskedNow() {
        quietlyTracked("");
        State before = state();
        rig.settings += "\nfields: {hash: [_id], hashKey: '${env:HASH_KEY}'}";

        Stored.migrate(rig);

        assertForgotten(before);
    }

    @Test
    void theStateKeepsNoNoteOfARunThatBeganBeforeTheErasure() {
        rig.lines("{'id':'a'}", "{'id':'b'}");
        rig.run();
        State before = state();
        rig.lines("{'id':'b'}");
        rig.tidemark().erase(List.of("a"));

        note(before);

        assertThat(Stored.everything(rig)).doesNotContain("secret");
    }

    @Test
    void aBackupUnderAnotherHashKeyIsNotCountedAsSearched() {
        rig.lines("{'id':'a'}", "{'id':'b'}");
        rig.run();
        rig.settings = "fields: {hash: [id], hashKey: '${env:HASH_KEY}'}";
        RunOptions reload = RunOptions.DEFAULT.withReload(true);
        rig.run(reload.withConfirmed(true));
        rig.lines("{'id':'b'}");
        assertThat(rig.tidemark().previewErasure(List.of("a")).warnings())
                .noneMatch(warning -> warning.is(EraseCode.NOT_SEARCHED));

        rig.write("key.txt", "another-key-for-this-table");
        String backup = Stored.backups(rig).get(0);
        for (String settings : List.of("fields: {hash: [id], hashKey: '${file:key.txt}'}", "")) {
            rig.settings = settings;
            Erasure erasure = rig.tidemark().previewErasure(List.of("a"));

            assertThat(erasure.warnings())
                    .anyMatch(warning -> warning.is(EraseCode.NOT_SEARCHED)
                            && warning.message().contains(backup));
            assertThat(erasure.tables()).noneMatch(table -> table.name().contains(backup));
        }
        rig.tidemark().erase(List.of(Stored.hash("a")));
        assertThat(rig.count(backup)).isOne();
    }

    /** Leaves a note that holds a name. */
    private Firestore quietlyTracked(String settings) {
        Firestore firestore = rig.firestore("users");
        rig.settings = "cursor: at\n" + settings;
        for (String id : List.of("a", "b", "secret", "z")) {
            rig.set("users/" + id, Map.of("at", Timestamp.ofTimeSecondsAndNanos(1_700_000_000, 0)));
        }
        rig.run();
        rig.run();
        note(state());
        assertThat(rig.describe("_tidemark_orders").orElseThrow().description()).contains("secret");
        return firestore;
    }

    private void note(State state) {
        rig.inWarehouse(warehouse -> {
            Checkpoint last = state.checkpoint();
            new StateTable(warehouse).note(state, last.with(last.position().with("noted", "users/secret")));
            return state;
        });
    }

    private void assertForgotten(State before) {
        assertThat(Stored.everything(rig)).doesNotContain("secret");
        Map<String, String> spent = before.checkpoint().position().parts();
        assertThat(state().checkpoint().position().parts())
                .containsOnly(
                        entry("auditBudget", spent.get("auditBudget")), entry("countBudget", spent.get("countBudget")));
    }

    private State state() {
        return rig.inWarehouse(warehouse -> new StateTable(warehouse).read());
    }
}
