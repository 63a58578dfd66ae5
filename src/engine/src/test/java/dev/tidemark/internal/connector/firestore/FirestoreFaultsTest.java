package dev.tidemark.internal.connector.firestore;

import static dev.tidemark.internal.spi.source.SourceContract.plan;
import static dev.tidemark.internal.spi.source.SourceContract.readAll;
import static dev.tidemark.internal.spi.source.SourceContract.readBatch;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.HttpServer;
import dev.tidemark.api.CheckReport.Finding;
import dev.tidemark.api.CheckReport.Outcome;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.api.TidemarkException.Kind;
import dev.tidemark.internal.connector.firestore.FirestoreSettings.Condition;
import dev.tidemark.internal.connector.firestore.reading.Ranges;
import dev.tidemark.internal.document.Cursor;
import dev.tidemark.internal.document.CursorKind;
import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.document.Value;
import dev.tidemark.internal.settings.GoogleLogin;
import dev.tidemark.internal.spi.source.Batch;
import dev.tidemark.internal.spi.source.Catalog;
import dev.tidemark.internal.spi.source.Ruler;
import dev.tidemark.internal.spi.source.Scan;
import dev.tidemark.internal.spi.source.Snapshot;
import dev.tidemark.internal.spi.source.SnapshotLostException;
import dev.tidemark.internal.spi.source.Source;
import dev.tidemark.internal.spi.source.Survey;
import dev.tidemark.internal.support.Retries;
import dev.tidemark.testkit.firestore.Fault;
import dev.tidemark.testkit.firestore.FirestoreServer;
import dev.tidemark.testkit.firestore.Project;
import io.grpc.Status;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FirestoreFaultsTest {
    private static final FieldPath UPDATED_AT = FieldPath.of("updatedAt");
    private static final Cursor CURSOR = new Cursor(UPDATED_AT, CursorKind.TIMESTAMP);
    private static final Scan ALL = Scan.full(null);
    private static final Instant NOW = Instant.EPOCH;

    private final Fixture fixture = new Fixture(FirestoreServer.shared());
    private final Project project = FirestoreServer.shared().project(fixture.project);
    private final Source source = fixture.source("orders");

    @AfterEach
    void close() {
        fixture.close();
    }

    @Test
    void aStreamThatKeepsBreakingGoesOnAfterItsLastDocument() {
        Supplier<List<Long>> read = prepare(source, 300);
        long billed = project.billedReads();
        project.fail(20, Fault.unavailableAfter(7));

        assertThat(read.get()).isEqualTo(numbers(300));
        assertThat(fixture.retried).hasSize(20).allMatch(problem -> problem.contains("UNAVAILABLE"));
        assertThat(project.billedReads() - billed).isEqualTo(300);
    }

    @Test
    void exhaustionIsWaitedOutButNotForEver() {
        Supplier<List<Long>> read = prepare(source, 10);
        project.fail(3, Fault.resourceExhausted());
        assertThat(read.get()).isEqualTo(numbers(10));
        assertThat(fixture.retried).hasSize(3);

        project.refuse(Status.RESOURCE_EXHAUSTED.withDescription("Quota exceeded."));
        long calls = project.readCalls();

        assertThat(failure(read)).hasMessageContainingAll("Quota exceeded", "fewer readers");
        assertThat(project.readCalls() - calls)
                .as("the client adds no retries of its own")
                .isEqualTo(8);
    }

    @Test
    void aSilentStreamIsGivenUpAndResumed() {
        Supplier<List<Long>> read = prepare(fixture.source("orders", Duration.ofSeconds(2), Ranges.LONGEST_COUNT), 10);
        project.fail(Fault.hangAfter(4));

        assertThat(read.get()).isEqualTo(numbers(10));
        assertThat(fixture.retried).anyMatch(problem -> problem.contains("sent nothing for 2 seconds"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"read", "count", "parallel counts", "listing"})
    void anInterruptEndsACallThatHangs(String call) throws Exception {
        Supplier<List<Long>> read = prepare(source, 10);
        long calls = project.readCalls();
        project.fail(3, Fault.hangAfter(0));
        CompletableFuture<TidemarkException> outcome = new CompletableFuture<>();
        try (Catalog catalog = new FirestoreCatalog(fixture.server("(default)"), Fixture.NO_SECRETS, fixture.retries)) {
            Map<String, Supplier<?>> actions = Map.of(
                    "read",
                    read,
                    "count",
                    () -> source.survey(ALL, 1, NOW),
                    "parallel counts",
                    () -> source.cursorKind(UPDATED_AT, null),
                    "listing",
                    catalog::list);
            Thread caller = new Thread(() -> outcome.complete(failure(actions.get(call))));
            caller.start();
            await().until(() -> project.readCalls() > calls);

            caller.interrupt();

            assertThat(outcome.get(30, TimeUnit.SECONDS).kind()).isEqualTo(Kind.STOPPED);
        }
    }

    @Test
    void aServerThatRestartsIsDialledAgain() {
        AtomicReference<FirestoreServer> server = new AtomicReference<>(FirestoreServer.start(0));
        String address = server.get().hostAndPort();
        server.get().project(fixture.project).generateOrders("orders", 5);
        Retries restarting = new Retries(Duration.ofMillis(100), (problem, attempt, delay) -> {
            if (attempt == 3) {
                server.set(FirestoreServer.start(Integer.parseInt(address.substring(address.indexOf(':') + 1))));
                server.get().project(fixture.project).generateOrders("orders", 6);
            }
        });
        try (Source patient =
                new FirestoreSource(at(address, new GoogleLogin.None()), Fixture.NO_SECRETS, restarting)) {
            assertThat(patient.survey(ALL, 0, NOW).documents()).isEqualTo(5);
            server.get().close();

            assertThat(patient.survey(ALL, 0, NOW).documents()).isEqualTo(6);
        } finally {
            server.get().close();
        }
    }

    @Test
    void aPlainCollectionNeedsOnlyTheAutomaticIndexes() {
        fixture.write(200, i -> "orders/" + i, i -> Map.of("updatedAt", Fixture.timestamp(NOW.plusSeconds(i))));
        project.requireIndexes();

        assertThat(source.check(UPDATED_AT)).allMatch(finding -> finding.outcome() == Outcome.OK);
        assertThat(readAll(source, Scan.full(CURSOR), 4)).hasSize(200);
        assertThat(readAll(source, Scan.startingAt(CURSOR, 0), 4)).hasSize(200);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void checkLinksToEveryIndexThatARunLacks(boolean filtered) {
        fixture.write(
                60,
                i -> "shops/s/orders/" + i,
                i -> Map.of("total", i, "updatedAt", Fixture.timestamp(NOW.plusSeconds(i))));
        project.requireIndexes();
        Condition[] where = filtered
                ? new Condition[] {new Condition(FieldPath.of("total"), ">=", new Value.Int(0))}
                : new Condition[0];
        Source orders = fixture.source("shops/{shop}/orders", where);

        TidemarkException refusal = failure(() -> orders.greatest(CURSOR, Long.MAX_VALUE));
        List<Finding> missing = orders.check(UPDATED_AT).stream()
                .filter(finding -> finding.outcome() == Outcome.FAILED)
                .toList();
        missing.forEach(finding -> project.createIndex(finding.remedy()));

        assertThat(refusal.kind()).isEqualTo(Kind.NEEDS_FIX);
        assertThat(refusal.remedy()).contains("https://console.firebase.google.com/");
        assertThat(missing).hasSize(filtered ? 3 : 2);
        assertThat(orders.greatest(CURSOR, Long.MAX_VALUE)).hasValue(59_000_000);
        assertThat(orders.timeline(CURSOR, Long.MAX_VALUE, Ruler.even(2))).hasSize(2);
        assertThat(readAll(orders, Scan.full(CURSOR), 2)).hasSize(60);
        assertThat(readAll(orders, Scan.startingAt(CURSOR, 0), 2)).hasSize(60);
        assertThat(fixture.retried).isEmpty();
    }

    @Test
    void anIndexThatIsBeingBuiltIsAMatterOfTime() {
        String link =
                "https://console.firebase.google.com/v1/r/project/p/firestore/databases/d/indexes?create_composite=Ck";
        project.refuse(Status.FAILED_PRECONDITION.withDescription(
                "The query requires an index. That index is currently building and cannot be used yet. See its status here: "
                        + link));

        TidemarkException failure = failure(() -> source.greatest(CURSOR, 0));

        assertThat(failure.kind()).isEqualTo(Kind.UNAVAILABLE);
        assertThat(failure.remedy()).endsWith(link);
    }

    @Test
    void onlyBatchesThatNeedOneReadTimeLoseIt() {
        fixture.write(5, i -> "orders/" + i, i -> Map.of("total", i));
        Source filtered = fixture.source("orders", new Condition(FieldPath.of("total"), ">", new Value.Int(0)));
        Scan scan = new Scan(null, null, true, null);
        Snapshot old = source.open(null, NOW);
        project.expireReadTimes();

        assertThat(readBatch(source, scan, plan(source, scan, 1).get(0), old)).hasSize(5);
        Batch batch = plan(filtered, scan, 1).get(0);
        assertThatThrownBy(() -> readBatch(filtered, scan, batch, old)).isInstanceOf(SnapshotLostException.class);
        assertThat(readBatch(filtered, scan, batch, filtered.open(old, NOW))).hasSize(4);
    }

    @Test
    void aMissingPermissionNamesTheRole() {
        project.denyPermission();

        assertNeedsFix(source, fixture.project, "roles/datastore.viewer");
    }

    @Test
    void aWrongDatabaseIsNamed() {
        project.removeDatabase("(default)");

        assertNeedsFix(source, "no database (default) in project " + fixture.project, "source.project");
    }

    @Test
    void aFilterThatCannotWorkSaysWhy() {
        Value none = new Value.Array(List.of());

        assertThat(failure(() -> fixture.source("orders", new Condition(UPDATED_AT, "in", none))
                        .survey(ALL, 1, NOW)))
                .hasMessageContainingAll("refused the query", "comparison values", "where");
        assertThat(failure(() -> fixture.source("orders", new Condition(UPDATED_AT, "<", Value.NULL))
                        .survey(ALL, 1, NOW)))
                .hasMessageContainingAll("cannot compare updatedAt with null", "== or !=");
        assertThat(failure(() -> fixture.source("a/{a}/b", new Condition(FieldPath.of("{a}"), "==", none))
                        .survey(ALL, 1, NOW)))
                .hasMessageContainingAll("{a}", "in place of the wildcard");
    }

    @Test
    void aWrongAddressFailsAtOnce() throws IOException {
        HttpServer other = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        other.start();
        String address = "127.0.0.1:" + other.getAddress().getPort();
        Supplier<Survey> survey =
                () -> fixture.source(at(address, new GoogleLogin.None())).survey(ALL, 1, NOW);

        TidemarkException notFirestore = failure(survey);
        other.stop(0);
        TidemarkException nobody = failure(survey);

        assertThat(notFirestore).hasMessageContainingAll(address, "source.emulator");
        assertThat(nobody).hasMessageContainingAll(address, "cannot be reached", "Start the emulator");
        assertThat(fixture.retried).isEmpty();
        assertNeedsFix(
                fixture.source(at("127.0.0.1", new GoogleLogin.None())),
                "is not a host and a port",
                "FIRESTORE_EMULATOR_HOST");
    }

    private FirestoreSettings at(String emulator, GoogleLogin login) {
        return new FirestoreSettings(
                new FirestoreSettings.Server(fixture.project, "(default)", login, emulator),
                "orders",
                false,
                List.of());
    }

    private void assertNeedsFix(Source wrong, String problem, String remedy) {
        TidemarkException failure = failure(() -> wrong.survey(ALL, 1, NOW));

        assertThat(failure.kind()).isEqualTo(Kind.NEEDS_FIX);
        assertThat(failure.problem()).contains(problem);
        assertThat(failure.remedy()).contains(remedy);
        assertThat(wrong.check(UPDATED_AT)).containsExactly(Finding.failed("Firestore", failure));
        assertThat(fixture.retried).isEmpty();
    }

    /** Plans now, and reads when asked, so that faults meet the reading alone. */
    private Supplier<List<Long>> prepare(Source orders, int documents) {
        project.generateOrders("orders", documents);
        Batch batch = plan(orders, ALL, 1).get(0);
        Snapshot snapshot = orders.open(null, NOW);
        return () -> readBatch(orders, ALL, batch, snapshot).stream()
                .map(document -> ((Value.Int) document.fields().fields().get("number")).value())
                .toList();
    }

    private static List<Long> numbers(int count) {
        return LongStream.range(0, count).boxed().toList();
    }

    private static TidemarkException failure(Supplier<?> action) {
        return catchThrowableOfType(TidemarkException.class, action::get);
    }
}
