package dev.tidemark.unloads;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.api.RunEvent;
import dev.tidemark.api.RunSummary;
import dev.tidemark.api.TidemarkException.Kind;
import dev.tidemark.testkit.google.Call;
import dev.tidemark.testkit.google.Fault;
import io.grpc.Status;
import java.time.Duration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StreamFaultsTest extends UnloadRig {
    private static final String SMALL_FILES = "fileSize: 1kB";

    @BeforeEach
    void thousandRows() {
        numbers(1000);
        google.setRowsPerResponse(50);
    }

    @Test
    void aBrokenStreamGoesOnAtItsOffsetHoweverOftenItBreaks() {
        Fault fault = google.inject(Fault.on(Call.READ_ROWS).always().breakStream(70));

        succeed(NUMBERS, "");

        assertHasNumbers(1000);
        assertThat(fault.hits()).isEqualTo(15);
        assertThat(requests(Call.READ_ROWS).get(14)).endsWith("offset=980");
        assertThat(events)
                .filteredOn(RunEvent.Retrying.class::isInstance)
                .hasSize(14)
                .allMatch(event -> ((RunEvent.Retrying) event).batch() == 1);
    }

    @Test
    void transientFaultsAtEveryStepAreOutlasted() {
        google.inject(Fault.on(Call.TABLE_INSERT).loseReply());
        google.inject(Fault.on(Call.QUERY).failJob("backendError"));
        google.inject(Fault.on(Call.QUERY).after(1).loseReply());
        google.inject(Fault.on(Call.READ_SESSION).answer(503, "backendError"));
        google.inject(Fault.on(Call.READ_ROWS).rateLimit(Duration.ofMillis(1)));
        google.inject(Fault.on(Call.READ_ROWS).after(1).breakStream(10, Status.Code.INTERNAL));

        succeed(NUMBERS + "\nmaxParallelism: 2", "");

        assertHasNumbers(1000);
        assertThat(google.jobs()).as("the failed query and its one repeat").hasSize(2);
    }

    @Test
    void aStreamThatStaysBrokenFailsTheRun() {
        google.inject(Fault.on(Call.READ_ROWS).containing("streams/1").always().breakStream(0));

        assertThat(assertFailed(Kind.PASSING, run(NUMBERS + "\nmaxParallelism: 3", SMALL_FILES)))
                .contains("the stream broke");
        assertThat(names()).isEmpty();
    }

    @Test
    void anExpiredSessionLeavesNothing() {
        use(Place.S3);
        google.inject(Fault.on(Call.READ_ROWS).expireSession(900));

        assertThat(assertFailed(Kind.UNAVAILABLE, run(NUMBERS, SMALL_FILES)))
                .contains("read session expired", "maxParallelism");
        assertThat(names()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {NUMBERS + " WHERE n > 100", "table: raw.numbers\nfilter: n > 100"})
    void aStreamThatEndsEarlyIsNoSuccess(String source) {
        google.inject(Fault.on(Call.READ_ROWS).endStreamEarly(899));

        assertThat(assertFailed(Kind.UNAVAILABLE, run(source, SMALL_FILES))).contains("900 rows", "899 rows");
        assertThat(names()).isEmpty();
    }

    @Test
    void aTableThatChangesItsColumnsMeanwhileIsNotMisread() {
        google.inject(Fault.on(Call.QUERY)
                .before(() -> google.execute("CREATE OR REPLACE TABLE raw.numbers AS SELECT 'a' AS n")));

        assertThat(assertFailed(Kind.UNAVAILABLE, run(NUMBERS, ""))).contains("columns have changed");
        assertThat(names()).isEmpty();
    }

    @Test
    void aStopEndsAStreamThatHangs() {
        Thread caller = Thread.currentThread();
        google.inject(Fault.on(Call.READ_ROWS).midStream(800, caller::interrupt));
        google.inject(Fault.on(Call.READ_ROWS).stallStream(900));

        RunSummary summary = run(NUMBERS, SMALL_FILES);

        assertThat(Thread.interrupted()).isTrue();
        assertThat(summary.status()).isEqualTo(RunSummary.Status.STOPPED);
        assertFailed(Kind.STOPPED, summary);
        assertThat(names()).isEmpty();
    }

    @Test
    void aStopCancelsTheQuery() {
        Thread caller = Thread.currentThread();
        google.setQueryDuration(Duration.ofMinutes(5));
        google.inject(Fault.on(Call.JOB_GET).before(caller::interrupt));

        RunSummary summary = run(NUMBERS, "");

        assertThat(Thread.interrupted()).isTrue();
        assertFailed(Kind.STOPPED, summary);
        assertThat(requests(Call.JOB_CANCEL)).hasSize(1);
        assertThat(names()).isEmpty();
    }
}
