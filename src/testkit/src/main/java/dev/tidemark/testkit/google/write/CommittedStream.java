package dev.tidemark.testkit.google.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.cloud.bigquery.storage.v1.AppendRowsRequest;
import com.google.cloud.bigquery.storage.v1.AppendRowsResponse;
import com.google.cloud.bigquery.storage.v1.RowError;
import com.google.cloud.bigquery.storage.v1.StorageError.StorageErrorCode;
import com.google.protobuf.ByteString;
import com.google.protobuf.Int64Value;
import com.google.rpc.Code;
import dev.tidemark.testkit.google.http.Json;
import dev.tidemark.testkit.google.table.Catalog;
import dev.tidemark.testkit.google.table.Field;
import dev.tidemark.testkit.google.table.Kind;
import dev.tidemark.testkit.google.table.Table;
import dev.tidemark.testkit.google.table.TableName;
import dev.tidemark.testkit.google.table.Times;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;

/** A stream whose rows are in the table as soon as they are acknowledged. */
final class CommittedStream {
    private static final Duration IDLE_LIFE = Duration.ofDays(3);

    private final Catalog catalog;
    private final String name;
    private final TableName table;
    private final Table.Birth birth;
    private final Instant created;
    private Instant used;
    private long length;
    private boolean finalized;
    private AppendCall connection;

    CommittedStream(Catalog catalog, String name, Table table) {
        this.catalog = catalog;
        this.name = name;
        this.table = table.name();
        this.birth = table.birth();
        this.created = catalog.controls().now();
        this.used = created;
    }

    String name() {
        return name;
    }

    String location() {
        return catalog.datasets().of(table).location();
    }

    Instant created() {
        return created;
    }

    /** Throws if the caller may not write, or the stream has ended with its table or through idleness. */
    synchronized Table table() {
        catalog.controls().require("bigquery.tables.updateData", table);
        return catalog.definition(table)
                .filter(found ->
                        found.birth().equals(birth) && catalog.controls().now().isBefore(used.plus(IDLE_LIFE)))
                .orElseThrow(() -> Refusals.notFound(name));
    }

    /** The columns that the Write API knows of, which lag behind the table's. */
    List<Field> noticedSchema() {
        return catalog.schemaAt(
                table(), catalog.controls().now().minus(catalog.controls().schemaDelay()));
    }

    /** A stream has one active connection. Google does not say which of two loses; here it is the older. */
    synchronized void connect(AppendCall newest) {
        connection = newest;
    }

    synchronized long finish() {
        table();
        finalized = true;
        return length;
    }

    /** A refusal in the response leaves the connection open, and a thrown one ends it. */
    synchronized AppendRowsResponse append(AppendCall from, AppendRowsRequest request, WriterSchema schema) {
        Table current = table();
        if (!from.equals(connection)) {
            throw Refusals.ending(Refusals.of(Code.ABORTED, "Another connection has taken the stream.", name));
        }
        AppendRowsResponse.Builder response = AppendRowsResponse.newBuilder().setWriteStream(name);
        long offset = request.hasOffset() ? request.getOffset().getValue() : length;
        String offsets = "expected offset " + length + ", received " + offset;
        List<ByteString> rows = request.getProtoRows().getRows().getSerializedRowsList();
        if (finalized) {
            response.setError(Refusals.of(
                    Code.INVALID_ARGUMENT,
                    StorageErrorCode.STREAM_FINALIZED,
                    "Stream has been finalized and cannot be appended.",
                    name));
        } else if (rows.isEmpty() || offset < 0) {
            response.setError(
                    Refusals.of(Code.INVALID_ARGUMENT, "Rows must be specified, at no negative offset.", name));
        } else if (offset < length) {
            response.setError(Refusals.of(
                    Code.ALREADY_EXISTS,
                    StorageErrorCode.OFFSET_ALREADY_EXISTS,
                    "The offset is within stream, " + offsets,
                    name));
        } else if (offset > length) {
            response.setError(Refusals.of(
                    Code.OUT_OF_RANGE,
                    StorageErrorCode.OFFSET_OUT_OF_RANGE,
                    "The offset is beyond stream, " + offsets,
                    name));
        } else {
            write(current, rows, schema, response);
        }
        return response.build();
    }

    private void write(Table current, List<ByteString> rows, WriterSchema schema, AppendRowsResponse.Builder response) {
        List<String> accepted = new ArrayList<>();
        for (int i = 0; i < rows.size(); i++) {
            try {
                accepted.add(inPartitionRange(schema.accept(rows.get(i), current.schema()), current));
            } catch (IllegalArgumentException e) {
                response.addRowErrorsBuilder()
                        .setIndex(i)
                        .setCode(RowError.RowErrorCode.FIELDS_ERROR)
                        .setMessage(e.getMessage());
            }
        }
        if (accepted.size() < rows.size()) {
            response.setError(Refusals.of(
                    Code.INVALID_ARGUMENT,
                    "Errors found while processing rows. Please refer to the row_errors field for details.",
                    name));
        } else if (catalog.stream(current, accepted)) {
            response.getAppendResultBuilder().setOffset(Int64Value.of(length));
            length += rows.size();
            catalog.ledger()
                    .addStreamed(rows.stream().mapToLong(ByteString::size).sum());
            used = catalog.controls().now();
        } else {
            throw Refusals.notFound(name);
        }
    }

    private String inPartitionRange(String row, Table current) {
        int column = current.partitionColumn();
        if (column < 0 || !current.settings().has("timePartitioning")) {
            return row;
        }
        JsonNode value = Json.parse(row.getBytes(UTF_8)).path("f" + column);
        long micros = value.asLong() * (current.schema().get(column).kind() == Kind.DATE ? Times.DAY : 1);
        ZonedDateTime now = catalog.controls().now().atZone(ZoneOffset.UTC);
        if (!value.isNull()
                && (micros < Times.micros(now.minusYears(10).toInstant())
                        || micros > Times.micros(now.plusYears(1).toInstant()))) {
            throw new IllegalArgumentException(
                    "The partition column's value is outside the allowed bounds. You can only stream to 10 years in the past and 1 year in the future.");
        }
        return row;
    }
}
