package dev.tidemark.internal.exportfile;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Splitter;
import dev.tidemark.api.Warning;
import dev.tidemark.internal.settings.Addresses;
import dev.tidemark.internal.settings.GoogleLogin;
import dev.tidemark.internal.settings.Unload;
import dev.tidemark.internal.settings.key.GoogleKeys;
import dev.tidemark.internal.settings.key.Input;
import dev.tidemark.internal.settings.key.Key;
import dev.tidemark.internal.settings.key.Keys;
import dev.tidemark.internal.settings.key.Section;
import dev.tidemark.internal.settings.key.Syntax;
import dev.tidemark.internal.settings.yaml.Setting;
import dev.tidemark.internal.spi.ConnectorTypes;
import java.net.URI;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads an unload's {@code source}. Like the BigQuery connector for Spark and Glue, it takes keys in any letter case. */
public final class UnloadSourceReader {
    public static final String TYPE = ConnectorTypes.ofUnloads().name();

    private static final Pattern TABLE_NAME =
            Pattern.compile("(?:(?:(.+)[.:])?([^.:]+)\\.)?([\\p{L}\\p{M}\\p{N}_ *$-]+)");
    private static final Pattern DATASET_NAME = Pattern.compile("(?:(.+)[.:])?([^.:]+)");

    private static final Key<String> PARENT_PROJECT =
            Key.of("parentProject", GoogleKeys.PROJECT_ID, "The project that pays.");
    private static final Key<String> PROJECT =
            Key.of("project", GoogleKeys.PROJECT_ID, "The project of names that have none.");
    private static final Key<String> DATASET =
            Key.of("dataset", Syntax.text(Addresses::dataset), "The dataset of names that have none.");
    private static final Key<String> QUERY = Key.of(
                    "query", Syntax.text().as(Syntax.Kind.CODE), "SQL. It may use @run_date.")
            .shown(input("Query", Unload.Query.class).wide());
    private static final Key<String> TABLE = Key.of("table", Syntax.text(), "In place of query: a table or a view.")
            .shown(input("Table", Unload.Table.class));
    private static final Key<List<String>> FIELDS = Key.of(
                    "fields",
                    Syntax.text()
                            .list()
                            .map(UnloadSourceReader::columns)
                            .unless(List::isEmpty, "is empty.", "Name a column, or remove it to get all."),
                    "The table's columns to read.")
            .shown(input("Columns", Unload.Table.class).prompt("All"));
    private static final Key<String> FILTER = Key.of("filter", Syntax.text(), "A condition on the table's rows.")
            .shown(input("Filter", Unload.Table.class)
                    .prompt("A condition in SQL, such as country = 'DE' AND total > 100")
                    .wide());
    private static final Key<String> SCRATCH = Key.of(
                    "materializationDataset",
                    Syntax.text(),
                    "Where the result of a query or a view is kept while it is read.")
            .shown(Input.export("Scratch dataset").hint("Holds the result while it is read. In the data’s location."));
    private static final Key<String> SCRATCH_PROJECT =
            Key.of("materializationProject", GoogleKeys.PROJECT_ID, "That dataset's project.");
    private static final Key<Integer> SCRATCH_MINUTES = Key.of(
                    "materializationExpirationTimeInMinutes",
                    Syntax.count(7 * 24 * 60),
                    "When a result that was left behind expires.")
            .orElse("1440");
    private static final Key<Boolean> VIEWS = Key.of("viewsEnabled", Syntax.onOff(), "Whether table may be a view.")
            .orElse("true");
    private static final Key<Integer> STREAMS = Key.of(
                    "maxParallelism", Syntax.count(1000), "The most read streams. Left out: one for each 400 MB.")
            .shown(Input.export("Most streams").prompt("Automatic"));
    private static final Key<Long> MOST_BILLED = Key.of(
                    "maxBytesBilled", Syntax.size(), "The most that the unload may bill, such as 100GB.")
            .shown(Input.export("Most bytes billed").prompt("No limit, or such as 100GB"));
    private static final Key<String> LOCATION = Key.of("location", Syntax.text(), "Where the data is, such as EU.");
    private static final Key<GoogleLogin> KEY_FILE = Key.of(
            "credentialsFile",
            Syntax.<GoogleLogin>of(file -> new GoogleLogin.KeyFile(file.path())).as(Syntax.Kind.GOOGLE_LOGIN),
            "A key file, in place of credentials.");
    private static final Key<URI> ENDPOINT = Key.of("endpoint", Syntax.url(), "Another address for BigQuery.");
    private static final Key<URI> STORAGE_ENDPOINT =
            Key.of("storageEndpoint", GoogleKeys.GRPC_ADDRESS, "Another address for its Storage Read API.");

