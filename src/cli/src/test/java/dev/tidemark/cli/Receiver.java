package dev.tidemark.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Streams;
import com.google.common.net.InetAddresses;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** A webhook and a dead man's switch on this machine. */
final class Receiver implements AutoCloseable {
    static final String TOKEN = "classified";

    final AtomicInteger heartbeats = new AtomicInteger();

    private final Queue<JsonNode> posts = new ConcurrentLinkedQueue<>();
    private final HttpServer server;

    /** Sets the variables HOOK and BEAT. */
    Receiver(Map<String, String> environment) throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddresses.forString("127.0.0.1"), 0), 0);
        server.createContext("/" + TOKEN, exchange -> {
            try (exchange) {
                if (exchange.getRequestURI().getPath().endsWith("/beat")) {
                    heartbeats.incrementAndGet();
                } else {
                    posts.add(Outcome.parse(new String(exchange.getRequestBody().readAllBytes(), UTF_8)));
                }
                exchange.sendResponseHeaders(204, -1);
            }
        });
        server.start();
        environment.put("HOOK", "http://127.0.0.1:" + server.getAddress().getPort() + "/" + TOKEN);
        environment.put("BEAT", environment.get("HOOK") + "/beat");
    }

    /** Each message since the last call, as in "shop.orders failed, shop new_member". */
    List<String> messages() {
        return Stream.generate(posts::poll)
                .takeWhile(Objects::nonNull)
                .map(post -> Streams.stream(post.get("notices"))
                        .map(notice -> notice.get("export").asText() + " "
                                + notice.get("status").asText())
                        .collect(joining(", ")))
                .toList();
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
