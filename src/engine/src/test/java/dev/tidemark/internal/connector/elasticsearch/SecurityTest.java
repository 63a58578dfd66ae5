package dev.tidemark.internal.connector.elasticsearch;

import static dev.tidemark.api.TidemarkException.Kind.NEEDS_FIX;
import static dev.tidemark.internal.connector.elasticsearch.Sandbox.NOW;
import static dev.tidemark.internal.connector.elasticsearch.Sandbox.at;
import static dev.tidemark.internal.connector.elasticsearch.Sandbox.cursor;
import static dev.tidemark.internal.connector.elasticsearch.Sandbox.documents;
import static dev.tidemark.internal.connector.elasticsearch.Sandbox.failure;
import static dev.tidemark.internal.spi.source.SourceContract.readAll;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsParameters;
import com.sun.net.httpserver.HttpsServer;
import dev.tidemark.api.CheckReport;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.connector.elasticsearch.client.Product;
import dev.tidemark.internal.connector.elasticsearch.client.SearchSettings;
import dev.tidemark.internal.connector.elasticsearch.client.Trust;
import dev.tidemark.internal.document.Cursor;
import dev.tidemark.internal.document.CursorKind;
import dev.tidemark.internal.document.Document;
import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.document.Times;
import dev.tidemark.internal.secret.Secret;
import dev.tidemark.internal.spi.source.Catalog;
import dev.tidemark.internal.spi.source.Scan;
import dev.tidemark.internal.spi.source.Source;
import dev.tidemark.internal.support.Json;
import dev.tidemark.testkit.elasticsearch.Account;
import dev.tidemark.testkit.elasticsearch.ElasticsearchServer;
import dev.tidemark.testkit.elasticsearch.PrivateAuthority;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import javax.net.ssl.SSLParameters;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** Against a real server with TLS and users. */
class SecurityTest {
    private static ElasticsearchServer server;

    @RegisterExtension
    final Sandbox sandbox = new Sandbox(server);

