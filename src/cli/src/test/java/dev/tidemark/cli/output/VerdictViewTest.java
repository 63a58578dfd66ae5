package dev.tidemark.cli.output;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.api.CommonCode;
import dev.tidemark.api.Remedy;
import dev.tidemark.api.RunSummary;
import dev.tidemark.api.Verdict;
import dev.tidemark.workbench.operations.Operations;
import dev.tidemark.workbench.text.JsonLines;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class VerdictViewTest {
    private static final Instant NOON = Instant.parse("2026-01-05T12:00:00Z");
    private static final Verdict DIFFERS = new Verdict(
            Verdict.Outcome.DIFFERS,
            1000L,
            1008L,
            Map.of(Verdict.Apart.SHARED_KEYS, 2L, Verdict.Apart.RETAINED, 0L),
            10,
            NOON,
            NOON,
            null);

    @Test
    void aTableThatDiffersGetsNoTick() {
        assertThat(ResultViews.run(run(DIFFERS)))
                .map(line -> line.render(false))
                .containsExactly(
                        "✗ orders: published 3 rows (read 5 in 2 s)",
                        "  The table differs from the source: 1,000 documents, 1,008 live rows.",
                        "  Waiting for your choice: 10 deletes.",
                        "  Not counted as differences: 2 documents with no row, since another has the same key.",
                        "  Every document has been checked since 2026-01-05 12:00:00 UTC.");
    }

    @Test
    void anUncheckedTableSaysWhy() {
        Verdict unchecked =
                new Verdict(Verdict.Outcome.UNCHECKED, null, null, Map.of(), 0, NOON, null, "An index is missing.");

        assertThat(ResultViews.run(run(unchecked)))
                .map(line -> line.render(false))
                .containsExactly(
                        "? orders: published 3 rows (read 5 in 2 s)",
                        "  The table is not known to match the source.",
                        "  An index is missing.");
    }

    @Test
    void programsStillSeeSuccessAndWarningsAsTexts() {
        JsonNode line = JsonLines.run(run(DIFFERS));

        assertThat(line.get("status").asText()).isEqualTo("succeeded");
        assertThat(line.at("/verdict/outcome").asText()).isEqualTo("differs");
        assertThat(line.at("/verdict/apart")).hasToString("{\"sharedKeys\":2}");
        assertThat(line.at("/verdict/checkedAt").asText()).isEqualTo("2026-01-05T12:00:00Z");
        assertThat(line.at("/warnings/0").asText()).isEqualTo("It is gone. To repair, use verify --repair.");
        assertThat(line.at("/warningCodes/0").asText()).isEqualTo("not_found");
        assertThat(line.has("warningDetails")).isFalse();
    }

    @Test
    void aFailureHasItsCodeAndSpellsItsRemedies() {
        RunSummary failed = Operations.failed(
                "orders",
                CommonCode.STAGING_DAMAGED
                        .needsFix("It is damaged.", "Start over.")
                        .offering(Remedy.RESTART));

        assertThat(JsonLines.run(failed).get("failure"))
                .hasToString("{\"kind\":\"needs_fix\",\"code\":\"staging_damaged\",\"problem\":\"It is damaged.\","
                        + "\"remedy\":\"Start over. To discard the staged work, use run --restart.\"}");
    }

    private static RunSummary run(Verdict verdict) {
        return new RunSummary(
                "orders",
                "r1",
                RunSummary.Status.SUCCEEDED,
                false,
                5,
                3,
                0,
                100,
                null,
                Duration.ofSeconds(2),
                List.of(CommonCode.NOT_FOUND.warning("It is gone.", Remedy.REPAIR)),
                null,
                verdict);
    }
}
