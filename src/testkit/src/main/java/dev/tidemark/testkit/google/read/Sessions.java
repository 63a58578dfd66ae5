package dev.tidemark.testkit.google.read;

import com.google.cloud.bigquery.storage.v1.AvroSchema;
import com.google.cloud.bigquery.storage.v1.CreateReadSessionRequest;
import com.google.cloud.bigquery.storage.v1.DataFormat;
import com.google.cloud.bigquery.storage.v1.ReadSession;
import com.google.cloud.bigquery.storage.v1.ReadStream;
import com.google.common.cache.CacheBuilder;
import com.google.protobuf.Timestamp;
import com.google.protobuf.util.Timestamps;
import dev.tidemark.testkit.google.grpc.Statuses;
import dev.tidemark.testkit.google.http.ApiError;
import dev.tidemark.testkit.google.http.Controls;
import dev.tidemark.testkit.google.table.Catalog;
import dev.tidemark.testkit.google.table.Field;
import dev.tidemark.testkit.google.table.Sql;
import dev.tidemark.testkit.google.table.Stored;
import dev.tidemark.testkit.google.table.Table;
import dev.tidemark.testkit.google.table.TableName;
import dev.tidemark.testkit.google.table.Times;
import io.grpc.Status;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Makes read sessions, and remembers their streams. */
final class Sessions {
    private static final Pattern TABLE = Pattern.compile("projects/([^/]+)/datasets/([^/]+)/tables/([^/]+)");
    private static final Duration LIFE = Duration.ofHours(6);
    private static final int USUAL_STREAMS = 3;
    private static final int MOST_STREAMS = 1000;

    private final Catalog catalog;
    private final Controls controls;
    private final Map<String, Stream> streams = new ConcurrentHashMap<>();

    /** The last rows are kept, so that a benchmark can have them encoded before it starts its clock. */
    private final Map<Content, AvroRows> encoded =
            CacheBuilder.newBuilder().maximumSize(1).<Content, AvroRows>build().asMap();

    /**
     * A part of a session's rows.
     *
     * @param expiry shared by the streams of the session
     * @param sent the furthest offset that any call has reached
     */
    record Stream(
            String name,
            Table table,
            AvroRows rows,
            long first,
            long size,
            String schema,
            AtomicReference<Instant> expiry,
            AtomicLong sent) {}

    private record Content(String select, List<Field> schema) {}

    Sessions(Catalog catalog) {
        this.catalog = catalog;
        this.controls = catalog.controls();
    }

    ReadSession create(CreateReadSessionRequest request) {
        check(request);
        controls.require("bigquery.readsessions.create", request.getParent());
        return catalog.using(() -> open(request, table(request.getReadSession())));
    }

    Stream stream(String name) {
        Stream stream = streams.get(name);
        if (stream == null) {
            throw Statuses.onStream(Status.NOT_FOUND, name, "the stream does not exist");
        }
        return stream;
    }

    void clear() {
        streams.clear();
        encoded.clear();
    }

    private static void check(CreateReadSessionRequest request) {
        ReadSession wanted = request.getReadSession();
        if (!request.getParent().matches("projects/[^/]+")) {
            throw ApiError.invalid("The parent must have the form projects/{project_id}");
        }
        int most = request.getMaxStreamCount();
        int preferred = request.getPreferredMinStreamCount();
        if (most < 0 || preferred < 0 || (most > 0 && preferred > most)) {
            throw ApiError.invalid("Stream counts must not be negative, nor the preferred one above the maximum");
        }
        if (wanted.getDataFormat() == DataFormat.DATA_FORMAT_UNSPECIFIED) {
            throw ApiError.invalid("The data format must be specified");
        }
        if (wanted.getDataFormat() != DataFormat.AVRO
                || wanted.getReadOptions().hasSamplePercentage()
                || wanted.getReadOptions().hasResponseCompressionCodec()) {
            throw ApiError.unsupported("Arrow, sampling or compressed responses");
        }
    }

    private Table table(ReadSession wanted) {
        Matcher path = TABLE.matcher(wanted.getTable());
        if (!path.matches()) {
            throw ApiError.invalid("The table must have the form projects/{project}/datasets/{dataset}/tables/{table}");
        }
        TableName name = new TableName(path.group(1), path.group(2), path.group(3));
        controls.require("bigquery.tables.getData", name);
        Timestamp time = wanted.getTableModifiers().getSnapshotTime();
        Table table = wanted.getTableModifiers().hasSnapshotTime()
                ? catalog.at(name, Instant.ofEpochSecond(time.getSeconds(), time.getNanos()))
                : catalog.get(name);
        if (table.isView()) {
            throw ApiError.invalid("non-table entities cannot be read with the storage API");
        }
        if (table.schema().isEmpty()) {
            throw ApiError.invalid("Table " + name + " does not have a schema");
        }
        return table;
    }

    private ReadSession open(CreateReadSessionRequest request, Table table) {
        ReadSession.TableReadOptions options = request.getReadSession().getReadOptions();
        List<Field> fields = Selection.fields(table.schema(), options.getSelectedFieldsList());
        String schema =
                AvroSchemas.of(fields, options.getAvroSerializationOptions().getEnableDisplayNameAttribute());
        String select = "SELECT " + Sql.each(fields, (field, i) -> Stored.byName(field, table.schema(), n -> "c" + n))
                + " FROM (" + Selection.rows(catalog, table, options.getRowRestriction()) + ")";
        AvroRows rows = encoded.computeIfAbsent(
                new Content(select, fields), unused -> AvroRows.encode(catalog.duck(), select, fields));

        String location = catalog.datasets().of(table.name()).location().toLowerCase(Locale.ROOT);
        String name = request.getParent() + "/locations/" + location + "/sessions/" + Sql.freshName("session");
        AtomicReference<Instant> expiry = new AtomicReference<>(controls.now().plus(LIFE));
        // The estimates and the number of streams come from the table's metadata, which knows of no restriction.
        ReadSession.Builder session = request.getReadSession().toBuilder()
                .setName(name)
                .setExpireTime(Timestamps.fromMicros(Times.micros(expiry.get())))
                .setAvroSchema(AvroSchema.newBuilder().setSchema(schema))
                .setEstimatedRowCount(table.rows())
                .setEstimatedTotalBytesScanned(fields.stream()
                        .mapToLong(field -> table.bytes(Field.indexOf(table.schema(), field.name())))
                        .sum());
        int count = (int) Math.min(table.rows(), streamCount(request));
        for (int i = 0; i < count; i++) {
            long first = start(i, count, rows.count());
            long size = start(i + 1, count, rows.count()) - first;
            String stream = name + "/streams/" + i;
            streams.put(stream, new Stream(stream, table, rows, first, size, schema, expiry, new AtomicLong()));
            session.addStreams(ReadStream.newBuilder().setName(stream));
        }
        return session.build();
    }

    private int streamCount(CreateReadSessionRequest request) {
        int asked = request.getMaxStreamCount() > 0
                ? request.getMaxStreamCount()
                : Math.max(USUAL_STREAMS, request.getPreferredMinStreamCount());
        return Math.min(asked, Math.min(MOST_STREAMS, controls.mostReadStreams()));
    }

    /** Streams are uneven: each of an even number has five rows where the next has four. */
    private static long start(int stream, int streams, long rows) {
        return rows * (4L * stream + (stream + 1) / 2) / (4L * streams + (streams + 1) / 2);
    }
}
