package dev.tidemark.exports;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.cloud.firestore.Firestore;
import com.google.common.util.concurrent.Futures;
import dev.tidemark.api.Erasure;
import dev.tidemark.api.RunOptions;
import dev.tidemark.api.RunSummary;
import dev.tidemark.api.Verdict;
import dev.tidemark.api.Warning;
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
}
