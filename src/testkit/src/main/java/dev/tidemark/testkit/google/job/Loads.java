package dev.tidemark.testkit.google.job;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.testkit.google.http.ApiError;
import dev.tidemark.testkit.google.http.Json;
import dev.tidemark.testkit.google.http.Latency;
import dev.tidemark.testkit.google.http.Uploads;
import dev.tidemark.testkit.google.storage.Buckets;
import dev.tidemark.testkit.google.table.Catalog;
import dev.tidemark.testkit.google.table.Datasets;
import dev.tidemark.testkit.google.table.Field;
import dev.tidemark.testkit.google.table.Schemas;
import dev.tidemark.testkit.google.table.Segment;
import dev.tidemark.testkit.google.table.TableName;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Runs load jobs of newline-delimited JSON. A job writes all of its rows or none. */
public final class Loads {
    private static final int MOST_URIS = 10_000;
    private static final Pattern URI = Pattern.compile("gs://([^/*]+)/([^*]*)(?:\\*([^*]*))?", Pattern.DOTALL);

    private final Catalog catalog;
    private final Buckets buckets;

    public Loads(Catalog catalog, Buckets buckets) {
        this.catalog = catalog;
        this.buckets = buckets;
    }

    static void check(JsonNode load, boolean uploaded) {
        TableName.read(load.path("destinationTable"));
        Json.refuse(load, "autodetect", "hivePartitioningOptions", "jsonExtension");
        String format = load.path("sourceFormat").asText("CSV");
        if (!format.equals("NEWLINE_DELIMITED_JSON")) {
            throw ApiError.unsupported("loading " + format);
        }
        int uris = load.path("sourceUris").size();
        if (uploaded ? uris > 0 : uris == 0 || uris > MOST_URIS) {
            throw ApiError.invalid("A load takes either an upload, or from 1 to " + MOST_URIS + " source URIs");
        }
    }

    Optional<String> location(JsonNode load) {
        TableName table = TableName.read(load.path("destinationTable"));
        return catalog.datasets().find(table.project(), table.dataset()).map(Datasets.Dataset::location);
    }

    Job.Outcome run(Job job, JsonNode load, Path upload) {
        Path accepted = catalog.duck().freshFile();
        try {
            Destination destination = new Destination(catalog, job, load, "WRITE_APPEND");
            catalog.quotas().load(destination.name());
            List<Field> given = Schemas.read(load.path("schema"));
            List<Field> schema = destination.schemaFor(given);
            List<Path> files = upload != null
                    ? List.of(upload)
                    : Json.texts(load.path("sourceUris")).stream()
                            .flatMap(this::files)
                            .toList();
            LoadedFiles input = new LoadedFiles(files);
            boolean countOnly = catalog.controls().countOnly();
            RowValidator validator =
                    new RowValidator(schema, load.path("ignoreUnknownValues").asBoolean());
            LoadedFiles.Counts counts = countOnly
                    ? input.count()
                    : input.validate(validator, load.path("maxBadRecords").asLong(), accepted);
            catalog.controls().spend(Latency.LOAD);
            job.proceedAfter(Duration.ZERO);
            return catalog.using(() -> {
                Segment rows = countOnly || counts.rows() == 0
                        ? new Segment(null, schema, counts.rows(), List.of())
                        : catalog.duck().storeFile(accepted, schema);
                destination.write(schema, rows);
                return new Job.Outcome(
                        Json.object()
                                .put("inputFiles", Integer.toString(files.size()))
                                .put(
                                        "inputFileBytes",
                                        Long.toString(files.stream()
                                                .mapToLong(file -> file.toFile().length())
                                                .sum()))
                                .put("outputRows", Long.toString(counts.rows()))
                                .put(
                                        "outputBytes",
                                        Long.toString(rows.bytes().stream()
                                                .mapToLong(Long::longValue)
                                                .sum()))
                                .put("badRecords", Long.toString(counts.bad())),
                        null);
            });
        } finally {
            Stream.of(accepted, upload).filter(Objects::nonNull).forEach(Uploads::discard);
        }
    }

    private Stream<Path> files(String uri) {
        Matcher parts = URI.matcher(uri);
        if (!parts.matches() || uri.indexOf("//", "gs://".length()) >= 0) {
            throw ApiError.invalid("Source URI must be a Cloud Storage location with no // and at most one *: " + uri);
        }
        String prefix = parts.group(2);
        String suffix = parts.group(3);
        for (String permission : suffix == null ? List.of("objects.get") : List.of("objects.get", "objects.list")) {
            if (!catalog.controls().allows("storage." + permission)) {
                throw new ApiError(
                        403,
                        "accessDenied",
                        "Access Denied: File " + uri + ": Permission storage." + permission + " denied");
            }
        }
        List<Path> files = buckets.find(parts.group(1)).stream()
                .flatMap(bucket -> bucket
                        .objects()
                        .subMap(prefix, true, suffix == null ? prefix : prefix + Character.MAX_VALUE, true)
                        .entrySet()
                        .stream())
                .filter(object -> suffix == null
                        || object.getKey().substring(prefix.length()).endsWith(suffix))
                .map(object -> object.getValue().file())
                .toList();
        if (files.isEmpty()) {
            throw ApiError.notFound("URI " + uri);
        }
        return files.stream();
    }
}
