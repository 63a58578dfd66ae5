package dev.tidemark.testkit.google.read;

import com.google.common.net.InetAddresses;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.tidemark.testkit.google.LoggedRequest;
import dev.tidemark.testkit.google.http.Effect;
import dev.tidemark.testkit.google.table.Catalog;
import io.grpc.Server;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;

/** The gRPC port. It opens when first asked for, as most tests never need it. */
public final class ReadServer implements AutoCloseable {
    private static final String HOST = "127.0.0.1";

    private final ExecutorService threads = Executors.newCachedThreadPool(new ThreadFactoryBuilder()
            .setDaemon(true)
            .setNameFormat("google-read-%d")
            .build());
    private final Catalog catalog;
    private final Function<LoggedRequest, List<Effect>> admission;
    private final Sessions sessions;
    private Server server;

    public ReadServer(Catalog catalog, Function<LoggedRequest, List<Effect>> admission) {
        this.catalog = catalog;
        this.admission = admission;
        this.sessions = new Sessions(catalog);
    }

    public synchronized URI endpoint() {
        if (server == null) {
            try {
                server = NettyServerBuilder.forAddress(new InetSocketAddress(InetAddresses.forString(HOST), 0))
                        .addService(new ReadService(catalog, sessions, admission, threads))
                        .intercept(new Routing())
                        .directExecutor()
                        .build()
                        .start();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return URI.create("http://" + HOST + ":" + server.getPort());
    }

    /** Forgets every session. */
    public void clear() {
        sessions.clear();
    }

    @Override
    public synchronized void close() {
        if (server != null) {
            server.shutdownNow();
        }
        threads.shutdown();
    }
}