    public static final Keys KEYS = ConnectionsReader.keys(TYPE)
            .and(Keys.of(
                    PARENT_PROJECT,
                    PROJECT,
                    DATASET,
                    QUERY,
                    TABLE,
                    FIELDS,
                    FILTER,
                    SCRATCH,
                    SCRATCH_PROJECT,
                    SCRATCH_MINUTES,
                    VIEWS,
                    STREAMS,
                    MOST_BILLED,
                    LOCATION,
                    GoogleKeys.CREDENTIALS,
                    KEY_FILE,
                    ENDPOINT,
                    STORAGE_ENDPOINT));

    /** A connection may serve as a destination too, whose keys these are. */
    private static final Key<String> BILLING_PROJECT =
            Key.of("billingProject", GoogleKeys.PROJECT_ID, "In place of parentProject.");

    private static final Key<String> WORK_DATASET =
            Key.of("workDataset", Syntax.text(), "In place of materializationDataset.");

    /** Settings of Glue itself, which come along when a job's options are pasted in. */
    private static final Keys IGNORED = Keys.of(
            Key.of("connectionName", Syntax.text(), "Ignored."), Key.of("sourceType", Syntax.text(), "Ignored."));

    private static final Map<String, Key<?>> ALIASES = Map.of(
            "billingproject",
            PARENT_PROJECT,
            "selectedfields",
            FIELDS,
            "maximumbytesbilled",
            MOST_BILLED,
            "bigqueryhttpendpoint",
            ENDPOINT,
            "bigquerystoragegrpcendpoint",
            STORAGE_ENDPOINT);

    private UnloadSourceReader() {}

    /** The section with each key in its usual spelling, over its connection. */
    static Section resolve(Setting source, ConnectionsReader connections) {
        Map<String, Setting> entries = new LinkedHashMap<>();
        source.entries().forEach((key, value) -> {
            String usual = usualSpelling(key);
            if (entries.put(usual, value) != null) {
                throw value.error("is given twice, in two spellings.", "Keep one.");
            } else if (usual.equals(GoogleKeys.CREDENTIALS.name()) && !usual.equals(key)) {
                throw value.error("must be spelled credentials.", "Write it in small letters.");
            }
        });
        Section own = new Section(source, entries);
        Keys known = KEYS.and(IGNORED.all().stream().anyMatch(own::has) ? IGNORED : Keys.NONE);
        return connections
                .resolve(own.allowing(known))
                .allowing(ConnectorTypes.destinations().stream()
                        .filter(type -> type.name().equals(TYPE))
                        .map(DestinationReader::keys)
                        .reduce(known, Keys::and)
                        .names());
    }

    static Stream<Warning> warnings(Section source) {
        return IGNORED.all().stream()
                .flatMap(key -> source.written(key).stream())
                .map(setting -> ExportFileCode.IGNORED_SETTING.warning(
                        setting.name() + " is a setting of Glue, and has no effect here. Remove it."));
    }

