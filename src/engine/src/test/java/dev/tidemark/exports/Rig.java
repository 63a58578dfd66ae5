package dev.tidemark.exports;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.cloud.firestore.Firestore;
import com.google.common.base.Throwables;
import com.google.common.reflect.Reflection;
import dev.tidemark.Impatient;
import dev.tidemark.Tidemark;
import dev.tidemark.api.RunEvent;
import dev.tidemark.api.RunOptions;
import dev.tidemark.api.RunSummary;
import dev.tidemark.internal.export.Session;
import dev.tidemark.internal.exportfile.ExportReader;
import dev.tidemark.internal.home.Home;
import dev.tidemark.internal.schema.Column;
import dev.tidemark.internal.schema.OwnColumns;
import dev.tidemark.internal.secret.Secrets;
import dev.tidemark.internal.settings.Destination;
import dev.tidemark.internal.settings.Export;
import dev.tidemark.internal.spi.source.Source;
import dev.tidemark.internal.spi.source.Survey;
import dev.tidemark.internal.spi.store.Store;
import dev.tidemark.internal.spi.warehouse.TableInfo;
import dev.tidemark.internal.spi.warehouse.TableOptions;
import dev.tidemark.internal.spi.warehouse.Warehouse;
import dev.tidemark.internal.support.Events;
import dev.tidemark.internal.support.Json;
import dev.tidemark.internal.support.Retries;
import dev.tidemark.internal.support.RunIds;
import dev.tidemark.internal.support.Words;
import dev.tidemark.internal.wiring.Connectors;
import dev.tidemark.internal.wiring.Engine;
import dev.tidemark.testkit.elasticsearch.ElasticsearchServer;
import dev.tidemark.testkit.firestore.LocalFirestore;
import dev.tidemark.testkit.google.GoogleServer;
import dev.tidemark.workbench.text.Flags;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;

/** One export into a table {@code orders} of its own, with short ways to fill its source and read its table. */
final class Rig implements AutoCloseable {
    static final String HASH_KEY = "a-key-that-only-tests-know";

    /** The calls that change a store or a warehouse. */
    static final Set<String> WRITES = Set.of(
            "create",
            "putIfAbsent",
            "delete",
            "prepare",
            "createStaging",
            "addColumns",
            "defineView",
            "drop",
            "execute",
            "transact",
            "load");

    enum Into {
        DUCKDB,
        BIGQUERY
    }

    /** Stands between the engine and each call that it makes to a source, warehouse or store. */
    interface Tap {
        Tap NONE = (method, arguments, call) -> call.get();

        /** @param arguments may be changed before the call */
        Object around(String method, Object[] arguments, Supplier<Object> call);

        /** This one nearer the engine. */
        default Tap over(Tap inner) {
            return (method, arguments, call) -> around(method, arguments, () -> inner.around(method, arguments, call));
        }

        /** Runs the action once, just before the first call of the method. */
        static Tap before(String name, Runnable action) {
            AtomicBoolean done = new AtomicBoolean();
            return (method, arguments, call) -> {
                if (method.equals(name) && !done.getAndSet(true)) {
                    action.run();
                }
                return call.get();
            };
        }
    }

    final Into into;
    final Path folder;
    final String dataset;
    final String index = ElasticsearchServer.uniqueName("orders");
    final String project = LocalFirestore.newProject();
    final List<RunEvent> events = new CopyOnWriteArrayList<>();

    String source = "{type: file, path: data.jsonl}\nkey: id";
    String settings = "";
    String destination = "";
    String staging;
    String table = "orders";
    Source madeSource;
    private final Map<Destination, Warehouse> warehouses = new ConcurrentHashMap<>();
    private final List<Session> sessions = new ArrayList<>();
    private Firestore firestore;

    Rig(Into into, Path folder) {
        this(into, folder, "d" + UUID.randomUUID().toString().replace("-", ""));
    }

    Rig(Into into, Path folder, String dataset) {
        this.dataset = dataset;
        this.into = into;
        this.folder = folder;
        this.staging = into == Into.DUCKDB ? "staged" : "gs://staging/" + dataset;
        if (into == Into.BIGQUERY) {
            GoogleServer.shared().createDataset(GoogleServer.PROJECT, dataset, "US");
        }
    }

    /** Replaces the source file. Single quotes stand for double ones. */
    void lines(String... lines) {
        lines(Stream.of(lines));
    }

    void lines(Stream<String> lines) {
        write("data.jsonl", lines.map(Rig::json).collect(joining("\n")));
    }

    static String json(String text) {
        return text.replace('\'', '"');
    }

