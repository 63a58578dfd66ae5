package dev.tidemark.internal.connector.bigquery;

import static java.util.Objects.requireNonNullElse;

import com.google.api.gax.core.FixedCredentialsProvider;
import com.google.api.gax.core.NoCredentialsProvider;
import com.google.api.gax.grpc.GrpcHeaderInterceptor;
import com.google.api.gax.grpc.GrpcTransportChannel;
import com.google.api.gax.rpc.FixedTransportChannelProvider;
import com.google.api.gax.rpc.ServerStream;
import com.google.cloud.bigquery.storage.v1.CreateReadSessionRequest;
import com.google.cloud.bigquery.storage.v1.DataFormat;
import com.google.cloud.bigquery.storage.v1.ReadRowsRequest;
import com.google.cloud.bigquery.storage.v1.ReadRowsResponse;
import com.google.cloud.bigquery.storage.v1.ReadSession;
import com.google.cloud.bigquery.storage.v1.stub.BigQueryReadStub;
import com.google.cloud.bigquery.storage.v1.stub.BigQueryReadStubSettings;
import com.google.protobuf.util.Timestamps;
import dev.tidemark.api.CommonCode;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.connector.google.GoogleAuth;
import dev.tidemark.internal.secret.Secrets;
import dev.tidemark.internal.settings.GoogleLogin;
import dev.tidemark.internal.settings.Unload;
import dev.tidemark.internal.spi.warehouse.TableName;
import dev.tidemark.internal.support.Retries;
import dev.tidemark.internal.support.Workers;
import io.grpc.ManagedChannel;
import io.grpc.ManagedChannelBuilder;
import io.grpc.Status;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.time.Duration;
import java.time.LocalDate;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The Storage Read API, dialled on first use. The client's own retries are off, in favour of {@link Retries}. */
final class ReadClient implements AutoCloseable {
    private static final URI GOOGLE = URI.create("https://" + BigQueryReadStubSettings.getDefaultEndpoint());

    /** A response holds up to 128 MB of rows. */
    static final int LARGEST_MESSAGE = 129 << 20;

    /** A filter that few rows pass keeps a sound stream quiet for a long time. */
    private static final Duration SILENCE = Duration.ofMinutes(10);

    /**
     * @param fields empty for all
     * @param filter empty for all rows
     * @param atMicros null for now
     */
    record Wanted(
            TableName table,
            List<String> fields,
            String filter,
            @Nullable Long atMicros) {
        static Wanted of(Unload.Table table, LocalDate date) {
            String filter = ResultSql.withDate(requireNonNullElse(table.filter(), ""), date);
            return new Wanted(ResultSql.name(table), table.fields(), filter, null);
        }

        Wanted at(long micros) {
            return new Wanted(table, fields, filter, micros);
        }
    }

    private record Link(ManagedChannel channel, BigQueryReadStub stub) {}

    private final Unload.Server server;
    private final Secrets secrets;
    private final Retries retries;
    private final ReadErrors errors;
    private @Nullable Link link;
    private boolean closed;

    ReadClient(Unload.Server server, Secrets secrets, Retries retries) {
        this.server = server;
        this.secrets = secrets;
        this.retries = retries;
        this.errors = new ReadErrors(server.storageEndpoint());
    }

    /** The session may have fewer streams. */
    ReadSession open(Wanted wanted, int streams) {
        TableName table = wanted.table();
        ReadSession.Builder session = ReadSession.newBuilder()
                .setTable("projects/" + table.project() + "/datasets/" + table.dataset() + "/tables/" + table.table())
                .setDataFormat(DataFormat.AVRO);
        session.getReadOptionsBuilder()
                .addAllSelectedFields(wanted.fields())
                .setRowRestriction(wanted.filter())
                .getAvroSerializationOptionsBuilder()
                .setEnableDisplayNameAttribute(true);
        if (wanted.atMicros() != null) {
            session.getTableModifiersBuilder().setSnapshotTime(Timestamps.fromMicros(wanted.atMicros()));
        }
        CreateReadSessionRequest request = CreateReadSessionRequest.newBuilder()
                .setParent("projects/" + server.parentProject())
                .setReadSession(session)
                .setMaxStreamCount(streams)
                .setPreferredMinStreamCount(streams)
                .build();
        return call(stub -> Workers.await(stub.createReadSessionCallable().futureCall(request)));
    }

    /** Asks for a table that does not exist, and expects to hear just that. */
    void requireAccess(TableName unmade) {
        try {
            open(new Wanted(unmade, List.of(), "", null), 1);
        } catch (TidemarkException e) {
            if (Status.fromThrowable(e).getCode() != Status.Code.NOT_FOUND) {
                throw e;
            }
        }
    }

