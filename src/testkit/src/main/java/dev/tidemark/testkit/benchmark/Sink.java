package dev.tidemark.testkit.benchmark;

import com.google.common.io.ByteSource;
import com.google.common.io.MoreFiles;
import dev.tidemark.testkit.google.GoogleServer;
import dev.tidemark.testkit.google.LoggedJob;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Stream;

/** Where an export's rows end up, empty at first. */
sealed interface Sink {
    /** An export's {@code staging} and {@code destination}. */
    Map<String, Object> settings();

    Checksum content() throws IOException;

    private static GoogleServer emptyStandIn() {
        GoogleServer google = GoogleServer.shared();
        google.reset();
        google.setCountOnly(true);
        google.setRealRateWindows(true);
        return google;
    }

    private static Map<String, Object> bigQuery(GoogleServer google, String staging) {
        return Map.of(
                "staging",
                staging,
                "destination",
                Map.of(
                        "type",
                        "bigquery",
                        "table",
                        GoogleServer.PROJECT + ".raw.orders",
                        "credentials",
                        "none",
                        "endpoint",
                        google.endpoint().toString()));
    }

    /** For runs that stop after staging. */
    record Folder(Path folder, GoogleServer google) implements Sink {
        Folder(Rig rig) throws IOException {
            this(rig.emptyFolder("staging"), emptyStandIn());
        }

        @Override
        public Map<String, Object> settings() {
            return bigQuery(google, folder.toString());
        }

        @Override
        public Checksum content() throws IOException {
            return Checksum.ofGzip(
                    files("rows-").stream().map(MoreFiles::asByteSource).toList());
        }

        List<Path> files(String prefix) throws IOException {
            try (Stream<Path> all = Files.walk(folder)) {
                return all.filter(file -> file.getFileName().toString().startsWith(prefix))
                        .toList();
            }
        }
    }

    /** The stand-in's loads only count rows, so it refuses to delete the loaded files, and those are checked. */
    record BigQuery(GoogleServer google) implements Sink {
        private static final String BUCKET = "staging";

        BigQuery(Duration loadDuration) {
            this(emptyStandIn());
            google.setLoadDuration(loadDuration);
            google.deny("storage.objects.delete");
        }

        /** For a work that asks the table itself, and not for {@link #content}. */
        static BigQuery keepingRows() {
            GoogleServer google = emptyStandIn();
            google.setCountOnly(false);
            return new BigQuery(google);
        }

        @Override
        public Map<String, Object> settings() {
            return bigQuery(google, "gs://" + BUCKET + "/benchmark");
        }

        @Override
        public Checksum content() {
            return Checksum.ofGzip(loads().stream()
                    .flatMap(job -> job.uris().stream())
                    .map(uri -> object(uri.substring(("gs://" + BUCKET + "/").length())))
                    .toList());
        }

        List<LoggedJob> loads() {
            return google.jobs().stream()
                    .filter(job -> job.type() == LoggedJob.Type.LOAD && !job.failed())
                    .toList();
        }

        private ByteSource object(String name) {
            return new ByteSource() {
                @Override
                public InputStream openStream() {
                    return new ByteArrayInputStream(google.object(BUCKET, name));
                }
            };
        }
    }

    record DuckDb(Path folder) implements Sink {
        private static final String AS_JSON = """
                SELECT CAST(to_json(t) AS VARCHAR) FROM (
                  SELECT COLUMNS('^[^_]') FROM (
                    SELECT * REPLACE (strftime(updatedAt AT TIME ZONE 'UTC', '%Y-%m-%dT%H:%M:%SZ') AS updatedAt)
                    FROM orders)) AS t""";

        DuckDb(Rig rig) throws IOException {
            this(rig.emptyFolder("duckdb"));
        }

        @Override
        public Map<String, Object> settings() {
            return Map.of(
                    "staging",
                    folder.resolve("staging").toString(),
                    "destination",
                    Map.of("type", "duckdb", "path", file().toString(), "table", "orders"));
        }

        @Override
        public Checksum content() throws IOException {
            Properties settings = new Properties();
            settings.setProperty("jdbc_stream_results", "true");
            settings.setProperty("autoinstall_known_extensions", "false");
            try (Connection database = DriverManager.getConnection("jdbc:duckdb:" + file(), settings);
                    Statement statement = database.createStatement();
                    ResultSet rows = statement.executeQuery(AS_JSON)) {
                Checksum all = Checksum.NONE;
                while (rows.next()) {
                    all = all.plus(Checksum.of(rows.getString(1)));
                }
                return all;
            } catch (SQLException e) {
                throw new IOException(e);
            }
        }

        private Path file() {
            return folder.resolve("warehouse.duckdb");
        }
    }
}
