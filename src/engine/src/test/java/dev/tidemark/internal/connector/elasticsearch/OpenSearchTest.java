package dev.tidemark.internal.connector.elasticsearch;

import static dev.tidemark.api.TidemarkException.Kind.NEEDS_FIX;
import static dev.tidemark.internal.connector.elasticsearch.Sandbox.NOW;
import static dev.tidemark.internal.connector.elasticsearch.Sandbox.at;
import static dev.tidemark.internal.connector.elasticsearch.Sandbox.documents;
import static dev.tidemark.internal.connector.elasticsearch.Sandbox.failure;
import static dev.tidemark.internal.connector.elasticsearch.Sandbox.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.hash.Hashing;
import com.google.common.net.PercentEscaper;
import dev.tidemark.internal.connector.elasticsearch.client.Product;
import dev.tidemark.internal.connector.elasticsearch.client.SearchSettings;
import dev.tidemark.internal.document.CursorKind;
import dev.tidemark.internal.document.Document;
import dev.tidemark.internal.secret.Secret;
import dev.tidemark.internal.settings.Unload;
import dev.tidemark.internal.spi.source.Ruler;
import dev.tidemark.internal.spi.source.Source;
import dev.tidemark.testkit.FaultProxy;
import dev.tidemark.testkit.elasticsearch.ElasticsearchServer;
import java.net.URI;
import java.net.URLDecoder;
import java.util.List;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Against a real OpenSearch, which has no security plug-in. So signatures are checked on the way to it. */
class OpenSearchTest {
    private static final String SECRET_KEY = "a/secret+key";
    private static final Pattern AUTHORIZATION = Pattern.compile(
            "AWS4-HMAC-SHA256 Credential=AKIDEXAMPLE/(\\d{8}/eu-west-1/aoss/aws4_request), SignedHeaders=(\\S+), Signature=(\\w+)");

    @RegisterExtension
    final Sandbox sandbox = new Sandbox(ElasticsearchServer.sharedOpenSearch());

    @Test
    void smallPagesOverSeveralShardsAndIndicesMissNothing() {
        fillTwoIndices();

        assertThat(documents(sandbox.source(sandbox.name + "*")))
                .extracting(Document::key)
                .hasSize(400)
                .doesNotHaveDuplicates();
    }

    @Test
    void soTheyDoWhereShardsCannotBeNamed() {
        fillTwoIndices();
        FaultProxy proxy = sandbox.proxy();
        proxy.on("_shards:").always().answer(400, json("{'error':{'type':'illegal_argument_exception'}}"));

        assertThat(documents(sandbox.source(sandbox.address(proxy.endpoint()), sandbox.name + "*", null)))
                .extracting(Document::key)
                .hasSize(400)
                .doesNotHaveDuplicates();
    }

    @Test
    void soTheyDoWhereTheNodeAllowsNoMorePointsInTime() {
        fillTwoIndices();
        FaultProxy proxy = sandbox.proxy();
        proxy.on("point_in_time?")
                .after(1)
                .answer(
                        429,
                        json(
                                "{'error':{'type':'rejected_execution_exception','reason':'Trying to create too many Point In Time contexts.'}}"));

        assertThat(documents(sandbox.source(sandbox.address(proxy.endpoint()), sandbox.name + "*", null)))
                .extracting(Document::key)
                .hasSize(400)
                .doesNotHaveDuplicates();
        assertThat(sandbox.server
                        .request("GET", "/" + sandbox.name + "/_stats/search", "")
                        .at("/_all/total/search/point_in_time_current")
                        .asInt(-1))
                .isZero();
    }

    @Test
    void aggregationsThatVersionThreeCallsTerminatedEarlyAreWhole() {
        sandbox.series(20, "");
        FaultProxy proxy = sandbox.proxy();
        proxy.on(request -> request.body().contains("aggs"))
                .always()
                .rewrite(reply -> reply.replace(json("{'took'"), json("{'terminated_early':true,'took'")));

        assertThat(sandbox.source(proxy).timeline(Sandbox.cursor("n", CursorKind.SEQUENCE), 99, Ruler.even(2)))
                .extracting(Source.Bucket::documents)
                .containsExactly(10L, 10L);
    }

