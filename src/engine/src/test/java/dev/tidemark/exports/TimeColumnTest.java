package dev.tidemark.exports;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.cloud.Timestamp;
import com.google.cloud.firestore.Firestore;
import com.google.common.util.concurrent.Futures;
import dev.tidemark.internal.document.ColumnType;
import dev.tidemark.internal.schema.Changelog;
import dev.tidemark.internal.schema.Column;
import dev.tidemark.internal.settings.Destination;
import dev.tidemark.internal.settings.FirebaseLayout;
import dev.tidemark.internal.spi.warehouse.TableOptions;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The column that the Firebase extension fills from a document's field, to partition by. */
class TimeColumnTest extends OnBothWarehouses {
    private static final String LOG = "orders_raw_changelog";
    private static final Instant CREATED = Instant.parse("2024-02-29T23:30:00.123456Z");

    private Firestore firestore;

    @BeforeEach
    void writeOrders() {
        rig.table = LOG;
        rig.destination = "layout: firebase";
        firestore = rig.firestore("orders");
        rig.set(
                "orders/stamp",
                Map.of("it's", Timestamp.ofTimeSecondsAndNanos(CREATED.getEpochSecond(), CREATED.getNano())));
        rig.set("orders/text", Map.of("it's", "2024-03-01T01:30:00.123456+02:00"));
        rig.set("orders/word", Map.of("it's", "soon"));
        rig.set("orders/none", Map.of("n", 1));
    }

    @ParameterizedTest
    @EnumSource(names = {"TIMESTAMP", "DATETIME", "DATE"})
    void runsAndFlushesFillItAndADeleteKeepsIt(ColumnType type) {
        fill(type);
        rig.destination += into == Rig.Into.BIGQUERY ? "\npartition: created" : "";
        assertThat(rig.run().warnings()).isEmpty();
        Futures.getUnchecked(firestore.document("orders/stamp").delete());
        rig.run();
        HandFollower follower = new HandFollower(rig, firestore);
        follower.flush(
                follower.delete("orders/text"),
                follower.set("orders/new", Map.of("it's", CREATED.toString())),
                follower.delete("orders/new"));

        assertThat(rowsAt(type))
                .containsExactly(
                        "new CREATE", "new DELETE", "stamp DELETE", "stamp IMPORT", "text DELETE", "text IMPORT");
        assertThat(rig.values("SELECT document_id FROM " + LOG + " WHERE created IS NULL ORDER BY 1"))
                .containsExactly("none", "word");
    }

    @ParameterizedTest
    @EnumSource(names = {"TIMESTAMP", "DATE"})
    void rowsThatWereWrittenWithoutItGetItOnce(ColumnType type) {
        rig.run();
        Futures.getUnchecked(firestore.document("orders/stamp").delete());
        rig.run();

        fill(type);
        HandFollower follower = new HandFollower(rig, firestore);
        assertThat(follower.flush(follower.set("orders/none", Map.of("n", 2)))).isEqualTo(1);
        assertThat(rig.run().published()).isZero();
        assertThat(rowsAt(type)).containsExactly("stamp DELETE", "stamp IMPORT", "text IMPORT");

        rig.execute("UPDATE " + LOG + " SET created = NULL WHERE document_id = 'text'");
        rig.set("orders/later", Map.of("n", 1));
        rig.run();
        assertThat(rowsAt(type)).containsExactly("stamp DELETE", "stamp IMPORT");
    }

    @Test
    void aTableThatHasOneIsRefusedUntilTheExportNamesIt() {
        List<Column> columns = new ArrayList<>(Changelog.columns(new FirebaseLayout(true, false, null)));
        // A table that was copied in order to partition it has lost the extension's description.
        boolean partitioned = into == Rig.Into.BIGQUERY;
        columns.add(new Column(
                "created",
                ColumnType.DATE,
                Column.Mode.NULLABLE,
                List.of(),
                partitioned ? "" : "The document TimePartition partition field selected by user"));
        rig.inWarehouse(warehouse -> {
            warehouse.create(
                    warehouse.target(),
                    columns,
                    new TableOptions(new Destination.Partitioning("created", "DAY"), List.of()));
            return columns;
        });

        assertThat(rig.tidemark().run().failure().remedy())
                .contains("timeColumn: {name: created, type: DATE, field: FIELD}");
        assertThat(rig.values("SELECT document_id FROM " + LOG)).isEmpty();

        fill(ColumnType.DATE);
        rig.run();
        assertThat(rowsAt(ColumnType.DATE)).containsExactly("stamp IMPORT", "text IMPORT");
    }

    private void fill(ColumnType type) {
        rig.destination += "\ntimeColumn: {name: created, type: " + type + ", field: \"it's\"}";
    }

    private List<Object> rowsAt(ColumnType type) {
        return new ArrayList<>(rig.values("SELECT document_id || ' ' || operation FROM " + LOG + " WHERE created = "
                + dialect().time(CREATED, type) + " ORDER BY 1"));
    }
}