    ElasticsearchServer elasticsearch(String mappings) {
        ElasticsearchServer server = ElasticsearchServer.shared();
        server.createIndex(index, json("{'mappings':" + mappings + "}"));
        source = "{type: elasticsearch, url: '" + server.endpoint() + "', index: " + index + "}";
        return server;
    }

    void index(String id, String document) {
        ElasticsearchServer.shared().put(index, id, json(document));
        ElasticsearchServer.shared().refresh(index);
    }

    Firestore firestore(String collection) {
        source = "{type: firestore, project: " + project + ", collection: '" + collection + "', emulator: '"
                + LocalFirestore.shared().hostAndPort() + "'}";
        firestore = firestore == null ? LocalFirestore.shared().client(project) : firestore;
        return firestore;
    }

    void set(String path, Map<String, ?> fields) {
        LocalFirestore.write(firestore, Map.of(path, fields));
    }

    Path file() {
        String target = into == Into.DUCKDB
                ? "type: duckdb\n  path: shop.duckdb\n  table: " + table
                : "type: bigquery\n  credentials: none\n  endpoint: "
                        + GoogleServer.shared().endpoint() + "\n  storageEndpoint: "
                        + GoogleServer.shared().storageEndpoint() + "\n  table: " + GoogleServer.PROJECT + "." + dataset
                        + "."
                        + table;
        return write(
                "orders.yaml",
                "source: " + source + "\n" + settings + "\nstaging: " + staging + "\ndestination:\n  " + target + "\n"
                        + destination.indent(2));
    }

    Tidemark tidemark() {
        return Impatient.open(file(), environment("home"));
    }

    /** Each home stands for a machine. */
    Engine engine(String home, Tap tap) {
        Export export = export(home);
        Engine.Services real = Connectors.of(export, secrets());
        return new Engine(export, Home.find(environment(home)), secrets(), Impatient.BACKOFF, new Engine.Services() {
            @Override
            public Source source(Retries retries) {
                return tapped(Source.class, madeSource != null ? madeSource : real.source(retries), tap);
            }

            @Override
            public Warehouse warehouse(Retries retries) {
                return tapped(Warehouse.class, real.warehouse(retries), tap);
            }

            @Override
            public Store store(Retries retries) {
                return tapped(Store.class, real.store(retries), tap);
            }
        });
    }

    /** For a test that plays the follower itself. It ends with the rig. */
    Session session(Tap tap) {
        Export export = export("home");
        Engine.Services real = Connectors.of(export, secrets());
        Events heard = new Events(events::add);
        Retries retries = Impatient.BACKOFF.retries(heard);
        Session session = Session.of(
                RunIds.next(),
                export,
                real.source(retries),
                tapped(Warehouse.class, real.warehouse(retries), tap),
                tapped(Store.class, real.store(retries), tap),
                secrets(),
                retries,
                heard);
        sessions.add(session);
        return session;
    }

    /** Asserts that the run succeeds. */
    RunSummary run() {
        return run(RunOptions.DEFAULT);
    }

    RunSummary run(RunOptions options) {
        return succeeded(attempt(options));
    }

    RunSummary run(Tap tap) {
        return succeeded(attempt(tap));
    }

    RunSummary attempt(RunOptions options) {
        events.clear();
        return new Engine(export("home"), Home.find(environment("home")), secrets(), Impatient.BACKOFF)
                .run(options, events::add);
    }

    RunSummary attempt(Tap tap) {
        events.clear();
        return engine("home", tap).run(RunOptions.DEFAULT, events::add);
    }

    /** What the terminal says of a run that must be refused as something to fix. */
    String refusal() {
        return refusal(RunOptions.DEFAULT);
    }

    String refusal(RunOptions options) {
        RunSummary summary = attempt(options);
        assertThat(summary.exitCode()).as("%s", summary).isEqualTo(2);
        return summary.failure().problem() + " " + Flags.remedy(summary.failure());
    }

    static RunSummary succeeded(RunSummary summary) {
        assertThat(summary.failure()).isNull();
        return summary;
    }

    /** Makes the plan's sample the source's first few documents, so that the others come as a surprise. */
    static Tap sampleOfFirst(int documents) {
        return (method, arguments, call) -> {
            Object result = call.get();
            return result instanceof Survey survey
                    ? new Survey(
                            survey.documents(),
                            survey.untracked(),
                            survey.sample().stream().limit(documents).toList(),
                            survey.warnings())
                    : result;
        };
    }

    <T extends RunEvent> List<T> events(Class<T> type) {
        return events.stream().filter(type::isInstance).map(type::cast).toList();
    }

