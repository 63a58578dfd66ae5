package dev.tidemark.testkit.firestore;

import com.google.common.base.Suppliers;
import com.google.common.net.InetAddresses;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.grpc.Server;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;

/**
 * A Firestore, of the Standard edition unless a test says otherwise, written from its documentation: queries, counts, partitions, listings,
 * commits and listeners. Unlike Google's emulator it can demand indexes, bill reads, fail, and serve millions of documents. It has no
 * transactions.
 */
public final class FirestoreServer implements LocalFirestore {
    private static final String HOST = "127.0.0.1";
    private static final Supplier<FirestoreServer> SHARED = Suppliers.memoize(() -> start(0));

    private final Map<String, Project> projects = new ConcurrentHashMap<>();
    private final ExecutorService threads = Executors.newCachedThreadPool(new ThreadFactoryBuilder()
            .setDaemon(true)
            .setNameFormat("firestore-server-%d")
            .build());
    private final Server server;
    private final int port;

    private FirestoreServer(int wantedPort) throws IOException {
        server = NettyServerBuilder.forAddress(new InetSocketAddress(InetAddresses.forString(HOST), wantedPort))
                .addService(new Service(this::project, threads))
                .addService(new AdminService(this::project))
                .directExecutor()
                .maxInboundMessageSize(11 << 20)
                .build()
                .start();
        port = server.getPort();
    }

    public static FirestoreServer shared() {
        return SHARED.get();
    }

    /** @param port zero for any that is free */
    public static FirestoreServer start(int port) {
        try {
            return new FirestoreServer(port);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Every project exists, with every database, until a test says otherwise. */
    public Project project(String id) {
        return projects.computeIfAbsent(id, Project::new);
    }

    @Override
    public String hostAndPort() {
        return HOST + ":" + port;
    }

    @Override
    public void close() {
        server.shutdownNow();
        threads.shutdownNow();
    }
}
