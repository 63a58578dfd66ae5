package dev.tidemark.internal.settings;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Splitter;
import java.net.URI;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads an unload's {@code source}. Like the BigQuery connector for Spark and Glue, it takes keys in any letter case. */
final class UnloadSourceReader {
    private static final String KEYS = "type connection parentProject project dataset query table fields filter"
            + " materializationDataset materializationProject materializationExpirationTimeInMinutes viewsEnabled"
            + " maxParallelism maxBytesBilled location credentials credentialsFile endpoint storageEndpoint";

    /** A connection may serve as a destination too. */
    private static final String DESTINATION_KEYS = "billingProject workDataset mode partition cluster layout";

    private static final Map<String, String> ALIASES = Map.of(
            "billingproject", "parentProject",
            "selectedfields", "fields",
            "maximumbytesbilled", "maxBytesBilled",
            "bigqueryhttpendpoint", "endpoint",
            "bigquerystoragegrpcendpoint", "storageEndpoint");

    /** Settings of Glue itself, which come along when a job's options are pasted in. */
    private static final List<String> IGNORED = List.of("connectionName", "sourceType");

    private static final Pattern TABLE = Pattern.compile("(?:(?:(.+)[.:])?([^.:]+)\\.)?([\\p{L}\\p{M}\\p{N}_ *$-]+)");
    private static final Pattern DATASET = Pattern.compile("(?:(.+)[.:])?([^.:]+)");
    private static final int MOST_STREAMS = 1000;
    private static final int DAY_IN_MINUTES = 24 * 60;

    private final Section section;

    /** From each key's usual spelling to that in the file. */
    private final Map<String, String> spellings;

    private UnloadSourceReader(Section section, Map<String, String> spellings) {
        this.section = section;
        this.spellings = spellings;
    }

    static UnloadSourceReader of(Section connection) {
        return new UnloadSourceReader(connection, Map.of());
    }

    static UnloadSourceReader of(Setting source, ConnectionsReader connections) {
        Map<String, String> spellings = new HashMap<>();
        source.entries().forEach((key, value) -> {
            String usual = usualSpelling(key).orElse(null);
            if (usual != null && spellings.put(usual, key) != null) {
                throw value.error("is given twice, in two spellings.", "Keep one.");
            }
        });
        String known = String.join(
                " ",
                Stream.concat(Stream.of(KEYS), spellings.values().stream().filter(key -> !key.contains(" ")))
                        .toList());
        new Section(source).allowing(known);
        return new UnloadSourceReader(connections.resolve(source).allowing(known + " " + DESTINATION_KEYS), spellings);
    }

    Optional<Setting> find(String key) {
        return section.find(spelled(key));
    }

    Stream<String> warnings() {
        return IGNORED.stream()
                .flatMap(key -> find(key).stream())
                .map(setting -> setting.name() + " is a setting of Glue, and has no effect here. Remove it.");
    }

    Unload.Server server() {
        Setting parent = find("parentProject")
                .or(() -> find("billingProject"))
                .or(() -> find("project"))
                .orElseGet(() -> section.require("parentProject"));
        section.atMostOne(spelled("credentials"), spelled("credentialsFile"));
        Optional<URI> storage = find("storageEndpoint").map(UnloadSourceReader::storageEndpoint);
        return new Unload.Server(
                find("project").orElse(parent).as(Addresses::project),
                parent.as(Addresses::project),
                find("credentialsFile")
                        .<GoogleLogin>map(file -> new GoogleLogin.KeyFile(file.path()))
                        .orElseGet(this::login),
                find("endpoint").map(Addresses::url).orElse(null),
                storage.orElse(null));
    }

