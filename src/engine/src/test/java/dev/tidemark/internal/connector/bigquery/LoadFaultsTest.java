package dev.tidemark.internal.connector.bigquery;

import static dev.tidemark.internal.spi.warehouse.Failures.assertLoadFailed;
import static dev.tidemark.internal.spi.warehouse.Failures.assertStopsWhenInterrupted;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.api.TidemarkException.Kind;
import dev.tidemark.internal.connector.local.LocalStore;
import dev.tidemark.internal.document.ColumnType;
import dev.tidemark.internal.schema.Column;
import dev.tidemark.internal.spi.store.Store;
import dev.tidemark.internal.spi.warehouse.LoadOutcome;
import dev.tidemark.testkit.google.Call;
import dev.tidemark.testkit.google.Fault;
import dev.tidemark.testkit.google.LoggedJob;
import dev.tidemark.testkit.google.LoggedRequest;
import java.time.Duration;
import java.util.Base64;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@ParameterizedClass(name = "from a {0}")
@ValueSource(strings = {"bucket", "folder"})
class LoadFaultsTest extends StandInFixture {
    private static final LoadOutcome LOADED = new LoadOutcome.Loaded(1);

    @Parameter
    String origin;

    private String file;

    @Override
    protected Store openStore() {
        // BigQuery takes the name of an object as it is.
        settings.prefix = "şe hir+%20/";
        return origin.equals("bucket") ? settings.store() : new LocalStore(folder.resolve("staged"));
    }

    @BeforeEach
    void stage() {
        createStaging(N, Column.of("noise", ColumnType.BYTES));
        file = file("{'n':1}");
    }

    @ParameterizedTest
    @ValueSource(strings = {"answered 503", "lost", "refused"})
    void aFaultAtTheStartLeadsToOneJob(String kind) {
        Fault fault = server.inject(
                switch (kind) {
                    case "answered 503" -> Fault.on(Call.LOAD).answerAfterWork(503, "backendError");
                    case "lost" -> Fault.on(Call.LOAD).loseReply();
                    default -> Fault.on(Call.LOAD).times(2).answer(403, "rateLimitExceeded");
                });

        assertThat(load("job", file)).isEqualTo(LOADED);

        assertThat(settings.retried).isNotEmpty().hasSize(fault.hits());
        assertLoadedOnce();
    }

    @Test
    void aJobIsFoundThoughNoReplyEverCame() {
        server.inject(Fault.on(Call.LOAD, Call.UPLOAD_CHUNK).always().loseReply());
        assertThat(load("job", file)).isEqualTo(LOADED);
        assertLoadedOnce();
    }

    @Test
    void aJobThatCannotBeAskedIsUnknownUntilItCan() {
        server.inject(Fault.on(Call.LOAD)
                .beforeReply(() -> server.inject(Fault.on(Call.JOB_GET).always().answer(503, "backendError"))));
        assertThat(load("job", file)).isInstanceOf(LoadOutcome.Unknown.class);
        server.clearFaults();

        assertThat(load("job", file)).isEqualTo(LOADED);
        assertLoadedOnce();
    }

    @Test
    void aRefusalAfterALostReplyIsNoProofOfFailure() {
        server.inject(Fault.on(Call.LOAD).loseReply());
        server.inject(Fault.on(Call.LOAD, Call.UPLOAD_CHUNK).after(1).quotaExceeded());

        assertThat(load("job", file)).isNotInstanceOf(LoadOutcome.Failed.class);
        assertThat(load("job", file)).isEqualTo(LOADED);
        assertLoadedOnce();
    }

    @Test
    void anotherProcessAttachesToTheJob() {
        assertThat(load("job", file)).isEqualTo(LOADED);
        reopen();
        assertThat(load("job", file)).isEqualTo(LOADED);
        assertLoadedOnce();
    }

    @ParameterizedTest
    @CsvSource({
        "backendError, PASSING",
        "jobInternalError, PASSING",
        "jobRateLimitExceeded, PASSING",
        "quotaExceeded, UNAVAILABLE",
        "stopped, UNAVAILABLE",
        "invalid, NEEDS_FIX",
        "accessDenied, NEEDS_FIX"
    })
    void aJobDoneWithAnErrorFailsForGoodAndANewIdLoads(String reason, Kind kind) {
        server.inject(Fault.on(Call.LOAD).failJob(reason, "Its own words"));

        assertLoadFailed(kind, load("first", file)).contains("Its own words");
        assertLoadFailed(kind, load("first", file));
        assertThat(load("second", file)).isEqualTo(LOADED);
        assertThat(numbers(staging)).containsExactly(1L);
    }

    @Test
    void anExceededQuotaStopsAtOnceAndCanBeResumed() {
        server.inject(Fault.on(Call.LOAD).quotaExceeded());

        assertLoadFailed(Kind.UNAVAILABLE, load("first", file))
                .contains("Quota exceeded", "when the quota has refilled");
        assertThat(settings.retried).isEmpty();
        assertThat(load("job", file)).isEqualTo(LOADED);
        assertLoadedOnce();
    }

    @Test
    void aMissingPermissionIsNamed() {
        server.deny("bigquery.jobs.create");
        assertLoadFailed(Kind.NEEDS_FIX, load("job", file)).contains("bigquery.jobs.create", "jobUser");
    }

    @Test
    void noPartOfAFileThatWasCutShortIsLoaded() {
        byte[] noise = new byte[3 << 20];
        new Random(1).nextBytes(noise);
        String encoded = Base64.getEncoder().encodeToString(noise);
        Fault middle = server.inject(Fault.on(Call.UPLOAD_CHUNK).cutUpload());
        Fault end = server.inject(Fault.on(origin.equals("bucket") ? Call.OBJECT_INSERT : Call.LOAD)
                .cutUpload());

        assertThat(load("job", file, file("{'n':2,'noise':'" + encoded + "'}"))).isEqualTo(new LoadOutcome.Loaded(2));

        assertThat(middle.hits() + end.hits()).isEqualTo(2);
        assertThat(values("SELECT noise FROM " + sql(staging) + " ORDER BY n")).containsExactly(null, encoded);
    }

    @Test
    void anInterruptEndsTheWaitAndCancelsTheJob() {
        server.setLoadDuration(Duration.ofHours(1));
        Fault polled = server.inject(Fault.on(Call.JOB_GET).after(2).hang());

        assertStopsWhenInterrupted(() -> load("job", file), () -> polled.hits() > 0);

        assertThat(server.requests()).extracting(LoggedRequest::call).contains(Call.JOB_CANCEL);
    }

    private void assertLoadedOnce() {
        assertThat(jobs(LoggedJob.Type.LOAD)).extracting(LoggedJob::id).containsExactly("job");
        assertThat(numbers(staging)).containsExactly(1L);
    }
}
