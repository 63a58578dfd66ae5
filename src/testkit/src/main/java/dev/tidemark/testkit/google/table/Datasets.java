package dev.tidemark.testkit.google.table;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.tidemark.testkit.google.http.ApiError;
import dev.tidemark.testkit.google.http.Json;
import java.time.Instant;
import java.util.Locale;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.Stream;

/** The datasets of every project. */
public final class Datasets {
    private final NavigableMap<String, Dataset> datasets = new ConcurrentSkipListMap<>();

    public record Dataset(String project, String name, String location, ObjectNode settings) {

        /** The settings of a table that is made here. A default for partitions takes the place of the one for tables. */
        ObjectNode withDefaultExpiry(ObjectNode table, Instant created) {
            ObjectNode own = table.deepCopy();
            long life = settings.path("defaultTableExpirationMs").asLong();
            long partitionLife = settings.path("defaultPartitionExpirationMs").asLong();
            if (partitionLife > 0 && own.get("timePartitioning") instanceof ObjectNode partitioning) {
                partitioning.putIfAbsent("expirationMs", TextNode.valueOf(Long.toString(partitionLife)));
            } else if (life > 0 && !own.has("expirationTime")) {
                own.put("expirationTime", Long.toString(created.toEpochMilli() + life));
            }
            return own;
        }

        /** Jobs see only the datasets of their own location. */
        public void requireIn(String jobLocation) {
            if (!location.equalsIgnoreCase(jobLocation)) {
                throw ApiError.notFound(
                        "Dataset " + project + ":" + name + " was not found in location " + jobLocation);
            }
        }
    }

    public Dataset create(String project, String name, String location, ObjectNode settings) {
        if (!name.matches("\\w{1,1024}")) {
            throw ApiError.invalid(
                    "Invalid dataset ID \"" + name + "\". Dataset IDs must be alphanumeric (plus underscores).");
        }
        Dataset dataset = new Dataset(project, name, spelled(location), settings);
        if (datasets.putIfAbsent(project + ":" + name, dataset) != null) {
            throw ApiError.duplicate("Dataset " + project + ":" + name);
        }
        return dataset;
    }

    /** Checks a location, and spells it as BigQuery does. */
    public static String spelled(String location) {
        if (!location.matches("(?i)US|EU|[a-z]+-[a-z]+\\d+")) {
            throw ApiError.invalid("Invalid value for location: " + location + " is not a valid value");
        }
        return location.length() == 2 ? location.toUpperCase(Locale.ROOT) : location.toLowerCase(Locale.ROOT);
    }

    /** The hidden dataset for the results of a project's queries in one location. */
    public synchronized Dataset hidden(String project, String location) {
        String name = "_results_" + location.toLowerCase(Locale.ROOT).replace('-', '_');
        return find(project, name).orElseGet(() -> create(project, name, location, Json.object()));
    }

    /** Changes a property of the dataset's resource. */
    public void set(String project, String name, String property, String value) {
        Dataset old = get(project, name);
        datasets.put(
                project + ":" + name,
                new Dataset(
                        project, name, old.location(), old.settings().deepCopy().put(property, value)));
    }

    public Optional<Dataset> find(String project, String name) {
        return Optional.ofNullable(datasets.get(project + ":" + name));
    }

    public Dataset get(String project, String name) {
        return find(project, name).orElseThrow(() -> ApiError.notFound("Dataset " + project + ":" + name));
    }

    public Dataset of(TableName table) {
        return get(table.project(), table.dataset());
    }

    public Stream<String> names(String project) {
        return datasets.values().stream()
                .filter(dataset -> dataset.project().equals(project))
                .map(Dataset::name);
    }

    void clear() {
        datasets.clear();
    }
}