    @Test
    void theWrongTypeIsTold() {
        sandbox.index("");
        SearchSettings.Server asElasticsearch = at(Product.ELASTICSEARCH, sandbox.server.endpoint());
        Source source = sandbox.source(asElasticsearch, sandbox.name, null);

        assertThat(failure(NEEDS_FIX, () -> source.open(null, NOW)))
                .contains("is OpenSearch", "Set type to opensearch");
        assertThat(failure(NEEDS_FIX, sandbox.catalog(asElasticsearch)::list)).contains("Set type to opensearch");
        assertThat(failure(
                        NEEDS_FIX,
                        sandbox.catalog(at(
                                Product.OPENSEARCH, ElasticsearchServer.shared().endpoint()))::list))
                .contains("is Elasticsearch", "Set type to elasticsearch");
    }

    @Test
    void everyRequestIsSigned() {
        sandbox.create(sandbox.name + "-ş", "{}", "{'name':'名前'}");
        FaultProxy proxy = sandbox.proxy();

        assertThat(documents(signing(proxy, sandbox.name + "*,-other*"))).hasSize(1);
        assertThat(documents(signing(proxy, sandbox.name + "-ş"))).hasSize(1);

        assertThat(proxy.requests()).extracting(FaultProxy.Request::method).contains("GET", "POST", "DELETE");
        assertThat(proxy.requests()).allSatisfy(OpenSearchTest::assertSigned);
    }

    @Test
    void amazonsRefusalIsExplainedAndNotQuoted() {
        FaultProxy proxy = sandbox.proxy();
        proxy.on("/")
                .always()
                .answer(403, json("{'message':'The signature does not match. x-amz-security-token:abc'}"));

        assertThat(failure(NEEDS_FIX, signing(proxy, "a")::declaredTypes))
                .contains("aoss in eu-west-1")
                .doesNotContain("abc");
        assertThat(failure(NEEDS_FIX, sandbox.source(proxy)::declaredTypes)).contains("set region");
    }

    private void fillTwoIndices() {
        sandbox.series(300, "'number_of_shards':3,'max_result_window':7");
        sandbox.create(sandbox.name + "-2", "{}");
        sandbox.server.bulk(sandbox.name + "-2", 100, id -> "{}");
    }

    private Source signing(FaultProxy proxy, String index) {
        var key = new Unload.AccessKey(
                new Secret(Secret.Origin.LITERAL, "AKIDEXAMPLE"), new Secret(Secret.Origin.LITERAL, SECRET_KEY));
        return sandbox.source(
                new SearchSettings.Server(
                        Product.OPENSEARCH,
                        List.of(URI.create(proxy.endpoint())),
                        null,
                        null,
                        null,
                        new SearchSettings.Aws("aoss", "eu-west-1", key, null),
                        SearchSettings.Tls.DEFAULT),
                index,
                null);
    }

    /** Computes the signature from what arrived, by the steps that Amazon documents. */
    private static void assertSigned(FaultProxy.Request request) {
        Matcher authorization = AUTHORIZATION.matcher(request.headers().getFirst("Authorization"));
        assertThat(authorization.matches()).isTrue();
        List<String> signed = Splitter.on(';').splitToList(authorization.group(2));
        assertThat(signed)
                .contains("host", "x-amz-content-sha256", "x-amz-date")
                .doesNotContain("content-length");
        URI target = URI.create(request.target());
        PercentEscaper escaper = new PercentEscaper("-_.~", false);
        String canonical = String.join(
                "\n",
                request.method(),
                new PercentEscaper("-_.~/", false).escape(target.getRawPath()),
                target.getRawQuery() == null
                        ? ""
                        : new TreeMap<>(Splitter.on('&')
                                        .withKeyValueSeparator('=')
                                        .split(target.getRawQuery()))
                                .entrySet().stream()
                                        .map(pair -> pair.getKey() + "="
                                                + escaper.escape(URLDecoder.decode(pair.getValue(), UTF_8)))
                                        .collect(joining("&")),
                signed.stream()
                        .map(name -> name + ":" + request.headers().getFirst(name) + "\n")
                        .collect(joining()),
                authorization.group(2),
                Hashing.sha256().hashBytes(request.bytes().toByteArray()).toString());
        byte[] key = ("AWS4" + SECRET_KEY).getBytes(UTF_8);
        for (String part : Splitter.on('/').split(authorization.group(1))) {
            key = Hashing.hmacSha256(key).hashString(part, UTF_8).asBytes();
        }
        String text = String.join(
                "\n",
                "AWS4-HMAC-SHA256",
                request.headers().getFirst("X-Amz-Date"),
                authorization.group(1),
                Hashing.sha256().hashString(canonical, UTF_8).toString());
        assertThat(authorization.group(3))
                .as(request.target())
                .isEqualTo(Hashing.hmacSha256(key).hashString(text, UTF_8).toString());
    }
}
