package dev.tidemark.internal.connector.elasticsearch;

import static dev.tidemark.api.TidemarkException.Kind.NEEDS_FIX;
import static dev.tidemark.api.TidemarkException.Kind.PASSING;
import static dev.tidemark.api.TidemarkException.Kind.UNAVAILABLE;
import static dev.tidemark.internal.connector.elasticsearch.Sandbox.NOW;
import static dev.tidemark.internal.connector.elasticsearch.Sandbox.at;
import static dev.tidemark.internal.connector.elasticsearch.Sandbox.documents;
import static dev.tidemark.internal.connector.elasticsearch.Sandbox.failure;
import static dev.tidemark.internal.connector.elasticsearch.Sandbox.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.api.CheckReport;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.connector.elasticsearch.client.NetworkFaults;
import dev.tidemark.internal.connector.elasticsearch.client.Product;
import dev.tidemark.internal.connector.elasticsearch.client.SearchSettings;
import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.secret.Secret;
import dev.tidemark.internal.spi.source.Scan;
import dev.tidemark.internal.spi.source.Source;
import dev.tidemark.testkit.FaultProxy;
import java.net.URI;
import java.net.UnknownHostException;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConnectionTest {
    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    private final FaultProxy proxy = sandbox.proxy();

    @Test
    void aPortWhereNothingListensIsNamed() {
        Source source = sandbox.source(proxy);
        proxy.close();

        assertThat(failure(UNAVAILABLE, source::declaredTypes)).contains(proxy.endpoint(), "cannot be reached", "port");
        assertThat(source.check(null))
                .extracting(CheckReport.Finding::outcome)
                .containsExactly(CheckReport.Outcome.FAILED);
    }

    @Test
    void anUnknownHostIsToBeFixedUnlessItOnceAnswered() {
        Throwable unknown = new UnknownHostException("search.invalid");

        assertThat(NetworkFaults.explain(unknown, at("https://search.invalid"), false))
                .hasMessageContaining("https://search.invalid is unknown")
                .returns(NEEDS_FIX, TidemarkException::kind);
        assertThat(NetworkFaults.explain(unknown, at("https://search.invalid"), true)
                        .kind())
                .isEqualTo(PASSING);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            200 | <html>Sign in</html>
            200 | {"status":"ok"}
            200 | []
            204 | ''
            302 | ''
            404 | {"statusCode":404,"error":"Not Found"}
            """)
    void anotherKindOfServerIsRecognised(int status, String body) {
        proxy.on("/").always().answer(status, body);
        Source source = sandbox.source(proxy);

        assertThat(List.<ThrowingCallable>of(
                        source::declaredTypes,
                        () -> source.cursorKind(FieldPath.of("at"), null),
                        () -> source.survey(Scan.full(null), 1, NOW),
                        () -> source.open(null, NOW),
                        sandbox.catalog(at(proxy.endpoint()))::list))
                .allSatisfy(call -> assertThat(failure(NEEDS_FIX, call)).contains("leads to Elasticsearch"));
    }

    @Test
    void aServerWithoutPointsInTimeIsRefused() {
        sandbox.index("");
        proxy.on("/_pit").answer(400, json("{'error':'no handler found for uri [/a/_pit] and method [POST]'}"));

        assertThat(failure(NEEDS_FIX, () -> sandbox.source(proxy).open(null, NOW)))
                .contains("7.17 or later");
    }

    @Test
    void aGatewayMayAddAPath() {
        sandbox.series(3, "");
        FaultProxy gateway = sandbox.closing(FaultProxy.to(sandbox.server.endpoint(), "/search/eu"));

        assertThat(documents(sandbox.source(gateway))).hasSize(3);
    }

    @ParameterizedTest
    @ValueSource(strings = {"aWQ6a2V5", "id:key", "ApiKey aWQ6a2V5\n"})
    void anApiKeyIsSentHoweverItWasCopied(String key) {
        sandbox.index("");

        withKey(key).declaredTypes();

        assertThat(proxy.requests())
                .extracting(request -> request.headers().getFirst("Authorization"))
                .containsOnly("ApiKey aWQ6a2V5");
    }

    @Test
    void aKeyThatIsRefusedOrBrokenIsNotShown() {
        proxy.on("/").answer(401, json("{'error':{'type':'security_exception','reason':'invalid key c2VjcmV0'}}"));

        assertThat(failure(NEEDS_FIX, withKey("c2VjcmV0")::declaredTypes))
                .contains("API key")
                .doesNotContain("c2Vj");
        assertThat(failure(NEEDS_FIX, withKey("c2Vj\r\ncmV0")::declaredTypes))
                .contains("apiKey")
                .doesNotContain("c2Vj");
        assertThat(proxy.requests()).hasSize(1);
    }

    @Test
    void pagesAreCompressedOnlyForAnotherMachine() {
        sandbox.series(500, "");

        assertThat(encodingsOfPages(proxy.endpoint())).containsOnlyNulls();
        assertThat(encodingsOfPages(asIfRemote(proxy.endpoint()))).containsOnly("gzip");
        assertThat(documents(sandbox.source(at(asIfRemote(sandbox.server.endpoint())), sandbox.name, null)))
                .isEqualTo(sandbox.documents());
    }

    private List<String> encodingsOfPages(String url) {
        proxy.reset();
        documents(sandbox.source(at(url), sandbox.name, null));
        return proxy.requests().stream()
                .filter(Sandbox::isPage)
                .map(request -> request.headers().getFirst("Accept-Encoding"))
                .toList();
    }

    /** A short spelling of the same loopback address. Like a name with an underscore, it is no host to {@link URI}. */
    private static String asIfRemote(String endpoint) {
        return endpoint.replace("127.0.0.1", "127.1");
    }

    private Source withKey(String key) {
        Secret secret = new Secret(Secret.Origin.LITERAL, key);
        List<URI> urls = List.of(URI.create(proxy.endpoint()));
        return sandbox.source(
                new SearchSettings.Server(
                        Product.ELASTICSEARCH, urls, null, null, secret, null, SearchSettings.Tls.DEFAULT),
                sandbox.name,
                null);
    }
}
