package dev.tidemark.workbench.schedules;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.net.InetAddresses;
import com.sun.net.httpserver.HttpExchange;
import dev.tidemark.internal.service.ServiceCode;
import dev.tidemark.internal.support.Words;
import io.prometheus.metrics.exporter.httpserver.HTTPServer;
import io.prometheus.metrics.model.registry.MultiCollector;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.function.BooleanSupplier;

/** Answers {@code /healthz} and {@code /metrics}. */
final class Probes implements AutoCloseable {
    private final HTTPServer server;
    private final InetAddress address;

    /** @param isAlive whether the scheduler still goes round. A table that is unwell is no reason to restart it */
    Probes(InetSocketAddress place, MultiCollector metrics, BooleanSupplier isAlive) {
        PrometheusRegistry registry = new PrometheusRegistry();
        registry.register(metrics);
        address = place.getAddress();
        try {
            server = HTTPServer.builder()
                    .inetAddress(address)
                    .port(place.getPort())
                    .registry(registry)
                    .defaultHandler(exchange -> answer(exchange, isAlive))
                    .buildAndStart();
        } catch (IOException e) {
            throw ServiceCode.PORT_UNAVAILABLE.needsFix(
                    "Tidemark cannot listen on " + hostAndPort(place.getPort()) + ": " + Words.sentence(e.getMessage()),
                    "Choose a free port, and an address of this machine.",
                    e);
        }
    }

    URI uri() {
        return URI.create("http://" + hostAndPort(server.getPort()));
    }

    @Override
    public void close() {
        server.close();
    }

    private String hostAndPort(int port) {
        return InetAddresses.toUriString(address) + ":" + port;
    }

    private static void answer(HttpExchange exchange, BooleanSupplier isAlive) throws IOException {
        try (exchange) {
            int status =
                    !exchange.getRequestURI().getPath().equals("/healthz") ? 404 : isAlive.getAsBoolean() ? 200 : 503;
            byte[] body = (status == 200
                            ? "ok\n"
                            : status == 503 ? "The scheduler is stuck.\n" : "Try /healthz or /metrics.\n")
                    .getBytes(UTF_8);
            boolean head = exchange.getRequestMethod().equals("HEAD");
            exchange.getResponseHeaders().set("Content-Type", "text/plain; charset=utf-8");
            exchange.sendResponseHeaders(status, head ? -1 : body.length);
            if (!head) {
                exchange.getResponseBody().write(body);
            }
        }
    }
}