    public static Unload.Server server(Section source) {
        String parent = source.find(PARENT_PROJECT)
                .or(() -> source.find(BILLING_PROJECT))
                .or(() -> source.find(PROJECT))
                .orElseGet(() -> source.get(PARENT_PROJECT));
        source.atMostOne(GoogleKeys.CREDENTIALS, KEY_FILE);
        return new Unload.Server(
                source.find(PROJECT).orElse(parent),
                parent,
                source.find(KEY_FILE).orElseGet(() -> GoogleKeys.login(source)),
                source.orNull(ENDPOINT),
                source.orNull(STORAGE_ENDPOINT));
    }

    static Unload.Source read(Section source) {
        Unload.Server server = server(source);
        source.exactlyOne(QUERY, TABLE);
        source.atMostOne(QUERY, FIELDS);
        source.atMostOne(QUERY, FILTER);
        Unload.Selection selection =
                source.has(QUERY) ? new Unload.Query(source.get(QUERY), source.orNull(DATASET)) : table(source, server);
        return new Unload.Source(
                server,
                selection,
                materialization(source, server, selection),
                source.get(VIEWS),
                source.orNull(LOCATION),
                source.orNull(MOST_BILLED),
                source.orNull(STREAMS));
    }

    private static Unload.Table table(Section source, Unload.Server server) {
        String dataset = source.orNull(DATASET);
        List<String> fields = source.find(FIELDS).orElse(List.of());
        String filter = source.orNull(FILTER);
        return source.setting(TABLE).as(text -> {
            Matcher parts = TABLE_NAME.matcher(text.replaceFirst("^`(.*)`$", "$1"));
            String found = parts.matches() && parts.group(2) != null ? parts.group(2) : dataset;
            if (!parts.matches() || found == null) {
                throw new IllegalArgumentException("Write dataset.table or project.dataset.table. SQL goes in query.");
            } else if (parts.group(3).matches(".*[*$].*")) {
                throw new IllegalArgumentException("Choose partitions with filter, and several tables with query.");
            }
            return new Unload.Table(
                    Addresses.project(requireNonNullElse(parts.group(1), server.project())),
                    Addresses.dataset(found),
                    parts.group(3),
                    fields,
                    filter);
        });
    }

    private static Unload.Materialization materialization(
            Section source, Unload.Server server, Unload.Selection selection) {
        Optional<String> project = source.find(SCRATCH_PROJECT);
        Duration life = Duration.ofMinutes(source.get(SCRATCH_MINUTES));
        Optional<Setting> dataset = source.written(SCRATCH).or(() -> source.written(WORK_DATASET));
        if (dataset.isEmpty() && selection instanceof Unload.Table table) {
            return new Unload.Materialization(project.orElse(table.project()), table.dataset(), life);
        }
        return dataset.orElseGet(() -> source.setting(SCRATCH)).as(text -> {
            Matcher parts = DATASET_NAME.matcher(text);
            if (!parts.matches()) {
                throw new IllegalArgumentException("Write a dataset's name.");
            }
            return new Unload.Materialization(
                    Addresses.project(requireNonNullElse(parts.group(1), project.orElse(server.project()))),
                    Addresses.dataset(parts.group(2)),
                    life);
        });
    }

    private static List<String> columns(List<String> items) {
        return items.stream()
                .flatMap(Splitter.on(',').trimResults().omitEmptyStrings()::splitToStream)
                .distinct()
                .toList();
    }

    private static Input input(String label, Class<? extends Unload.Selection> selection) {
        return Input.export(label)
                .onlyFor(
                        Unload.class,
                        unload -> selection.isInstance(unload.source().selection()));
    }

    /** An unknown key stays as it is. So does {@code connection}, which other commands look for too. */
    private static String usualSpelling(String key) {
        String loose = Setting.loose(key);
        return KEYS.and(IGNORED).all().stream()
                .filter(usual ->
                        Setting.loose(usual.name()).equals(loose) && !usual.equals(ConnectionsReader.CONNECTION))
                .findFirst()
                .or(() -> Optional.ofNullable(ALIASES.get(loose)))
                .map(Key::name)
                .orElse(key);
    }
}
