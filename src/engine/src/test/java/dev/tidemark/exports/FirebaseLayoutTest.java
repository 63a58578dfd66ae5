package dev.tidemark.exports;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.cloud.Timestamp;
import com.google.cloud.firestore.Blob;
import com.google.cloud.firestore.Firestore;
import com.google.cloud.firestore.GeoPoint;
import com.google.common.collect.Lists;
import com.google.common.util.concurrent.Futures;
import dev.tidemark.api.Preview;
import dev.tidemark.api.RunSummary;
import dev.tidemark.internal.document.ColumnType;
import dev.tidemark.internal.follow.Change;
import dev.tidemark.internal.schema.Column;
import dev.tidemark.testkit.firestore.LocalFirestore;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FirebaseLayoutTest extends OnBothWarehouses {
    private static final String LOG = "orders_raw_changelog";

    @BeforeEach
    void chooseLayout() {
        rig.table = LOG;
        rig.destination = "layout: firebase";
    }

    /** DuckDB publishes them in slices. */
    @Test
    @Tag("slow")
    void largeDocumentsGetOneRowEachWithTheirOldData() {
        assumeTrue(rig.into == Rig.Into.DUCKDB);
        Firestore firestore = rig.firestore("orders");
        for (String letter : List.of("a", "b")) {
            IntStream.range(0, 120).forEach(n -> rig.set("orders/d" + n, Map.of("text", letter.repeat(900_000 + n))));
            if (letter.equals("b")) {
                Futures.getUnchecked(firestore.document("orders/d7").delete());
            }
            assertThat(rig.run().published()).isEqualTo(120);
        }

        assertThat(rig.rows(
                        "SELECT operation, COUNT(*), COUNT(CASE WHEN LENGTH(old_data) = 900011 + CAST(SUBSTR(document_id, 2) AS INT64)"
                                + " AND old_data LIKE '%aaa%' THEN 1 END) FROM " + LOG + " GROUP BY 1 ORDER BY 1"))
                .containsExactly(row("DELETE", 1L, 1L), row("IMPORT", 120L, 0L), row("UPDATE", 119L, 119L));
        assertThat(rig.count("(SELECT DISTINCT row_group_id FROM pragma_storage_info('" + LOG + "'))"))
                .isGreaterThan(5);
    }

    @Test
    void runsWriteTheExtensionsColumnsAndEncoding() {
        rig.firestore("shops/{shop}/orders");
        rig.source = rig.source.replace("{type: firestore,", "{type: firestore, database: eu-shop,");
        rig.destination += "\npathParams: true";
        rig.settings = "fields: {exclude: [card]}";
        Firestore named = LocalFirestore.shared().client(rig.project, "eu-shop");
        Map<String, Object> values = new HashMap<>(Map.of(
                "at", stamp(T.plusNanos(5_000)),
                "where", new GeoPoint(10, 120.5),
                "buyer", named.document("users/ann"),
                "photo", Blob.fromBytes(new byte[] {0, -1}),
                "numbers", List.of(3.0, 0.25, Double.NaN, 9007199254740993L),
                "empty", Map.of(),
                "card", "4111"));
        values.put("nothing", null);
        LocalFirestore.write(
                named,
                Map.of(
                        "shops/s1/orders/a",
                        values,
                        "shops/s2/orders/b",
                        Map.of("n", 1),
                        "shops/s2/orders/c",
                        Map.of("n", 1)));
        Timestamp written =
                Futures.getUnchecked(named.document("shops/s1/orders/a").get()).getUpdateTime();

        Preview preview = rig.tidemark().preview();
        assertThat(rig.run().published()).isEqualTo(3);

        assertThat(rig.describe(LOG).orElseThrow().columns())
                .map(column -> column.name() + " " + column.type() + " " + column.mode())
                .containsExactly(
                        "timestamp TIMESTAMP REQUIRED",
                        "event_id STRING REQUIRED",
                        "document_name STRING REQUIRED",
                        "operation STRING REQUIRED",
                        "data STRING NULLABLE",
                        "old_data STRING NULLABLE",
                        "document_id STRING NULLABLE",
                        "path_params STRING NULLABLE")
                .isEqualTo(Lists.transform(
                        preview.columns(), column -> column.name() + " " + column.type() + " " + column.mode()));
        assertThat(
                        rig.rows(
                                "SELECT timestamp, event_id, document_name, operation, old_data, path_params FROM orders_raw_latest WHERE document_id = 'a'"))
                .containsExactly(row(
                        written.toSqlTimestamp().toInstant(),
                        "",
                        "projects/" + rig.project + "/databases/eu-shop/documents/shops/s1/orders/a",
                        "IMPORT",
                        null,
                        "{\"shop\":\"s1\"}"));
        assertThat(rig.trees("SELECT data FROM orders_raw_latest WHERE document_id = 'a'"))
                .containsExactly(Rig.tree("""
                        {'at':{'_seconds':1748779200,'_nanoseconds':5000},'where':{'_latitude':10,'_longitude':120.5},
                         'buyer':'users/ann','photo':'AP8=','numbers':[3,0.25,'NaN',9007199254740993],'empty':{},'nothing':null}"""));

        LocalFirestore.write(named, Map.of("shops/s2/orders/b", Map.of("n", 2), "shops/s3/orders/d", Map.of("n", 1)));
        Futures.getUnchecked(named.document("shops/s2/orders/c").delete());
        named.shutdownNow();
        assertThat(rig.run().published()).isEqualTo(3);

        assertThat(rig.rows("SELECT document_id, operation, data, old_data, path_params FROM " + LOG
                        + " WHERE event_id != '' ORDER BY 1"))
                .containsExactly(
                        row("b", "UPDATE", n(2), n(1), "{\"shop\":\"s2\"}"),
                        row("c", "DELETE", null, n(1), "{\"shop\":\"s2\"}"),
                        row("d", "CREATE", n(1), null, "{\"shop\":\"s3\"}"));
        assertThat(rig.values("SELECT document_id FROM orders_raw_latest ORDER BY 1"))
                .containsExactly("a", "b", "d");

        rig.execute("DROP TABLE _tidemark_" + LOG);
        assertThat(rig.run().published()).as("a second import").isZero();
    }

    @Test
    void theExtensionsTableIsVerifiedAndTakenOverWhileItWrites() {
        Firestore firestore = rig.firestore("orders");
        rig.settings = "cursor: at";
        rig.create(
                required("timestamp", ColumnType.TIMESTAMP),
                required("event_id", ColumnType.STRING),
                required("document_name", ColumnType.STRING),
                required("operation", ColumnType.STRING),
                Column.of("data", ColumnType.STRING));
        String view = "SELECT document_name FROM "
                + rig.inWarehouse(warehouse -> dialect().table(warehouse.target()));
        rig.inWarehouse(warehouse -> {
            warehouse.defineView(warehouse.target().sibling("orders_raw_latest"), view, "The extension's");
            return view;
        });
        extensionWrites("same", "CREATE", write(firestore, "same"));
        extensionWrites("stale", "CREATE", write(firestore, "stale").minusSeconds(60));
        extensionWrites("gone", "CREATE", T);
        extensionWrites("revived", "DELETE", write(firestore, "revived").plusNanos(1_000));
        write(firestore, "missed");
        write(firestore, "racing");

        assertThat(rig.tidemark().verify().differences())
                .map(difference -> difference.kind() + " " + difference.key().replaceAll(".*/", ""))
                .containsExactly("MISSING missed", "MISSING racing", "STALE revived", "STALE stale", "DELETED gone");

        RunSummary summary = rig.run(
                Rig.Tap.before("transact", () -> extensionWrites("racing", "UPDATE", write(firestore, "racing"))));

        assertThat(summary.warnings()).isEmpty();
        assertThat(rig.rows("SELECT document_id, operation, old_data FROM " + LOG
                        + " WHERE event_id != 'theirs' ORDER BY 1"))
                .containsExactly(
                        row("gone", "DELETE", "{}"),
                        row("missed", "IMPORT", null),
                        row("revived", "IMPORT", null),
                        row("stale", "IMPORT", null));
        assertThat(rig.describe("orders_raw_latest").orElseThrow().description())
                .isEqualTo("The extension's");
        assertThat(rig.tidemark().verify().consistent()).isTrue();

        HandFollower follower = new HandFollower(rig, firestore);
        Change both = follower.set("orders/same", Map.of("n", 2));
        extensionWrites("same", "UPDATE", both.document().readAt());
        assertThat(follower.flush(both)).isZero();
        assertThat(rig.tidemark().check().passed()).isTrue();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aFlushKeepsEachChangeWithTheDataBefore(boolean oldData) {
        Firestore firestore = rig.firestore("orders");
        rig.destination += "\noldData: " + oldData;
        rig.set("orders/a", Map.of("n", 1));
        rig.run();
        HandFollower follower = new HandFollower(rig, firestore);
        Instant start = follower.position;
        Change[] changes = {
            follower.set("orders/a", Map.of("n", 2)),
            follower.set("orders/a", Map.of("n", 3)),
            follower.delete("orders/a"),
            follower.set("orders/a", Map.of("n", 4))
        };

        assertThat(follower.flush(changes)).isEqualTo(4);
        follower.position = start;
        assertThat(follower.flush(changes)).isZero();

        assertThat(rig.rows("SELECT operation, data, old_data FROM " + LOG + " ORDER BY timestamp"))
                .containsExactly(
                        row("IMPORT", n(1), null),
                        row("UPDATE", n(2), oldData ? n(1) : null),
                        row("UPDATE", n(3), oldData ? n(2) : null),
                        row("DELETE", null, oldData ? n(3) : null),
                        row("CREATE", n(4), null));
        assertThat(rig.values("SELECT event_id FROM " + LOG)).doesNotHaveDuplicates();
        assertThat(rig.count("orders_raw_latest")).isEqualTo(1);
    }

    @Test
    void aNewDocumentGetsOneCreateHoweverOftenItIsToldAsNew() {
        Firestore firestore = rig.firestore("orders");
        rig.destination +=
                "\noldData: false\n" + (into == Rig.Into.BIGQUERY ? "cluster: [data, document_id, timestamp]" : "");
        rig.set("orders/a", Map.of("n", 1));
        rig.run();
        HandFollower follower = new HandFollower(rig, firestore);
        Instant start = follower.position;
        Change[] versions = IntStream.of(1, 2, 3)
                .mapToObj(n -> new Change(
                        Change.Kind.CREATED,
                        follower.set("orders/b", Map.of("n", n)).document()))
                .toArray(Change[]::new);

        follower.flush(versions[0], versions[1]);
        follower.position = start;
        follower.flush(versions[2]);

        assertThat(rig.values("SELECT operation FROM " + LOG + " WHERE document_id = 'b' ORDER BY timestamp"))
                .containsExactly("CREATE", "UPDATE", "UPDATE");
    }

    @Test
    void aTableOfTheOtherLayoutIsRefused() {
        rig.firestore("orders");
        rig.set("orders/a", Map.of("n", 1));
        rig.create(Column.of("timestamp", ColumnType.STRING));
        assertThat(rig.refusal()).contains("no TIMESTAMP column timestamp", "_raw_changelog");

        rig.table = "other";
        rig.run();
        rig.destination = "";
        assertThat(rig.refusal()).contains("the layout was firebase and is now columns");
    }

    private void extensionWrites(String id, String operation, Instant at) {
        rig.execute("INSERT INTO " + LOG + " (timestamp, event_id, document_name, operation, data) VALUES ("
                + dialect().time(at, ColumnType.TIMESTAMP) + ", 'theirs', 'projects/" + rig.project
                + "/databases/(default)/documents/orders/" + id + "', '" + operation + "', '{}')");
    }

    private static Instant write(Firestore firestore, String id) {
        return Futures.getUnchecked(firestore
                        .document("orders/" + id)
                        .set(Map.of("at", stamp(T), "nonce", UUID.randomUUID().toString())))
                .getUpdateTime()
                .toSqlTimestamp()
                .toInstant();
    }

    private static Column required(String name, ColumnType type) {
        return new Column(name, type, Column.Mode.REQUIRED, List.of(), "");
    }

    private static String n(int value) {
        return "{\"n\":" + value + "}";
    }
}