    /** Each response gets a fresh allowance of retries, so a long stream may break any number of times. */
    void read(String stream, Consumer<ReadRowsResponse> visitor) {
        try (Cursor cursor = new Cursor(stream)) {
            for (Optional<ReadRowsResponse> block = call(cursor::next); block.isPresent(); block = call(cursor::next)) {
                visitor.accept(block.get());
            }
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        if (link != null) {
            link.channel().shutdownNow();
            link.stub().shutdownNow();
        }
    }

    private <T> T call(Function<BigQueryReadStub, T> request) {
        return retries.call(() -> {
            Link open = link();
            try {
                T reply = request.apply(open.stub());
                errors.reached();
                return reply;
            } catch (RuntimeException e) {
                // Otherwise the channel's own back-off would fail the next attempt without dialling.
                open.channel().resetConnectBackoff();
                throw errors.explain(e);
            }
        });
    }

    private synchronized Link link() {
        if (closed) {
            throw TidemarkException.stopped();
        } else if (link == null) {
            link = dial();
        }
        return link;
    }

    private Link dial() {
        boolean anonymous = server.login() instanceof GoogleLogin.None;
        boolean local = server.endpoint() != null && !isSecure(server.endpoint());
        if (server.storageEndpoint() == null && (anonymous || local)) {
            throw CommonCode.INVALID_SETTING.needsFix(
                    "The source is set up for a local server, but its rows would be asked of Google.",
                    "Set storageEndpoint to the address of the server's Storage Read API.");
        }
        URI address = requireNonNullElse(server.storageEndpoint(), GOOGLE);
        BigQueryReadStubSettings.Builder settings = BigQueryReadStubSettings.newBuilder()
                .setCredentialsProvider(
                        anonymous || !isSecure(address)
                                ? NoCredentialsProvider.create()
                                : FixedCredentialsProvider.create(GoogleAuth.credentials(server.login(), secrets)))
                .setStreamWatchdogCheckIntervalDuration(retries.scaled(SILENCE.dividedBy(10)));
        settings.createReadSessionSettings().setRetryableCodes(Set.of());
        settings.readRowsSettings()
                .setRetryableCodes(Set.of())
                .setIdleTimeoutDuration(Duration.ZERO)
                .setWaitTimeoutDuration(retries.scaled(SILENCE));
        ManagedChannel channel = channel(address);
        settings.setTransportChannelProvider(
                FixedTransportChannelProvider.create(GrpcTransportChannel.create(channel)));
        try {
            return new Link(channel, settings.build().createStub());
        } catch (IOException e) {
            channel.shutdownNow();
            throw new UncheckedIOException(e);
        }
    }

    private static ManagedChannel channel(URI address) {
        int usualPort = isSecure(address) ? 443 : 80;
        ManagedChannelBuilder<?> channel = ManagedChannelBuilder.forAddress(
                address.getHost(), address.getPort() < 0 ? usualPort : address.getPort());
        if (isSecure(address)) {
            // Without pings, a connection that a router has dropped would look like a quiet stream.
            channel.keepAliveTime(1, TimeUnit.MINUTES);
        } else {
            channel.usePlaintext();
        }
        return channel.maxInboundMessageSize(LARGEST_MESSAGE)
                // It sends x-goog-request-params, by which Google routes a call. Only gax's own channels have it built
                // in.
                .intercept(new GrpcHeaderInterceptor(Map.of()))
                .userAgent("tidemark")
                .disableRetry()
                .build();
    }

    private static boolean isSecure(URI address) {
        return "https".equalsIgnoreCase(address.getScheme());
    }

    /** A position in a stream. After a fault, it calls again for the rows that it has not handed out. */
    private static final class Cursor implements AutoCloseable {
        private record Call(ServerStream<ReadRowsResponse> stream, Iterator<ReadRowsResponse> responses) {}

        private final String stream;
        private long offset;
        private @Nullable Call call;

        Cursor(String stream) {
            this.stream = stream;
        }

        Optional<ReadRowsResponse> next(BigQueryReadStub stub) {
            Call current = call == null ? start(stub) : call;
            call = current;
            try {
                if (!current.responses().hasNext()) {
                    return Optional.empty();
                }
                ReadRowsResponse response = current.responses().next();
                offset += response.getRowCount();
                return Optional.of(response);
            } catch (RuntimeException e) {
                close();
                throw e;
            }
        }

        @Override
        public void close() {
            if (call != null) {
                call.stream().cancel();
                call = null;
            }
        }

        private Call start(BigQueryReadStub stub) {
            ServerStream<ReadRowsResponse> started = stub.readRowsCallable()
                    .call(ReadRowsRequest.newBuilder()
                            .setReadStream(stream)
                            .setOffset(offset)
                            .build());
            return new Call(started, started.iterator());
        }
    }
}
