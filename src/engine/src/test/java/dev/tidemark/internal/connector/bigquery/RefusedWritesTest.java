package dev.tidemark.internal.connector.bigquery;

import static dev.tidemark.internal.spi.warehouse.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.api.CheckReport.Outcome;
import dev.tidemark.api.TidemarkException.Kind;
import dev.tidemark.internal.spi.warehouse.TableChange;
import dev.tidemark.internal.spi.warehouse.TableInfo;
import dev.tidemark.testkit.google.LoggedRequest;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Tables that were streamed into, and projects with no billing account. */
class RefusedWritesTest extends StandInFixture {
    private static final String REMEDY = "Stop what streams into the table";

    @ParameterizedTest
    @EnumSource(names = {"REWRITE", "WIDEN", "RENAME"})
    void aStreamedTableIsRefusedEarlyAndLateWithOneRemedy(TableChange change) {
        streamOneRow();
        warehouse.requireWritable(Set.of(TableChange.INSERT));
        assertFails(Kind.UNAVAILABLE, () -> warehouse.requireWritable(Set.of(change)))
                .contains("orders", REMEDY);
        assertThat(server.jobs()).isEmpty();
        assertFails(Kind.UNAVAILABLE, () -> make(change)).contains("orders", REMEDY);

        server.advanceClock(Duration.ofHours(6));
        warehouse.requireWritable(Set.of(change));
        make(change);
    }

    @Test
    void aRenameIsStillExplainedWhenTheBufferHasGone() {
        streamOneRow();
        server.advanceClock(Duration.ofHours(2));
        assertThat(warehouse.describe(target).orElseThrow().streamed()).isFalse();
        assertFails(Kind.UNAVAILABLE, () -> make(TableChange.RENAME)).contains(REMEDY);
    }

    @Test
    void bufferedRowsAreCountedButNotListed() {
        streamOneRow();
        TableInfo table = warehouse.describe(target).orElseThrow();
        assertThat(table.streamed()).isTrue();
        assertThat(table.rows()).isEqualTo(1);
        assertThat(table.revision())
                .isNotEqualTo(warehouse.describe(target).orElseThrow().revision());
        assertThat(warehouse.head(target, 1).values()).isEmpty();
    }

    @Test
    void aSandboxIsFoundBeforeAnythingIsWritten() {
        server.becomeSandbox();
        assertFails(Kind.NEEDS_FIX, () -> warehouse.requireWritable(Set.of(TableChange.INSERT)))
                .contains("sandbox", "billing account");
        assertThat(warehouse.check(null))
                .filteredOn(finding -> finding.outcome() == Outcome.FAILED)
                .singleElement()
                .satisfies(finding -> assertThat(finding.remedy()).contains("sandbox"));
        assertThat(server.requests()).noneMatch(LoggedRequest::writes);
    }

    @Test
    void whatAnIdleRunAsksNeedsNoJob() {
        createTarget(N);
        warehouse.requireWritable(EnumSet.allOf(TableChange.class));
        warehouse.head(target, 1);
        warehouse.describeAs(target, "checked");
        warehouse.retain(target);
        assertThat(server.jobs()).isEmpty();
    }

    private void streamOneRow() {
        server.execute("CREATE TABLE raw.orders AS SELECT 1 AS n");
        server.markStreamed("raw", "orders");
    }

    private void make(TableChange change) {
        switch (change) {
            case INSERT -> warehouse.execute(insert(2));
            case REWRITE -> warehouse.transact(fresh(), List.of("DELETE FROM " + sql(target) + " WHERE n = 1"));
            case WIDEN -> warehouse.execute(warehouse.dialect().widen(target, "n"));
            case RENAME -> warehouse.keepAs(target, "backup");
        }
    }
}
