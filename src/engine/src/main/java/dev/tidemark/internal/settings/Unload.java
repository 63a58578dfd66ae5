package dev.tidemark.internal.settings;

import dev.tidemark.api.Warning;
import dev.tidemark.internal.secret.Secret;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * An export file whose source is BigQuery and whose destination is files.
 *
 * @param readers how many read streams are open at once
 */
public record Unload(
        String name, Source source, Target target, int readers, Unattended unattended, List<Warning> warnings)
        implements Job {

    /**
     * How BigQuery is reached.
     *
     * @param project where names without a project are looked for
     * @param parentProject pays for queries and reads
     */
    public record Server(
            String project,
            String parentProject,
            GoogleLogin login,
            @Nullable URI endpoint,
            @Nullable URI storageEndpoint) {}

    /** @param maxParallelism the most read streams; null to go by the result's size */
    public record Source(
            Server server,
            Selection selection,
            Materialization materialization,
            boolean viewsEnabled,
            @Nullable String location,
            @Nullable Long maxBytesBilled,
            @Nullable Integer maxParallelism) {}

    public sealed interface Selection {
        /** For people. */
        String label();
    }

    /** @param dataset where tables without a dataset are looked for */
    public record Query(String sql, @Nullable String dataset) implements Selection {
        @Override
        public String label() {
            return "BigQuery query";
        }
    }

    /** @param fields empty for all */
    public record Table(
            String project,
            String dataset,
            String table,
            List<String> fields,
            @Nullable String filter) implements Selection {
        @Override
        public String label() {
            return "BigQuery " + dataset + "." + table;
        }
    }

    /** Where the result of a query or a view is kept while it is read, and how long at most. */
    public record Materialization(String project, String dataset, Duration life) {}

    public record Target(Place place, Encoding encoding, Mode mode) {}

    /** What to do when an earlier unload is there. */
    public enum Mode {
        FAIL,
        REPLACE
    }

    /**
     * @param fileBytes the size at which a file is ended
     * @param spreadsheet whether CSV cells are kept from acting as formulas
     */
    public record Encoding(
            Format format, Compression compression, long fileBytes, char delimiter, boolean spreadsheet) {
        public String extension() {
            return "." + format.name().toLowerCase(Locale.ROOT) + (compression == Compression.GZIP ? ".gz" : "");
        }
    }

    public enum Format {
        PARQUET,
        CSV,
        JSONL
    }

    public enum Compression {
        NONE,
        GZIP,
        SNAPPY,
        ZSTD
    }

    /** The folder that the files go to. A prefix is empty, or ends in a slash. */
    public sealed interface Place {
        /** With its {@link DatePlaceholders} filled in. */
        Place on(LocalDate date);

        String address();
    }

    public record Folder(Path path) implements Place {
        @Override
        public Place on(LocalDate date) {
            return new Folder(Path.of(DatePlaceholders.replace(path.toString(), date)));
        }

        @Override
        public String address() {
            return path.toString();
        }
    }

    public record Gcs(
            String bucket,
            String prefix,
            GoogleLogin login,
            @Nullable URI endpoint) implements Place {
        @Override
        public Place on(LocalDate date) {
            return new Gcs(bucket, DatePlaceholders.replace(prefix, date), login, endpoint);
        }

        @Override
        public String address() {
            return "gs://" + bucket + "/" + prefix;
        }
    }

    /** @param key null for the profile's credentials, or the usual ones of the AWS SDK */
    public record S3(
            String bucket,
            String prefix,
            @Nullable URI endpoint,
            @Nullable String region,
            @Nullable String profile,
            @Nullable AccessKey key)
            implements Place {
        @Override
        public Place on(LocalDate date) {
            return new S3(bucket, DatePlaceholders.replace(prefix, date), endpoint, region, profile, key);
        }

        @Override
        public String address() {
            return "s3://" + bucket + "/" + prefix;
        }
    }

    public record AccessKey(Secret id, Secret secret) {}
}
