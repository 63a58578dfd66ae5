package dev.tidemark.internal.connector.google;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.api.client.http.GenericUrl;
import com.google.common.net.InetAddresses;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.tidemark.api.CommonCode;
import dev.tidemark.api.TidemarkException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;

/** The page that Google sends the browser back to. */
final class LoopbackReceiver implements AutoCloseable {
    private static final String HOST = "127.0.0.1";

    private final String state = UUID.randomUUID().toString();
    private final BlockingQueue<GenericUrl> replies = new ArrayBlockingQueue<>(1);
    private final HttpServer server;

    LoopbackReceiver() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddresses.forString(HOST), 0), 0);
        server.createContext("/", this::answer);
        server.start();
    }

    URI address() {
        return URI.create("http://" + HOST + ":" + server.getAddress().getPort() + "/");
    }

    /** A reply without it comes from some other page, and is ignored. */
    String state() {
        return state;
    }

    String awaitCode(Duration patience) {
        try {
            GenericUrl reply = replies.poll(patience.toMillis(), TimeUnit.MILLISECONDS);
            if (reply == null) {
                throw CommonCode.TIMED_OUT.unavailable("The sign-in was not finished in time.", "Sign in again.", null);
            } else if (reply.getFirst("code") instanceof String code) {
                return code;
            }
            throw CommonCode.UNAUTHENTICATED.needsFix(
                    "The sign-in was refused (" + reply.getFirst("error") + ").",
                    "Sign in again and allow access, or ask who manages the OAuth client.");
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw TidemarkException.stopped();
        }
    }

    @Override
    public void close() {
        server.stop(0);
    }

    private void answer(HttpExchange exchange) throws IOException {
        GenericUrl reply = new GenericUrl(address().resolve(exchange.getRequestURI()));
        boolean expected = state.equals(reply.getFirst("state"));
        byte[] page = (expected ? "You can close this page and go back to Tidemark." : "Not found.").getBytes(UTF_8);
        try (exchange) {
            exchange.getResponseHeaders().set("Content-Type", "text/plain; charset=utf-8");
            exchange.sendResponseHeaders(expected ? 200 : 404, page.length);
            exchange.getResponseBody().write(page);
        }
        if (expected) {
            replies.offer(reply);
        }
    }
}
