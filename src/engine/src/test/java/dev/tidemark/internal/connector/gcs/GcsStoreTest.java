package dev.tidemark.internal.connector.gcs;

import static dev.tidemark.internal.spi.warehouse.Failures.assertFails;
import static dev.tidemark.internal.spi.warehouse.Failures.assertStopsWhenInterrupted;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.google.common.base.Throwables;
import dev.tidemark.api.CheckReport.Finding;
import dev.tidemark.api.CheckReport.Outcome;
import dev.tidemark.api.TidemarkException.Kind;
import dev.tidemark.internal.connector.google.Local;
import dev.tidemark.internal.spi.store.Store;
import dev.tidemark.internal.spi.store.StoreContract;
import dev.tidemark.testkit.FaultProxy;
import dev.tidemark.testkit.google.Call;
import dev.tidemark.testkit.google.Fault;
import dev.tidemark.testkit.google.GoogleServer;
import dev.tidemark.testkit.google.LoggedRequest;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class GcsStoreTest extends StoreContract {
    private static final int SMALL = 1000;
    private static final int LARGE = 5_500_000;

    private final GoogleServer server = GoogleServer.shared();
    private final Local settings = new Local(server.endpoint());

    GcsStoreTest() {
        server.reset();
    }

    @Override
    protected Store open() {
        return settings.store();
    }

    @AfterEach
    void resetServer() {
        server.reset();
    }

    @ParameterizedTest
    @CsvSource({
        "1000, OBJECT_INSERT, cut",
        "1000, OBJECT_INSERT, lost",
        "1000, OBJECT_INSERT, done",
        "1000, OBJECT_INSERT, busy",
        "5500000, UPLOAD_START, lost",
        "5500000, UPLOAD_CHUNK, cut",
        "5500000, UPLOAD_CHUNK, lost",
        "5500000, UPLOAD_CHUNK, busy",
        "5500000, OBJECT_INSERT, cut",
        "5500000, OBJECT_INSERT, lost",
        "5500000, OBJECT_INSERT, done"
    })
    void anUploadArrivesWholeAfterAFault(int size, Call call, String kind) throws IOException {
        Fault fault = server.inject(
                switch (kind) {
                    case "cut" -> Fault.on(call).cutUpload();
                    case "lost" -> Fault.on(call).loseReply();
                    case "done" -> Fault.on(call).answerAfterWork(503, "backendError");
                    default -> Fault.on(call).answer(429, "rateLimitExceeded");
                });

        write("run/a", noise(size));

        assertThat(fault.hits()).isOne();
        assertThat(settings.retried).hasSize(1);
        assertThat(server.object("staging", "tidemark/run/a")).isEqualTo(noise(size));
    }

    @Test
    void aRefusalAfterALostReplyIsOursOnlyIfTheContentIs() {
        server.inject(Fault.on(Call.OBJECT_INSERT).loseReply());
        assertThat(store.putIfAbsent("run/a", "ours")).isEqualTo("ours");
        assertFails(Kind.UNAVAILABLE, () -> write("run/a", noise(4))).contains("exists already");
    }

    @ParameterizedTest
    @ValueSource(ints = {404, 503})
    void anUploadThatLostBytesCannotBeCommitted(int status) {
        server.inject(Fault.on(Call.UPLOAD_CHUNK).after(1).always().answer(status, "backendError"));
        try (Store.Upload upload = store.create("run/a")) {
            Throwable failure = catchThrowable(() -> upload.write(noise(LARGE)));
            server.clearFaults();

            assertFails(Kind.PASSING, upload::commit);
            assertThat(Throwables.getStackTraceAsString(failure)).doesNotContain("upload_id");
        }
        assertThat(server.objects("staging")).isEmpty();
    }

    @Test
    void anUploadSendsAsItGoesInsteadOfHoldingTheFile() throws IOException {
        try (Store.Upload upload = store.create("run/a")) {
            assertThat(server.requests()).isEmpty();
            upload.write(noise(LARGE));
            assertThat(server.requests())
                    .extracting(LoggedRequest::call)
                    .containsExactly(Call.UPLOAD_START, Call.UPLOAD_CHUNK, Call.UPLOAD_CHUNK);
        }
    }

    @Test
    void aDownloadGoesOnAfterAFault() throws IOException {
        write("run/a", noise(LARGE));
        server.inject(Fault.on(Call.OBJECT_READ).after(1).answer(503, "backendError"));
        assertThat(read("run/a")).isEqualTo(noise(LARGE));
        assertThat(server.requests())
                .filteredOn(request -> request.call() == Call.OBJECT_READ)
                .hasSize(3);
    }

    @Test
    void aDownloadThatIsCutShortIsRepeatedAndADamagedOneRefused() throws IOException {
        store.putIfAbsent("run/a", "rows: 10");
        try (FaultProxy proxy = FaultProxy.to(server.endpoint().toString())) {
            store = new Local(URI.create(proxy.endpoint())).store();
            proxy.on("alt=media").cut();
            assertThat(read("run/a")).asString(UTF_8).isEqualTo("rows: 10");
            proxy.on("alt=media").cut();
            assertThat(store.get("run/a")).contains("rows: 10");

            proxy.on("alt=media").rewrite(body -> body.replace("10", "99"));
            assertFails(Kind.PASSING, () -> read("run/a")).contains("damaged");
        }
    }

    @Test
    void anObjectThatGoesWhileItIsReadIsNamed() throws IOException {
        write("run/a", noise(LARGE));
        try (InputStream in = store.open("run/a")) {
            assertThat(in.read()).isNotNegative();
            store.delete(List.of("run/a"));
            assertFails(Kind.UNAVAILABLE, in::readAllBytes).contains("run/a is gone");
        }
    }

    @Test
    void aListingHasEveryPage() {
        List<String> names =
                IntStream.range(1000, 2001).mapToObj(n -> "run/" + n).toList();
        names.forEach(name -> store.putIfAbsent(name, ""));
        Fault secondPage = server.inject(Fault.on(Call.OBJECT_LIST).after(1).answer(503, "backendError"));

        assertThat(store.list("run/")).isEqualTo(names);
        assertThat(secondPage.hits()).isOne();
    }

    @Test
    void aPrefixStaysText() throws IOException {
        settings.prefix = "şe hir+%2F?a=b#'/";
        store = open();
        write("run/small", noise(SMALL));
        write("run/large", noise(LARGE));

        assertThat(server.objects("staging"))
                .containsExactly(settings.prefix + "run/large", settings.prefix + "run/small");
        assertThat(store.list("run/")).containsExactly("run/large", "run/small");
        assertThat(read("run/small")).isEqualTo(noise(SMALL));
        assertThat(store.locate("run/small").getPath()).isEqualTo("/" + settings.prefix + "run/small");
        store.delete(store.list("run/"));
        assertThat(server.objects("staging")).isEmpty();
    }

    @ParameterizedTest
    @EnumSource(names = {"UPLOAD_START", "UPLOAD_CHUNK", "OBJECT_INSERT", "OBJECT_GET", "OBJECT_READ"})
    void anInterruptEndsACallThatHangs(Call call) {
        Fault hang = server.inject(Fault.on(call).hang());
        assertStopsWhenInterrupted(
                () -> {
                    write("run/a", noise(LARGE));
                    read("run/a");
                },
                () -> hang.hits() > 0);
    }

    @Test
    void aMissingBucketIsNamed() {
        settings.bucket = "misspelt";
        store = open();
        assertFails(Kind.NEEDS_FIX, () -> store.list("run/")).contains("gs://misspelt does not exist", "staging");
        assertFails(Kind.NEEDS_FIX, () -> write("run/a", noise(SMALL))).contains("gs://misspelt does not exist");
        assertFails(Kind.NEEDS_FIX, () -> write("run/a", noise(LARGE))).contains("gs://misspelt does not exist");
        assertThat(store.location()).isEmpty();
        assertThat(store.check())
                .extracting(Finding::detail)
                .containsExactly("The bucket gs://misspelt does not exist.");
    }

    @Test
    void checkNamesEachMissingPermissionAndWritesNothing() {
        assertThat(store.location()).contains("US");
        server.deny("storage.buckets.get");
        server.deny("storage.objects.create");

        assertThat(store.check())
                .allMatch(finding -> finding.outcome() == Outcome.FAILED)
                .extracting(Finding::detail)
                .containsExactly(
                        "The permission storage.buckets.get is missing on gs://staging.",
                        "The permission storage.objects.create is missing on gs://staging.");
        assertThat(store.location()).isEmpty();
        assertThat(server.requests()).noneMatch(LoggedRequest::writes);
        assertFails(Kind.NEEDS_FIX, () -> store.putIfAbsent("a", "")).contains("storage.objects.create", "objectUser");
    }

    @Test
    void checkTellsOfSoftDelete() {
        assertThat(store.check()).extracting(Finding::outcome).containsExactly(Outcome.OK);
        server.createBucket("as-created", "US");
        settings.bucket = "as-created";
        assertThat(open().check())
                .filteredOn(finding -> finding.outcome() == Outcome.WARNING)
                .extracting(Finding::detail)
                .singleElement()
                .asString()
                .contains("7 days", "billed");
    }
}
