package dev.tidemark.testkit.google.write;

import com.google.cloud.bigquery.storage.v1.TableFieldSchema;
import com.google.cloud.bigquery.storage.v1.TableSchema;
import com.google.cloud.bigquery.storage.v1.WriteStream;
import com.google.rpc.Code;
import dev.tidemark.testkit.google.http.ApiError;
import dev.tidemark.testkit.google.http.Controls;
import dev.tidemark.testkit.google.table.Catalog;
import dev.tidemark.testkit.google.table.Field;
import dev.tidemark.testkit.google.table.Kind;
import dev.tidemark.testkit.google.table.Table;
import dev.tidemark.testkit.google.table.TableName;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Makes write streams, and finds them by name. */
final class StreamRegistry {
    private static final Pattern TABLE = Pattern.compile("projects/([^/]+)/datasets/([^/]+)/tables/([^/]+)");
    private static final Pattern STREAM = Pattern.compile(TABLE + "/streams/(_default|[0-9a-f]{32})");
    private static final int STREAMS_PER_HOUR = 10_000;

    private final Catalog catalog;
    private final Controls controls;
    private final Map<String, CommittedStream> streams = new HashMap<>();
    private final Map<TableName, Table.Birth> known = new HashMap<>();
    private final Deque<Instant> creations = new ArrayDeque<>();

    StreamRegistry(Catalog catalog) {
        this.catalog = catalog;
        this.controls = catalog.controls();
    }

    synchronized CommittedStream create(String parent, WriteStream.Type type) {
        Matcher path = TABLE.matcher(parent);
        if (!path.matches() || type == WriteStream.Type.TYPE_UNSPECIFIED) {
            throw Refusals.invalid("A stream needs a type, and a table as its parent.", parent);
        } else if (type != WriteStream.Type.COMMITTED) {
            throw ApiError.unsupported("pending and buffered streams");
        }
        TableName name = new TableName(path.group(1), path.group(2), path.group(3));
        controls.require("bigquery.tables.updateData", name);
        controls.requireBilling("Streaming inserts");
        Table table = catalog.definition(name).filter(this::isNoticed).orElseThrow(() -> Refusals.notFound(parent));
        if (table.isView() || table.schema().isEmpty()) {
            throw Refusals.invalid("Only a table with a schema can be written to.", parent);
        }
        takeFromQuota(parent);
        known.put(name, table.birth());
        String id = UUID.randomUUID().toString().replace("-", "");
        CommittedStream stream = new CommittedStream(catalog, parent + "/streams/" + id, table);
        streams.put(stream.name(), stream);
        return stream;
    }

    synchronized CommittedStream get(String name) {
        if (!STREAM.matcher(name).matches()) {
            throw Refusals.invalid("Invalid stream name.", name);
        } else if (!streams.containsKey(name)) {
            throw Refusals.notFound(name);
        }
        return streams.get(name);
    }

    /** A default stream can be described here, but not written to. */
    String locationOfDefault(String name) {
        Matcher path = STREAM.matcher(name);
        if (!path.matches()) {
            throw Refusals.invalid("Invalid stream name.", name);
        }
        TableName table = new TableName(path.group(1), path.group(2), path.group(3));
        controls.require("bigquery.tables.get", table);
        if (catalog.definition(table).isEmpty()) {
            throw Refusals.notFound(name);
        }
        return catalog.datasets().of(table).location();
    }

    synchronized void clear() {
        streams.clear();
        known.clear();
        creations.clear();
    }

    static TableSchema describe(List<Field> columns) {
        return TableSchema.newBuilder()
                .addAllFields(columns.stream().map(StreamRegistry::describe).toList())
                .build();
    }

    private static TableFieldSchema describe(Field column) {
        return TableFieldSchema.newBuilder()
                .setName(column.name())
                .setType(TableFieldSchema.Type.valueOf(
                        column.kind() == Kind.FLOAT64 ? "DOUBLE" : column.kind().name()))
                .setMode(TableFieldSchema.Mode.valueOf(column.mode().name()))
                .addAllFields(describe(column.fields()).getFieldsList())
                .build();
    }

    /** For a while, a name that was streamed to still stands for the table that had it then. */
    private boolean isNoticed(Table table) {
        return known.getOrDefault(table.name(), table.birth()).equals(table.birth())
                || !controls.now().isBefore(table.birth().time().plus(controls.schemaDelay()));
    }

    private void takeFromQuota(String parent) {
        Instant hourAgo = controls.now().minus(Duration.ofHours(1));
        while (!creations.isEmpty() && creations.peekFirst().isBefore(hourAgo)) {
            creations.removeFirst();
        }
        if (creations.size() >= STREAMS_PER_HOUR) {
            throw Refusals.ending(
                    Refusals.of(Code.RESOURCE_EXHAUSTED, "Exceeds 'CreateWriteStream requests' quota.", parent));
        }
        creations.add(controls.now());
    }
}