    List<List<Object>> rows(String sql) {
        return inWarehouse(warehouse -> warehouse.query(sql, 100_000).values());
    }

    /** The first column. */
    List<Object> values(String sql) {
        return rows(sql).stream().map(row -> row.get(0)).toList();
    }

    /** JSON cells as trees, whatever their spacing and key order. */
    List<JsonNode> trees(String sql) {
        return values(sql).stream()
                .map(text -> Json.read(String.valueOf(text), JsonNode.class))
                .toList();
    }

    static JsonNode tree(String text) {
        return Json.read(json(text), JsonNode.class);
    }

    long count(String from) {
        return (Long) values("SELECT COUNT(*) FROM " + from).get(0);
    }

    void execute(String sql) {
        inWarehouse(warehouse -> {
            warehouse.execute(sql);
            return sql;
        });
    }

    /** A table as another tool would have made it. */
    void create(Column... columns) {
        inWarehouse(warehouse -> {
            warehouse.prepare();
            warehouse.create(warehouse.target(), List.of(columns), new TableOptions(null, List.of()));
            return columns;
        });
    }

    Optional<TableInfo> describe(String name) {
        return inWarehouse(warehouse -> warehouse.describe(warehouse.target().sibling(name)));
    }

    /** The data columns by path, with types such as {@code REPEATED INT64}. */
    Map<String, String> types() {
        Map<String, String> types = new TreeMap<>();
        collect(
                "",
                describe(table).orElseThrow().columns().stream()
                        .filter(column -> !OwnColumns.contains(column.name()))
                        .toList(),
                types);
        return types;
    }

    List<String> tables() {
        return into == Into.BIGQUERY
                ? GoogleServer.shared().tables(dataset)
                : values("SELECT table_name FROM information_schema.tables ORDER BY 1").stream()
                        .map(String::valueOf)
                        .toList();
    }

    /** Every staged object, unpacked, by name. */
    Map<String, String> staged() {
        Map<String, String> objects = new TreeMap<>();
        try (Store store = store()) {
            for (String name : store.list(workPrefix())) {
                try (InputStream in = name.endsWith(".gz") ? new GZIPInputStream(store.open(name)) : store.open(name)) {
                    objects.put(name, new String(in.readAllBytes(), UTF_8));
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return objects;
    }

    String workPrefix() {
        return table + "-" + Words.digest(export("home").destination().identity(), 12) + "/";
    }

    Store store() {
        return Connectors.of(export("home"), secrets())
                .store(Impatient.BACKOFF.retries((problem, attempt, delay) -> {}));
    }

    <T> T inWarehouse(Function<Warehouse, T> work) {
        return work.apply(warehouses.computeIfAbsent(
                export("home").destination(),
                given -> Connectors.warehouse(
                        given, secrets(), Impatient.BACKOFF.retries((problem, attempt, delay) -> {}))));
    }

    @Override
    public void close() {
        for (Session session : sessions) {
            session.source().close();
            session.table().warehouse().close();
            session.store().close();
        }
        warehouses.values().forEach(Warehouse::close);
        if (firestore != null) {
            firestore.shutdownNow();
        }
        if (source.contains(index)) {
            ElasticsearchServer.shared().deleteIndex(index);
        }
    }

    private synchronized Export export(String home) {
        return new ExportReader(Home.find(environment(home)), environment(home)).read(file());
    }

    private Map<String, String> environment(String home) {
        return Map.of("TIDEMARK_HOME", folder.resolve(home).toString(), "HASH_KEY", HASH_KEY);
    }

    private Secrets secrets() {
        return new Secrets(environment("home"), name -> Optional.empty());
    }

    Path write(String name, String text) {
        try {
            return Files.writeString(Files.createDirectories(folder).resolve(name), text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void collect(String prefix, List<Column> columns, Map<String, String> types) {
        for (Column column : columns) {
            types.put(prefix + column.name(), (column.repeated() ? "REPEATED " : "") + column.type());
            collect(prefix + column.name() + ".", column.fields(), types);
        }
    }

    private static <T> T tapped(Class<T> type, T real, Tap tap) {
        return Reflection.newProxy(type, (proxy, method, arguments) -> {
            Supplier<Object> call = () -> {
                try {
                    return method.invoke(real, arguments);
                } catch (ReflectiveOperationException e) {
                    Throwables.throwIfUnchecked(e.getCause());
                    throw new LinkageError(e.getMessage(), e);
                }
            };
            return method.getName().equals("close") ? call.get() : tap.around(method.getName(), arguments, call);
        });
    }
}
