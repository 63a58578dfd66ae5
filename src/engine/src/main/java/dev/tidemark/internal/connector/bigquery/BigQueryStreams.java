package dev.tidemark.internal.connector.bigquery;

import com.google.cloud.bigquery.storage.v1.AppendRowsResponse;
import com.google.cloud.bigquery.storage.v1.CreateWriteStreamRequest;
import com.google.cloud.bigquery.storage.v1.FinalizeWriteStreamRequest;
import com.google.cloud.bigquery.storage.v1.GetWriteStreamRequest;
import com.google.cloud.bigquery.storage.v1.ProtoRows;
import com.google.cloud.bigquery.storage.v1.WriteStreamName;
import com.google.cloud.bigquery.storage.v1.stub.BigQueryWriteStub;
import com.google.common.collect.Comparators;
import dev.tidemark.internal.schema.Column;
import dev.tidemark.internal.secret.Secrets;
import dev.tidemark.internal.spi.warehouse.AppendOutcome;
import dev.tidemark.internal.spi.warehouse.TableName;
import dev.tidemark.internal.spi.warehouse.WriteStream;
import dev.tidemark.internal.spi.warehouse.WriteStreams;
import dev.tidemark.internal.support.Retries;
import dev.tidemark.internal.support.Shared;
import dev.tidemark.internal.support.Workers;
import io.grpc.Status;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The committed streams of the Storage Write API. */
final class BigQueryStreams implements WriteStreams {
    /** Google's list of quotas says 20 MB, and the API's own reference has said 10. */
    private static final int LARGEST_REQUEST = 9_900_000;

    private static final Duration READERS = Duration.ofSeconds(10);
    private static final Duration LEAST_FOR_READERS = Duration.ofSeconds(1);

    private final WriteChannels channels;
    private final WriteErrors errors;
    private final Tables tables;
    private final Retries retries;

    BigQueryStreams(BigQuerySettings destination, Secrets secrets, Tables tables, Retries retries) {
        this.channels = new WriteChannels(destination.storageEndpoint(), destination.login(), secrets);
        this.errors = new WriteErrors(destination.storageEndpoint());
        this.tables = tables;
        this.retries = retries;
    }

    /** Every table has a default stream. */
    @Override
    public void requireReachable(TableName table) {
        GetWriteStreamRequest request = GetWriteStreamRequest.newBuilder()
                .setName(path(table) + "/streams/_default")
                .build();
        try (var client = channels.lease()) {
            call(
                    () -> Workers.await(client.get().getWriteStreamCallable().futureCall(request)),
                    failure -> Optional.empty());
        }
    }

    /** A stream whose name is lost with the reply stays empty, and ends by itself. */
    @Override
    public WriteStream open(TableName table) {
        CreateWriteStreamRequest.Builder request =
                CreateWriteStreamRequest.newBuilder().setParent(path(table));
        request.getWriteStreamBuilder().setType(com.google.cloud.bigquery.storage.v1.WriteStream.Type.COMMITTED);
        var client = channels.lease();
        try {
            String name = call(
                    () -> Workers.await(client.get().createWriteStreamCallable().futureCall(request.build()))
                            .getName(),
                    failure -> Optional.empty());
            return new Committed(name, client);
        } catch (RuntimeException e) {
            client.close();
            throw e;
        }
    }

    @Override
    public void awaitReaders() {
        Retries.pause(Comparators.max(LEAST_FOR_READERS, retries.scaled(READERS)));
    }

    @Override
    public OptionalLong finalizeStream(String name) {
        FinalizeWriteStreamRequest request =
                FinalizeWriteStreamRequest.newBuilder().setName(name).build();
        try (var client = channels.lease()) {
            return call(
                    () -> OptionalLong.of(Workers.await(
                                    client.get().finalizeWriteStreamCallable().futureCall(request))
                            .getRowCount()),
                    failure -> outcome(name, failure)
                            .filter(AppendOutcome.STREAM_GONE::equals)
                            .map(gone -> OptionalLong.empty()));
        }
    }

    private static String path(TableName table) {
        return "projects/" + table.project() + "/datasets/" + table.dataset() + "/tables/" + table.table();
    }

    /** @param answer the result that a refusal stands for, if any */
    private <T> T call(Supplier<T> request, Function<RuntimeException, Optional<T>> answer) {
        return retries.call(() -> {
            try {
                T reply = request.get();
                errors.reached();
                return reply;
            } catch (RuntimeException e) {
                return answer.apply(e).orElseThrow(() -> errors.explain(e));
            }
        });
    }

    /** A table that has been dropped may be reported as one that the caller has no access to. */
    private Optional<AppendOutcome> outcome(String stream, RuntimeException failure) {
        if (Status.fromThrowable(failure).getCode() != Status.Code.PERMISSION_DENIED) {
            return WriteErrors.outcome(failure);
        }
        WriteStreamName parts = Objects.requireNonNull(WriteStreamName.parse(stream));
        return tables.describe(new TableName(parts.getProject(), parts.getDataset(), parts.getTable()))
                        .isEmpty()
                ? Optional.of(AppendOutcome.STREAM_GONE)
                : Optional.empty();
    }

    private final class Committed implements WriteStream {
        private final String name;
        private final Shared<List<Object>, BigQueryWriteStub>.Lease client;
        private ProtoEncoder encoder = new ProtoEncoder(List.of());
        private volatile @Nullable AppendConnection connection;

        Committed(String name, Shared<List<Object>, BigQueryWriteStub>.Lease client) {
            this.name = name;
            this.client = client;
        }

        @Override
        public String name() {
            return name;
        }

        @Override
        public AppendOutcome append(long offset, List<Column> columns, List<byte[]> rows) {
            if (!encoder.isFor(columns)) {
                // A connection keeps the schema of its first request.
                disconnect();
                encoder = new ProtoEncoder(columns);
            }
            ProtoRows encoded = ProtoRows.newBuilder()
                    .addAllSerializedRows(rows.stream().map(encoder::encode).toList())
                    .build();
            if (encoded.getSerializedSize() + encoder.schema().getSerializedSize() > LARGEST_REQUEST) {
                return AppendOutcome.TOO_LARGE;
            }
            return call(() -> send(offset, encoded), failure -> outcome(name, failure));
        }

        @Override
        public void close() {
            disconnect();
            client.close();
        }

        private AppendOutcome send(long offset, ProtoRows rows) {
            AppendConnection current = connection;
            if (current == null || !current.isOpen()) {
                current = new AppendConnection(client.get(), name, encoder.schema());
                connection = current;
            }
            try {
                AppendRowsResponse response = current.send(offset, rows);
                if (response.hasError()) {
                    throw WriteErrors.of(response);
                }
                return AppendOutcome.APPENDED;
            } catch (RuntimeException e) {
                // A late reply must not pass for that of the next request, and only a new connection sees a new column.
                disconnect();
                throw e;
            }
        }

        private void disconnect() {
            AppendConnection current = connection;
            connection = null;
            if (current != null) {
                current.close();
            }
        }
    }
}
