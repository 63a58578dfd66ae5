package dev.tidemark.internal.connector.google;

import static dev.tidemark.internal.spi.warehouse.Failures.assertFails;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.tidemark.api.CheckReport.Finding;
import dev.tidemark.api.CheckReport.Outcome;
import dev.tidemark.api.TidemarkException.Kind;
import dev.tidemark.internal.secret.Secrets;
import dev.tidemark.internal.settings.GoogleLogin;
import dev.tidemark.internal.spi.warehouse.Warehouse;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The endpoint names something other than Google's services, or a proxy answers in their place. */
class WrongServerTest {
    private record Page(int status, String body) {}

    /** Served in order, and the last for ever. */
    private final Queue<Page> pages = new ConcurrentLinkedQueue<>();

    private volatile Map<String, List<String>> headers = Map.of();
    private HttpServer server;
    private URI endpoint;
    private Local settings;

    @BeforeEach
    void start() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            try (exchange) {
                Page page = pages.size() > 1 ? pages.remove() : pages.element();
                exchange.getResponseHeaders().set("Content-Type", "text/html");
                exchange.getResponseHeaders().putAll(headers);
                exchange.sendResponseHeaders(page.status(), 0);
                exchange.getResponseBody().write(page.body().getBytes(UTF_8));
            }
        });
        server.start();
        endpoint = URI.create("http://127.0.0.1:" + server.getAddress().getPort());
        settings = new Local(endpoint);
    }

    @AfterEach
    void stop() {
        server.stop(0);
    }

    @Test
    void anAddressWhereNothingListensIsNamedAtOnce() {
        server.stop(0);

        assertFails(Kind.UNAVAILABLE, settings.warehouse()::now).contains("BigQuery at " + endpoint, "endpoint");
        assertFails(Kind.UNAVAILABLE, () -> settings.store().list("run/")).contains("Cloud Storage at " + endpoint);
        assertThat(settings.warehouse().check("US"))
                .extracting(Finding::outcome)
                .containsExactly(Outcome.FAILED);
        assertThat(settings.store().check()).extracting(Finding::outcome).containsExactly(Outcome.FAILED);
        assertThat(settings.retried).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(ints = {403, 404, 405})
    void aPageOfErrorsIsNeverTakenForAMissingTableOrFile(int status) {
        pages.add(new Page(status, "<html>No</html>"));
        Warehouse warehouse = settings.warehouse();

        assertFails(Kind.NEEDS_FIX, () -> warehouse.describe(warehouse.target()))
                .contains("" + status, "endpoint");
        assertFails(Kind.NEEDS_FIX, warehouse::requireUsable).contains("" + status, "endpoint");
        assertFails(Kind.NEEDS_FIX, () -> settings.store().list("run/")).contains("" + status, "endpoint");
    }

    @ParameterizedTest
    @ValueSource(strings = {"<html>Welcome</html>", "{\"location\": \"EU\", \"datasetReference\": {"})
    void aReplyThatIsNotWholeJsonIsNotBelieved(String body) {
        pages.add(new Page(200, body));
        assertFails(Kind.PASSING, settings.warehouse()::requireUsable).contains("not JSON", "endpoint");
        assertFails(Kind.PASSING, settings.store()::location).contains("not JSON", "endpoint");
    }

    @Test
    void aGatewaysErrorWithoutJsonPasses() {
        pages.add(new Page(502, "Bad Gateway"));
        pages.add(new Page(200, "{\"name\": \"staging\", \"location\": \"EU\"}"));
        assertThat(settings.store().location()).contains("EU");
        assertThat(settings.retried).hasSize(1);
    }

    @Test
    void aDownloadIsRefusedInPlainText() {
        pages.add(new Page(404, "No such object: staging/tidemark/a"));
        pages.add(new Page(403, "The caller does not have storage.objects.get access."));
        assertThat(settings.store().get("a")).isEmpty();
        assertFails(Kind.NEEDS_FIX, () -> settings.store().get("a")).contains("storage.objects.get", "objectUser");
    }

    @Test
    void aDamagedManifestIsReadAgain() {
        // The CRC32C of the nine digits is the check value of that algorithm, e3069283.
        headers = Map.of("X-goog-hash", List.of("crc32c=4waSgw=="));
        pages.add(new Page(200, "123456780"));
        pages.add(new Page(200, "123456789"));
        assertThat(settings.store().get("manifest")).contains("123456789");
    }

    @Test
    void aCallThatNeverEndsIsGivenUp() {
        GoogleHttp http = new GoogleHttp(
                "BigQuery",
                endpoint,
                new GoogleLogin.None(),
                new Secrets(Map.of(), entry -> Optional.empty()),
                refusal -> null);
        Semaphore never = new Semaphore(0);
        assertFails(
                        Kind.PASSING,
                        () -> http.call(Duration.ofMillis(1), () -> {
                            never.acquireUninterruptibly();
                            return "late";
                        }))
                .contains("did not answer in time");
        never.release();
    }
}