    Unload.Source read() {
        Unload.Server server = server();
        boolean viewsEnabled = find("viewsEnabled").map(Setting::isOn).orElse(true);
        section.exactlyOne(spelled("query"), spelled("table"));
        Unload.Selection selection = find("query").isPresent() ? query() : table(server);
        return new Unload.Source(
                server,
                selection,
                materialization(server, selection),
                viewsEnabled,
                find("location").map(Setting::text).orElse(null),
                find("maxBytesBilled").map(size -> size.as(Units::bytes)).orElse(null),
                find("maxParallelism")
                        .map(count -> (int) count.count(MOST_STREAMS))
                        .orElse(null));
    }

    private GoogleLogin login() {
        Setting credentials = find("credentials").orElse(null);
        if (credentials != null && !spelled("credentials").equals("credentials")) {
            throw credentials.error("must be spelled credentials.", "Write it in small letters.");
        } else if (credentials != null && credentials.raw().matches("(ey|ew)[A-Za-z0-9+/=\\s]{100,}")) {
            // Taken for a path, the key would be quoted in the error.
            throw credentials.error(
                    "is a key in base64.", "Decode it into a file, and write that file's path or ${file:PATH}.");
        }
        return SourceReader.login(section);
    }

    private Unload.Query query() {
        for (String key : List.of("fields", "filter")) {
            section.atMostOne(spelled("query"), spelled(key));
        }
        return new Unload.Query(section.require(spelled("query")).text(), dataset());
    }

    private Unload.Table table(Unload.Server server) {
        String dataset = dataset();
        List<String> fields = section.list(spelled("fields"), Setting::text).stream()
                .flatMap(Splitter.on(',').trimResults().omitEmptyStrings()::splitToStream)
                .distinct()
                .toList();
        if (fields.isEmpty() && find("fields").isPresent()) {
            throw section.require(spelled("fields")).error("is empty.", "Name a column, or remove it to get all.");
        }
        String filter = find("filter").map(Setting::text).orElse(null);
        return section.require(spelled("table")).as(text -> {
            Matcher parts = TABLE.matcher(text.replaceFirst("^`(.*)`$", "$1"));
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

    private Unload.Materialization materialization(Unload.Server server, Unload.Selection selection) {
        Optional<String> project = find("materializationProject").map(name -> name.as(Addresses::project));
        Duration life = Duration.ofMinutes(find("materializationExpirationTimeInMinutes")
                .map(minutes -> (int) minutes.count(7 * DAY_IN_MINUTES))
                .orElse(DAY_IN_MINUTES));
        Optional<Setting> dataset = find("materializationDataset").or(() -> find("workDataset"));
        if (dataset.isEmpty() && selection instanceof Unload.Table table) {
            return new Unload.Materialization(project.orElse(table.project()), table.dataset(), life);
        }
        return dataset.orElseGet(() -> section.require("materializationDataset"))
                .as(text -> {
                    Matcher parts = DATASET.matcher(text);
                    if (!parts.matches()) {
                        throw new IllegalArgumentException("Write a dataset's name.");
                    }
                    return new Unload.Materialization(
                            Addresses.project(requireNonNullElse(parts.group(1), project.orElse(server.project()))),
                            Addresses.dataset(parts.group(2)),
                            life);
                });
    }

    private @Nullable String dataset() {
        return find("dataset").map(name -> name.as(Addresses::dataset)).orElse(null);
    }

    private String spelled(String key) {
        return spellings.getOrDefault(key, key);
    }

    private static Optional<String> usualSpelling(String key) {
        String loose = Setting.loose(key);
        return Splitter.on(' ')
                .splitToStream(KEYS + " " + String.join(" ", IGNORED))
                .filter(usual -> Setting.loose(usual).equals(loose))
                .filter(usual -> !usual.equals("connection") || usual.equals(key))
                .findFirst()
                .or(() -> Optional.ofNullable(ALIASES.get(loose)));
    }

    /** The connector takes a bare host and port, which means TLS. */
    private static URI storageEndpoint(Setting setting) {
        return setting.text().matches("[\\w.-]+:\\d{1,5}")
                ? setting.as(text -> Addresses.url("https://" + text))
                : Addresses.url(setting);
    }
}
