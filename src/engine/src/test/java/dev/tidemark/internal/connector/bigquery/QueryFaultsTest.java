package dev.tidemark.internal.connector.bigquery;

import static dev.tidemark.internal.spi.warehouse.Failures.assertFails;
import static dev.tidemark.internal.spi.warehouse.Failures.assertStopsWhenInterrupted;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.api.TidemarkException.Kind;
import dev.tidemark.internal.document.ColumnType;
import dev.tidemark.internal.schema.Column;
import dev.tidemark.internal.spi.warehouse.Rows;
import dev.tidemark.testkit.google.Call;
import dev.tidemark.testkit.google.Fault;
import dev.tidemark.testkit.google.LoggedJob;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class QueryFaultsTest extends StandInFixture {
    @BeforeEach
    void createTable() {
        createTarget(N);
    }

    @Test
    void aTransactionCommitsOnceWhateverBecomesOfTheReplies() {
        server.inject(Fault.on(Call.QUERY).answerAfterWork(503, "backendError"));
        server.inject(Fault.on(Call.QUERY).after(1).always().loseReply());

        warehouse.transact("publish", List.of(insert(1)));

        assertThat(jobs(LoggedJob.Type.QUERY)).hasSize(1);
        assertThat(numbers(target)).containsExactly(1L);
    }

    @Test
    void aTransactionOfUnknownFateIsNotRunAgain() {
        server.inject(Fault.on(Call.JOB_GET).always().answer(503, "backendError"));
        assertFails(Kind.PASSING, () -> warehouse.transact("publish", List.of(insert(1))));
        assertThat(jobs(LoggedJob.Type.QUERY)).hasSize(1);
    }

    @Test
    void aConflictRunsTheTransactionAgainUnderANewId() {
        server.inject(Fault.on(Call.QUERY).times(2).conflict());

        warehouse.transact("publish", List.of(insert(1) + " -- a comment"));

        assertThat(jobs(LoggedJob.Type.QUERY)).extracting(LoggedJob::failed).containsExactly(true, true, false);
        assertThat(settings.retried).hasSize(2).allMatch(problem -> problem.contains("concurrent update"));
        assertThat(numbers(target)).containsExactly(1L);
    }

    @Test
    void conflictsAreNotRetriedForEver() {
        server.inject(Fault.on(Call.QUERY).containing("COMMIT").always().conflict());
        assertFails(Kind.PASSING, () -> warehouse.transact("publish", List.of(insert(1))));
        assertThat(numbers(target)).isEmpty();
    }

    @Test
    void aFailedStatementIsRepeatedButAScriptThatMayHaveGotHalfwayIsNot() {
        server.inject(Fault.on(Call.QUERY).failJob("backendError"));
        warehouse.execute(insert(1));
        server.inject(Fault.on(Call.QUERY).failJob("backendError"));

        assertFails(Kind.PASSING, () -> warehouse.execute(insert(2) + "; " + insert(3)));

        assertThat(numbers(target)).containsExactly(1L);
    }

    @Test
    void aQuotaOrASandboxStopsWithoutARetry() {
        server.inject(Fault.on(Call.QUERY).quotaExceeded());
        assertFails(Kind.UNAVAILABLE, () -> warehouse.execute(insert(1))).contains("quota has refilled");
        server.inject(Fault.on(Call.QUERY).failJob("billingNotEnabled"));
        assertFails(Kind.NEEDS_FIX, () -> warehouse.execute(insert(1))).contains("billing account");
        assertThat(settings.retried).isEmpty();
    }

    @Test
    void aResultHasEveryPage() {
        int count = 10_500;
        createStaging(N);
        fillStaging(LongStream.range(0, count).mapToObj(n -> "{'n':" + n + "}").toArray(String[]::new));
        Fault secondPage = server.inject(Fault.on(Call.QUERY_RESULTS).after(1).answer(503, "backendError"));

        Rows rows = warehouse.query("SELECT n FROM " + sql(staging) + " ORDER BY n", 2 * count);

        assertThat(rows.values())
                .isEqualTo(LongStream.range(0, count).mapToObj(List::of).toList());
        assertThat(secondPage.hits()).isOne();
    }

    @ParameterizedTest
    @EnumSource(names = {"DATASET_INSERT", "TABLE_INSERT", "TABLE_PATCH", "TABLE_DELETE"})
    void aChangeSurvivesALostReply(Call call) {
        settings.workDataset = "fresh";
        settings.location = "US";
        reopen();
        Fault lost = server.inject(Fault.on(call).loseReply());
        Column added = Column.of("added", ColumnType.STRING);

        createStaging(N);
        warehouse.addColumns(staging, List.of(added));
        assertThat(columns(staging)).containsExactly(N, added);
        warehouse.drop(staging);

        assertThat(server.tables("fresh")).isEmpty();
        assertThat(lost.hits()).isOne();
    }

    @Test
    void aColumnThatARivalAddsMeanwhileIsKept() {
        server.inject(Fault.on(Call.TABLE_PATCH)
                .before(() -> server.execute("ALTER TABLE raw.orders ADD COLUMN theirs INT64")));
        warehouse.addColumns(target, List.of(Column.of("ours", ColumnType.STRING)));
        assertThat(columns(target)).extracting(Column::name).containsExactly("n", "theirs", "ours");
    }

    @ParameterizedTest
    @EnumSource(names = {"DRY_RUN", "QUERY", "JOB_GET", "QUERY_RESULTS"})
    void anInterruptEndsACallThatHangs(Call call) {
        Fault hang = server.inject(Fault.on(call, Call.JOB_CANCEL).always().hang());
        assertStopsWhenInterrupted(() -> numbers(target), () -> hang.hits() > 0);
    }
}
