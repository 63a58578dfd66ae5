package dev.tidemark.internal.connector.firestore.client;

import static java.util.Objects.requireNonNullElse;

import com.google.api.gax.core.BackgroundResource;
import com.google.api.gax.core.CredentialsProvider;
import com.google.api.gax.core.FixedCredentialsProvider;
import com.google.api.gax.core.NoCredentialsProvider;
import com.google.api.gax.grpc.GrpcCallSettings;
import com.google.api.gax.grpc.GrpcCallableFactory;
import com.google.api.gax.grpc.GrpcTransportChannel;
import com.google.api.gax.rpc.ClientContext;
import com.google.api.gax.rpc.FixedTransportChannelProvider;
import com.google.api.gax.rpc.ServerStreamingCallSettings;
import com.google.api.gax.rpc.ServerStreamingCallable;
import com.google.api.gax.rpc.UnaryCallSettings;
import com.google.api.gax.rpc.UnaryCallable;
import com.google.cloud.firestore.v1.FirestoreClient;
import com.google.cloud.firestore.v1.stub.FirestoreStubSettings;
import com.google.common.base.Equivalence;
import com.google.common.net.HostAndPort;
import com.google.firestore.v1.RunQueryRequest;
import dev.tidemark.api.CommonCode;
import dev.tidemark.internal.connector.firestore.FirestoreSettings;
import dev.tidemark.internal.connector.google.GoogleAuth;
import dev.tidemark.internal.secret.Secrets;
import dev.tidemark.internal.settings.GoogleLogin;
import dev.tidemark.internal.support.Shared;
import dev.tidemark.internal.support.Words;
import io.grpc.ManagedChannel;
import io.grpc.ManagedChannelBuilder;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.stub.MetadataUtils;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/**
 * A channel to one database and the calls on it, all with their own retries off.
 *
 * @param generated every call of the API, Listen included
 * @param runQuery the one call that carries the documents, with replies that are cheaper to read
 */
public record Client(
        ManagedChannel channel,
        FirestoreClient generated,
        ServerStreamingCallable<RunQueryRequest, Reply> runQuery,
        ClientContext context) {
    private static final int LARGEST_MESSAGE = 32 << 20;

    /** A connection carries 100 calls at once, and a listener keeps one for good. */
    private static final Shared<List<Object>, Client> OPEN = new Shared<>(25, Client::close);

    static Shared<List<Object>, Client>.Lease lease(FirestoreSettings.Server server, Secrets secrets) {
        CredentialsProvider credentials = credentials(server, secrets);
        // Some credentials count their present token in their hash code.
        Object login = credentials instanceof FixedCredentialsProvider fixed
                ? Equivalence.identity().wrap(fixed.getCredentials())
                : server.login();
        return OPEN.lease(List.of(server, login), () -> open(server, credentials));
    }

    private static Client open(FirestoreSettings.Server server, CredentialsProvider credentials) {
        ManagedChannel channel = channel(server);
        var builder = com.google.cloud.firestore.v1.FirestoreSettings.newBuilder()
                .setCredentialsProvider(credentials)
                .setTransportChannelProvider(FixedTransportChannelProvider.create(GrpcTransportChannel.create(channel)))
                .setWatchdogProvider(null);
        builder.runAggregationQuerySettings().setRetryableCodes(Set.of());
        builder.batchGetDocumentsSettings().setRetryableCodes(Set.of());
        builder.partitionQuerySettings().setRetryableCodes(Set.of());
        builder.listCollectionIdsSettings().setRetryableCodes(Set.of());
        builder.listDocumentsSettings().setRetryableCodes(Set.of());
        try {
            var settings = builder.build();
            ClientContext context = ClientContext.create(settings);
            ServerStreamingCallable<RunQueryRequest, Reply> runQuery =
                    GrpcCallableFactory.createServerStreamingCallable(
                            GrpcCallSettings.<RunQueryRequest, Reply>newBuilder()
                                    .setMethodDescriptor(Reply.RUN_QUERY)
                                    .setParamsExtractor(request -> Map.of("parent", request.getParent()))
                                    .build(),
                            ServerStreamingCallSettings.<RunQueryRequest, Reply>newBuilder()
                                    .build(),
                            context);
            return new Client(channel, FirestoreClient.create(settings), runQuery, context);
        } catch (IOException e) {
            channel.shutdownNow();
            throw CommonCode.UNAUTHENTICATED.needsFix(
                    "The Firestore client could not be set up: " + Words.sentence(e.getMessage()),
                    "Check source.credentials.",
                    e);
        }
    }

    /** For a call that the generated client lacks. Google routes it by one field of the request. */
    <Q, R> UnaryCallable<Q, R> unary(MethodDescriptor<Q, R> method, String field, String resource) {
        return GrpcCallableFactory.createUnaryCallable(
                GrpcCallSettings.<Q, R>newBuilder()
                        .setMethodDescriptor(method)
                        .setParamsExtractor(request -> Map.of(field, resource))
                        .build(),
                UnaryCallSettings.<Q, R>newUnaryCallSettingsBuilder().build(),
                context);
    }

    private void close() {
        channel.shutdownNow();
        generated.shutdownNow();
        context.getBackgroundResources().forEach(BackgroundResource::shutdownNow);
    }

    public static CredentialsProvider credentials(FirestoreSettings.Server server, Secrets secrets) {
        if (server.emulator() != null) {
            return NoCredentialsProvider.create();
        } else if (server.login() instanceof GoogleLogin.None) {
            throw CommonCode.INVALID_SETTING.needsFix(
                    "Firestore cannot be read with credentials: none.",
                    "Set source.emulator to a local server's host and port, or source.credentials to a key file.");
        }
        return FixedCredentialsProvider.create(GoogleAuth.credentials(server.login(), secrets));
    }

    private static ManagedChannel channel(FirestoreSettings.Server server) {
        String emulator = server.emulator();
        Metadata headers = new Metadata();
        // Routes a call to a named database, and is all that routes Listen.
        headers.put(header("google-cloud-resource-prefix"), FirestoreChannel.database(server));
        try {
            HostAndPort address =
                    HostAndPort.fromString(requireNonNullElse(emulator, FirestoreStubSettings.getDefaultEndpoint()));
            ManagedChannelBuilder<?> channel = ManagedChannelBuilder.forAddress(address.getHost(), address.getPort());
            if (emulator != null) {
                // The emulator's word for a caller whom security rules do not bind.
                headers.put(header("authorization"), "Bearer owner");
                channel.usePlaintext();
            } else {
                // Without pings, every retry would wait on a connection that a router has dropped.
                channel.keepAliveTime(1, TimeUnit.MINUTES);
            }
            return channel.intercept(MetadataUtils.newAttachHeadersInterceptor(headers))
                    // Spares each reply a change of threads. Whoever observes a call must therefore never block.
                    .directExecutor()
                    .maxInboundMessageSize(LARGEST_MESSAGE)
                    .userAgent("tidemark")
                    .disableRetry()
                    .build();
        } catch (IllegalArgumentException | IllegalStateException e) {
            throw CommonCode.INVALID_SETTING.needsFix(
                    "The Firestore emulator's address, " + emulator + ", is not a host and a port.",
                    "Write for example localhost:8080 in source.emulator or FIRESTORE_EMULATOR_HOST.",
                    e);
        }
    }

    private static Metadata.Key<String> header(String name) {
        return Metadata.Key.of(name, Metadata.ASCII_STRING_MARSHALLER);
    }
}