    @BeforeAll
    static void start() {
        server = ElasticsearchServer.startSecured();
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @Test
    void theRecommendedRoleCanDoEverything() {
        sandbox.series(20, "");
        Source source = sandbox.source(as(Account.EXPORTER), sandbox.name + "*", null);

        assertThat(source.check(FieldPath.of("at")))
                .extracting(CheckReport.Finding::outcome)
                .containsOnly(CheckReport.Outcome.OK);
        assertThat(readAll(source, Scan.full(cursor("at", CursorKind.TIMESTAMP)), 2))
                .hasSize(20);
        assertThat(sandbox.catalog(as(Account.EXPORTER)).list())
                .contains(new Catalog.Entry(sandbox.name, "index", 20L));
        assertThat(server.request("GET", "/" + sandbox.name + "/_stats/search", "")
                        .at("/_all/total/search/open_contexts")
                        .asInt(-1))
                .isZero();
    }

    @Test
    void aRoleThatMayOnlyReadGetsTheSameDocuments() {
        sandbox.index(
                "'at':{'type':'date','format':'dd/MM/yyyy HH:mm||epoch_second'},'n':{'type':'long'},"
                        + "'p':{'type':'geo_point'},'fine':{'type':'date'},'tags':{'type':'flattened'},"
                        + "'lines':{'type':'nested','properties':{'on':{'type':'date','format':'yyyyMMdd'}}}",
                "{'at':'02/03/2025 04:05','n':'5','p':[120,10],'lines':[{'on':'20250302'},{'on':20250101}]}",
                "{'at':[1740888360,null,1740888300],'fine':'2025-03-02T04:05:06.123456Z','tags':{'a.b':1},'s':'x'}");
        Source reader = source(as(Account.READER));
        Cursor at = cursor("at", CursorKind.TIMESTAMP);

        Function<Document, List<Object>> whole =
                found -> List.of(found.key(), found.id(), found.readAt(), found.fields());
        assertThat(documents(reader))
                .map(whole)
                .hasSize(2)
                .isEqualTo(documents(source(as(Account.EXPORTER))).stream()
                        .map(whole)
                        .toList());
        assertThat(reader.greatest(at, Times.micros(NOW))).hasValue(1_740_888_360_000_000L);
        assertThat(reader.check(at.field()))
                .noneMatch(finding -> finding.outcome() == CheckReport.Outcome.FAILED)
                .anyMatch(finding -> finding.remedy().contains("view_index_metadata"));
        assertThat(documents(sandbox.source(as(Account.READER), sandbox.name + "*", null)))
                .isEqualTo(documents(reader));
        assertThat(sandbox.catalog(as(Account.READER)).list()).contains(new Catalog.Entry(sandbox.name, "index", 2L));
    }

    @Test
    void aRoleThatMayOnlyReadGetsMistypedDatesAsWrittenToo() {
        sandbox.index("'at':{'type':'date','format':'yyyy-MM-DD[ HH]'}", "{'at':'2025-05-02'}");
        Source reader = source(as(Account.READER));

        assertThat(Sandbox.field("at", documents(reader))).containsExactly(Sandbox.time("2025-05-02T00:00:00Z"));
        assertThat(reader.greatest(cursor("at", CursorKind.TIMESTAMP), Times.micros(NOW)))
                .hasValue(1_746_144_000_000_000L);
    }

    @Test
    void aRoleOnAnAliasAloneGetsEveryDocument() {
        sandbox.series(60, "'number_of_shards':3,'max_result_window':7");
        sandbox.create(sandbox.name + "-2", "{}", "{}", "{}");
        server.request("PUT", "/" + sandbox.name + "*/_alias/" + sandbox.name + "-alias", "");
        Source source = sandbox.source(as(Account.GUEST), sandbox.name + "-alias", null);

        assertThat(readAll(source, Scan.full(null), 3))
                .extracting(Document::key)
                .hasSize(62)
                .doesNotHaveDuplicates();
        assertThat(source.check(FieldPath.of("at")))
                .extracting(CheckReport.Finding::outcome)
                .containsOnly(CheckReport.Outcome.OK);
    }

    @Test
    void aRoleThatMayOnlyReadStillLearnsWhenAnIndexIsRebuilt() {
        sandbox.index("");
        String uuid = server.request("GET", "/" + sandbox.name + "/_settings", "")
                .findPath("uuid")
                .asText();

        assertThat(Json.read(source(as(Account.READER)).open(null, NOW).id(), JsonNode.class)
                        .at("/layout/identities/" + sandbox.name)
                        .asText())
                .isNotEmpty()
                .isEqualTo(uuid);
    }

    @Test
    void theCertificateIsCheckedForTheServerNameInPlaceOfTheHost() {
        sandbox.series(1, "");
        Path authority = server.authority().certificate();
        String tunnel = server.endpoint().replace("127.0.0.1", "localhost");

        assertThat(documents(source(login(
                        Account.EXPORTER, tunnel, new SearchSettings.Tls(authority, null, "127.0.0.1", null, null)))))
                .hasSize(1);
        assertThat(failure(
                        NEEDS_FIX,
                        source(login(
                                Account.EXPORTER,
                                server.endpoint(),
                                new SearchSettings.Tls(authority, null, "other.example", null, null)))::declaredTypes))
                .contains("is for another host");
    }

    @Test
    void aClientCertificateIsShownWithItsKeyInEitherForm() throws IOException {
        Path certificate = server.authority().certificate().resolveSibling("server.pem");
        String pkcs8 = Files.readString(certificate.resolveSibling("server.key"));
        byte[] wrapped = Base64.getMimeDecoder().decode(pkcs8.replaceAll("-----.*-----", ""));
        String bare = "-----BEGIN RSA PRIVATE KEY-----\r\n"
                + Base64.getMimeEncoder().encodeToString(Arrays.copyOfRange(wrapped, 26, wrapped.length))
                + "\r\n-----END RSA PRIVATE KEY-----";
        String gateway = gatewayThatNeedsAClientCertificate();
        Function<String, Source> withKey = key -> source(login(
                Account.EXPORTER,
                gateway,
                new SearchSettings.Tls(
                        server.authority().certificate(),
                        null,
                        null,
                        certificate,
                        new Secret(Secret.Origin.LITERAL, key))));

        assertThat(withKey.apply(pkcs8).declaredTypes()).containsOnlyKeys(FieldPath.of("n"));
        assertThat(withKey.apply(bare).declaredTypes()).containsOnlyKeys(FieldPath.of("n"));
        assertThat(failure(NEEDS_FIX, withKey.apply("client.key")::declaredTypes))
                .contains("${file:PATH}");
        assertThat(failure(
                        TidemarkException.Kind.PASSING,
                        source(trusting(gateway, server.authority().certificate(), null))::declaredTypes))
                .contains("clientCertificate");
    }

    @Test
    void aMissingPrivilegeIsNamed() {
        sandbox.series(1, "");
        Source source = source(as(Account.ONLOOKER));

        assertThat(failure(NEEDS_FIX, () -> documents(source))).contains("the user onlooker", "index privilege read");
        assertThat(source.check(null)).last().returns(CheckReport.Outcome.FAILED, CheckReport.Finding::outcome);
        assertThat(sandbox.catalog(as(Account.ONLOOKER)).list())
                .contains(new Catalog.Entry(sandbox.name, "index", null));
    }

    @Test
    void wrongCredentialsAreNeitherRetriedNorShown() {
        var tls = new SearchSettings.Tls(server.authority().certificate(), null, null, null, null);
        List<URI> urls = List.of(URI.create(server.endpoint()));
        Secret wrong = new Secret(Secret.Origin.LITERAL, "hunter2:x");
        Map.of(
                        new SearchSettings.Server(Product.ELASTICSEARCH, urls, "exporter", wrong, null, null, tls),
                        "password of the user exporter",
                        new SearchSettings.Server(Product.ELASTICSEARCH, urls, null, null, wrong, null, tls),
                        "did not accept the API key",
                        new SearchSettings.Server(Product.ELASTICSEARCH, urls, null, null, null, null, tls),
                        "needs credentials")
                .forEach((address, cause) -> assertThat(failure(NEEDS_FIX, source(address)::declaredTypes))
                        .contains(cause)
                        .doesNotContain("hunter2"));
        assertThat(sandbox.retried).isEmpty();
    }

    @Test
    void aCloudIdAndAFingerprintServe() {
        sandbox.series(2, "");
        String parts = "0.0.1:" + URI.create(server.endpoint()).getPort() + "$127$kibana";
        URI url = ClusterAddresses.cloudId("shop:" + Base64.getEncoder().encodeToString(parts.getBytes(UTF_8)));

        assertThat(documents(
                        source(trusting(url.toString(), null, server.authority().fingerprint()))))
                .hasSize(2);
    }

    @Test
    void noOtherAuthorityIsTrusted(@TempDir Path folder) {
        PrivateAuthority other = PrivateAuthority.createIn(folder);

        assertThat(List.of(
                        trusting(server.endpoint(), null, null),
                        trusting(server.endpoint(), other.certificate(), null),
                        trusting(server.endpoint(), null, other.fingerprint())))
                .allSatisfy(address -> assertThat(failure(NEEDS_FIX, source(address)::declaredTypes))
                        .contains("is not trusted", "caCertificate or caFingerprint"));

        X509Certificate[] padded = {
            first(folder.resolve("server.pem")), first(server.authority().certificate())
        };
        assertThatThrownBy(() ->
                        new Trust.Fingerprint(server.authority().fingerprint()).checkServerTrusted(padded, "ECDHE_RSA"))
                .isInstanceOf(CertificateException.class);
    }

    @Test
    void theHostNameIsCheckedUnderAFingerprintToo() {
        String url = server.endpoint().replace("127.0.0.1", "localhost");

        assertThat(failure(
                        NEEDS_FIX, source(trusting(url, null, server.authority().fingerprint()))::declaredTypes))
                .contains("is for another host");
    }

    @Test
    void theWrongSchemeIsNamed() {
        String plain = server.endpoint().replace("https:", "http:");
        String secure = ElasticsearchServer.shared().endpoint().replace("http:", "https:");

        assertThat(failure(NEEDS_FIX, source(at(plain))::declaredTypes)).contains("Write https://");
        assertThat(failure(NEEDS_FIX, source(at(secure))::declaredTypes)).contains("Write http://");
    }

    @Test
    void takesACertificateAsEditorsSaveItAndNamesAFileThatIsNone(@TempDir Path folder) throws IOException {
        sandbox.series(1, "");
        String pem = Files.readString(server.authority().certificate());
        Path saved =
                Files.writeString(folder.resolve("my ca.crt"), "\uFEFF" + pem.replaceAll("\r?\n", "\r\n") + "\r\n");
        Path notes = Files.writeString(folder.resolve("notes.txt"), "no certificate");

        assertThat(documents(source(trusting(server.endpoint(), saved, null)))).hasSize(1);
        assertThat(failure(NEEDS_FIX, source(trusting(server.endpoint(), notes, null))::declaredTypes))
                .contains("notes.txt holds no certificate");
        assertThat(failure(
                        NEEDS_FIX, source(trusting(server.endpoint(), folder.resolve("absent"), null))::declaredTypes))
                .contains("absent is missing");
    }

    private String gatewayThatNeedsAClientCertificate() throws IOException {
        HttpsServer gateway = HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        gateway.setHttpsConfigurator(new HttpsConfigurator(server.authority().trust()) {
            @Override
            public void configure(HttpsParameters connection) {
                SSLParameters parameters = getSSLContext().getDefaultSSLParameters();
                parameters.setNeedClientAuth(true);
                connection.setSSLParameters(parameters);
            }
        });
        gateway.createContext("/", exchange -> {
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody()
                    .write(Sandbox.json("{'i':{'mappings':{'properties':{'n':{'type':'long'}}}}}")
                            .getBytes(UTF_8));
            exchange.close();
        });
        gateway.start();
        sandbox.closing(() -> gateway.stop(0));
        return "https://127.0.0.1:" + gateway.getAddress().getPort();
    }

    private Source source(SearchSettings.Server address) {
        return sandbox.source(address, sandbox.name, null);
    }

    private static SearchSettings.Server as(Account account) {
        return login(account, server.endpoint(), server.authority().certificate(), null);
    }

    private static SearchSettings.Server trusting(String url, Path certificate, String fingerprint) {
        return login(Account.EXPORTER, url, certificate, fingerprint);
    }

    private static SearchSettings.Server login(Account account, String url, Path certificate, String fingerprint) {
        return login(account, url, new SearchSettings.Tls(certificate, fingerprint, null, null, null));
    }

    private static SearchSettings.Server login(Account account, String url, SearchSettings.Tls tls) {
        Secret password = new Secret(Secret.Origin.LITERAL, account.password());
        return new SearchSettings.Server(
                Product.ELASTICSEARCH, List.of(URI.create(url)), account.user(), password, null, null, tls);
    }

    private static X509Certificate first(Path pem) {
        try (InputStream content = Files.newInputStream(pem)) {
            return (X509Certificate) CertificateFactory.getInstance("X.509").generateCertificate(content);
        } catch (IOException | CertificateException e) {
            throw new AssertionError(e);
        }
    }
}
