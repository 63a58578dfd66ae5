package dev.tidemark.testkit.benchmark;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.cloud.bigquery.storage.v1.BigQueryReadGrpc;
import com.google.cloud.bigquery.storage.v1.CreateReadSessionRequest;
import com.google.cloud.bigquery.storage.v1.DataFormat;
import com.google.cloud.bigquery.storage.v1.ReadSession;
import com.google.common.base.Preconditions;
import com.google.common.base.Splitter;
import com.google.common.math.Quantiles;
import dev.tidemark.testkit.google.GoogleServer;
import dev.tidemark.testkit.google.grpc.Routing;
import io.grpc.ManagedChannel;
import io.grpc.ManagedChannelBuilder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;

/** From a table to Parquet files in a folder, beside paging through the same table with the REST API. */
final class Unloading {
    private static final int ROWS_PER_DOCUMENT = 10;
    private static final int ROWS_PER_PAGED_ROW = 20;
    private static final int MEGABYTES = 1_000;
    private static final int STREAMS = 4;
    private static final String DATASET = "raw";
    private static final String TABLE = "sales";
    private static final String AS_SALES = """
            SELECT id, epoch_us(sold_at), status, customer.id, customer.city, quantity, cents, grams, paid, coupon,
              array_to_string(tags, ' ')
            FROM read_parquet(?)""";

    private final Rig rig;
    private final GoogleServer google = GoogleServer.shared();
    private final long rows;
    private final int pages;
    private final List<Double> pagingRates = new ArrayList<>();

    Unloading(Rig rig) {
        this.rig = rig;
        this.rows = (long) ROWS_PER_DOCUMENT * Math.max(rig.documents(), RestPaging.PAGE);
        this.pages = (int) Math.max(2, rows / ROWS_PER_PAGED_ROW / RestPaging.PAGE);
    }

    void measure() throws IOException {
        google.reset();
        try {
            google.execute(Sale.table(DATASET + "." + TABLE, rows));
            Checksum expected = Sale.checksumOfFirst(rows);
            // The stand-in keeps what it has encoded, so from here on it only copies bytes, for both contenders.
            CompletableFuture<Void> encoding = CompletableFuture.runAsync(this::openReadSession);
            page();
            pagingRates.clear();
            encoding.join();

            Measurement unload = rig.inTurn(
                            new Contender(name("Tidemark", rows), () -> unload(expected)),
                            new Contender(name("REST pages", (long) pages * RestPaging.PAGE), this::page))
                    .get(0);
            double rate = (double) rows / unload.seconds();
            double pagingRate = Quantiles.median().compute(pagingRates);
            Report.line(
                    "  %,.0f rows a second with the start, against %,.0f in the second half of the pages.",
                    rate, pagingRate);
            Report.atLeast("rate over that of REST pages", rate / pagingRate, 3);
            Report.atMost("peak MB", unload.megabytes(), MEGABYTES);
        } finally {
            google.reset();
        }
    }

    private void openReadSession() {
        ManagedChannel channel = ManagedChannelBuilder.forAddress(
                        google.storageEndpoint().getHost(),
                        google.storageEndpoint().getPort())
                .usePlaintext()
                .build();
        String project = "projects/" + GoogleServer.PROJECT;
        try {
            CreateReadSessionRequest request = CreateReadSessionRequest.newBuilder()
                    .setParent(project)
                    .setReadSession(ReadSession.newBuilder()
                            .setTable(project + "/datasets/" + DATASET + "/tables/" + TABLE)
                            .setDataFormat(DataFormat.AVRO))
                    .build();
            BigQueryReadGrpc.newBlockingStub(channel)
                    .withInterceptors(Routing.of(request))
                    .createReadSession(request);
        } finally {
            channel.shutdownNow();
        }
    }

    private Measurement unload(Checksum expected) throws IOException {
        Path lake = rig.emptyFolder("lake");
        Measurement run = rig.tidemark("run", "--json", exportFile(lake).toString());
        Preconditions.checkState(Files.exists(lake.resolve("_SUCCESS")), "The unload left no _SUCCESS");
        content(lake).require(expected);
        return run;
    }

    private Measurement page() throws IOException {
        Measurement run = rig.java(RestPaging.class, google.endpoint(), GoogleServer.PROJECT, DATASET, TABLE, pages);
        List<String> lines = run.output().lines().toList();
        String expected = Sale.checksumOfFirst((long) pages * RestPaging.PAGE).toString();
        Preconditions.checkState(lines.get(0).equals(expected), "The pages held %s, not %s", lines.get(0), expected);
        pagingRates.add(Double.valueOf(lines.get(1)));
        return run;
    }

    private Path exportFile(Path lake) throws IOException {
        Map<String, Object> source = Map.of(
                "type",
                "bigquery",
                "parentProject",
                GoogleServer.PROJECT,
                "table",
                GoogleServer.PROJECT + "." + DATASET + "." + TABLE,
                "credentials",
                "none",
                "maxParallelism",
                STREAMS,
                "endpoint",
                google.endpoint().toString(),
                "storageEndpoint",
                google.storageEndpoint().toString());
        Map<String, Object> destination = Map.of("type", "files", "uri", lake.toString(), "format", "parquet");
        Path file = rig.emptyFolder("export").resolve(TABLE + ".yaml");
        new ObjectMapper().writeValue(file.toFile(), Map.of("source", source, "destination", destination));
        return file;
    }

    /** Read by DuckDB, which shares no code with Tidemark's writer. */
    private static Checksum content(Path lake) throws IOException {
        Properties settings = new Properties();
        settings.setProperty("jdbc_stream_results", "true");
        settings.setProperty("autoinstall_known_extensions", "false");
        try (Connection database = DriverManager.getConnection("jdbc:duckdb:", settings);
                PreparedStatement query = database.prepareStatement(AS_SALES)) {
            query.setString(1, lake + "/*.parquet");
            Checksum all = Checksum.NONE;
            try (ResultSet row = query.executeQuery()) {
                while (row.next()) {
                    all = all.plus(sale(row).checksum());
                }
            }
            return all;
        } catch (SQLException e) {
            throw new IOException(e);
        }
    }

    private static Sale sale(ResultSet row) throws SQLException {
        return new Sale(
                row.getLong(1),
                row.getLong(2),
                row.getString(3),
                row.getString(4),
                row.getString(5),
                row.getLong(6),
                row.getBigDecimal(7),
                row.getDouble(8),
                row.getBoolean(9),
                row.getString(10),
                Splitter.on(' ').omitEmptyStrings().splitToList(row.getString(11)));
    }

    private static String name(String contender, long rows) {
        return String.format(Locale.ROOT, "%s, %,d rows", contender, rows);
    }
}
