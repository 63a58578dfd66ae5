package dev.tidemark.testkit.google.grpc;

import com.google.common.net.InetAddresses;
import io.grpc.BindableService;
import io.grpc.Server;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** The gRPC port. It opens when first asked for, as most tests never need it. */
public final class GrpcFront implements AutoCloseable {
    private static final String HOST = "127.0.0.1";

    /** Google's front ends allow this many. A client's further calls wait for one to end. */
    private static final int CALLS_PER_CONNECTION = 100;

    /** Beyond what any service takes, so that the refusal is the service's own. */
    private static final int LARGEST_MESSAGE = 64 << 20;

    private final List<BindableService> services;
    private Server server;

    public GrpcFront(List<BindableService> services) {
        this.services = services;
    }

    public synchronized URI endpoint() {
        if (server == null) {
            NettyServerBuilder builder = NettyServerBuilder.forAddress(
                            new InetSocketAddress(InetAddresses.forString(HOST), 0))
                    .maxConcurrentCallsPerConnection(CALLS_PER_CONNECTION)
                    .maxInboundMessageSize(LARGEST_MESSAGE)
                    .permitKeepAliveTime(30, TimeUnit.SECONDS)
                    .intercept(new Routing())
                    .directExecutor();
            services.forEach(builder::addService);
            try {
                server = builder.build().start();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return URI.create("http://" + HOST + ":" + server.getPort());
    }

    @Override
    public synchronized void close() {
        if (server != null) {
            server.shutdownNow();
        }
    }
}
