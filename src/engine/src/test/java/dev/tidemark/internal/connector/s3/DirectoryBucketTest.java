package dev.tidemark.internal.connector.s3;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.net.InetAddresses;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.tidemark.api.CheckReport.Finding;
import dev.tidemark.api.CheckReport.Outcome;
import dev.tidemark.internal.spi.store.Store;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Against a server that has only the rules in which a bucket of S3 Express One Zone differs. */
class DirectoryBucketTest {
    private static final String BUCKET = "lake--use1-az4--x-s3";
    private static final Pattern PREFIX = Pattern.compile("prefix=([^&]*)");

    private final List<String> keys = new CopyOnWriteArrayList<>();
    private HttpServer server;
    private Store store;

    @BeforeEach
    void start() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddresses.forString("127.0.0.1"), 0), 0);
        server.createContext("/", this::serve);
        server.start();
        store = S3StoreTest.at(
                URI.create("http://127.0.0.1:" + server.getAddress().getPort()), BUCKET);
    }

    @AfterEach
    void stop() {
        store.close();
        server.stop(0);
    }

    @Test
    void filesAreWrittenListedAndCheckedAsItDemands() {
        store.put("part-1", "rows");
        store.put("_SUCCESS", "");
        store.abandon("part-");
        assertThat(store.listTop("part-")).containsExactly("part-1");
        assertThat(store.check()).extracting(Finding::outcome).containsExactly(Outcome.OK);
    }

    private void serve(HttpExchange call) throws IOException {
        call.getRequestBody().readAllBytes();
        String query = Objects.toString(call.getRequestURI().getQuery(), "");
        Matcher prefix = PREFIX.matcher(query);
        if (query.startsWith("session")) {
            reply(
                    call,
                    200,
                    "<CreateSessionResult><Credentials><SessionToken>t</SessionToken><SecretAccessKey>s</SecretAccessKey>"
                            + "<AccessKeyId>a</AccessKeyId><Expiration>2999-01-01T00:00:00Z</Expiration></Credentials></CreateSessionResult>");
        } else if (prefix.find() && !prefix.group(1).endsWith("/")) {
            reply(
                    call,
                    400,
                    "<Error><Code>InvalidRequest</Code><Message>The prefix must end in a delimiter</Message></Error>");
        } else if (call.getRequestHeaders().containsKey("Content-MD5")) {
            reply(
                    call,
                    501,
                    "<Error><Code>NotImplemented</Code><Message>Content-MD5 is not supported</Message></Error>");
        } else if (call.getRequestMethod().equals("PUT")) {
            if (call.getRequestHeaders().containsKey("x-amz-checksum-crc32")) {
                keys.add(call.getRequestURI().getPath().substring(BUCKET.length() + 2));
            }
            reply(call, 200, "");
        } else if (query.contains("uploads")) {
            reply(call, 200, "<ListMultipartUploadsResult/>");
        } else {
            reply(
                    call,
                    200,
                    keys.stream()
                            .map(key -> "<Contents><Key>" + key + "</Key></Contents>")
                            .collect(joining("", "<ListBucketResult>", "</ListBucketResult>")));
        }
    }

    private static void reply(HttpExchange call, int status, String xml) throws IOException {
        try (call) {
            call.sendResponseHeaders(status, xml.isEmpty() ? -1 : xml.length());
            call.getResponseBody().write(xml.getBytes(UTF_8));
        }
    }
}
