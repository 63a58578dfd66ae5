package dev.tidemark.internal.connector.firestore;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.api.CheckReport.Finding;
import dev.tidemark.api.CheckReport.Outcome;
import dev.tidemark.internal.connector.firestore.FirestoreSettings.Condition;
import dev.tidemark.internal.connector.firestore.client.ScanGuard;
import dev.tidemark.internal.document.Cursor;
import dev.tidemark.internal.document.CursorKind;
import dev.tidemark.internal.document.Document;
import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.document.Value;
import dev.tidemark.internal.spi.source.Batch;
import dev.tidemark.internal.spi.source.Scan;
import dev.tidemark.internal.spi.source.Source;
import dev.tidemark.testkit.firestore.FirestoreServer;
import dev.tidemark.testkit.firestore.Project;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The edition that answers a query without an index by scanning the collection. */
class EnterpriseEditionTest {
    private static final FieldPath UPDATED_AT = FieldPath.of("updatedAt");
    private static final Scan RANGE = Scan.startingAt(new Cursor(UPDATED_AT, CursorKind.TIMESTAMP), 0);

    private final Fixture fixture = new Fixture(FirestoreServer.shared());
    private final Project project = FirestoreServer.shared().project(fixture.project);

    @BeforeEach
    void useEnterprise() {
        project.admin().useEnterprise();
    }

    @AfterEach
    void close() {
        fixture.close();
    }

    @Test
    void aRunWithoutIndexesStopsBeforeItsFirstScan() {
        project.generateOrders("orders", 100_000);

        for (Scan scan : List.of(Scan.full(null), RANGE)) {
            assertThatThrownBy(() -> read(fixture.source("orders"), scan))
                    .hasMessageContaining("gcloud firestore indexes composite create --project=" + fixture.project
                            + " '--database=(default)'");
        }
        assertThat(project.billedReads()).isLessThan(10);
    }

    @Test
    void checkNamesEveryIndexAndWithThemNothingIsScanned() {
        project.generateOrders("orders", 5_000);

        List<Finding> missing = failed(fixture.source("orders"));
        assertThat(missing).hasSize(3);
        missing.forEach(finding -> project.admin().createIndex(finding.remedy()));

        Source source = fixture.source("orders");
        assertThat(failed(source)).isEmpty();
        assertThat(read(source, Scan.full(null))).hasSize(5_000);
        assertThat(read(source, RANGE)).hasSize(5_000);
        assertThat(project.billedReads()).isLessThan(2 * 5_000 + 1_000);
    }

    @Test
    void anIndexOfAnotherCollectionOrWithoutTheFilterDoesNotServe() {
        fixture.write(2_200, i -> (i % 2 == 0 ? "orders/" : "others/") + i, i -> Map.of("paid", true, "updatedAt", i));
        failed(fixture.source("others")).forEach(finding -> project.admin().createIndex(finding.remedy()));
        Condition paid = new Condition(FieldPath.of("paid"), "==", new Value.Bool(true));

        assertThat(failed(fixture.source("orders"))).hasSize(3);
        assertThat(failed(fixture.source("others", paid)))
                .hasSize(3)
                .allMatch(finding -> finding.remedy().contains("field-path=paid,order=ascending"));
    }

    @Test
    void aSmallCollectionNeedsNoIndex() {
        project.generateOrders("orders", ScanGuard.SMALL_COLLECTION);

        assertThat(read(fixture.source("orders"), RANGE)).hasSize(ScanGuard.SMALL_COLLECTION);
    }

    @Test
    void anAccountThatMayOnlyReadDocumentsStillReads() {
        project.generateOrders("orders", 10);
        project.admin().deny();

        assertThat(read(fixture.source("orders"), RANGE)).hasSize(10);
    }

    @Test
    void aDatabaseWithoutRealtimeUpdatesIsRefusedBeforeAnyRead() {
        project.generateOrders("orders", 10);
        project.admin().disableRealtimeUpdates();
        Source source = fixture.source("orders");

        assertThatThrownBy(() -> Heard.now(source)).hasMessageContaining("Real-time updates are switched off");
        assertThat(project.billedReads()).isZero();
        assertThat(source.check(null)).anyMatch(finding -> finding.detail().contains("cannot be followed"));
    }

    private static List<Finding> failed(Source source) {
        return source.check(UPDATED_AT).stream()
                .filter(finding -> finding.outcome() == Outcome.FAILED)
                .toList();
    }

    private static List<Document> read(Source source, Scan scan) {
        List<Document> documents = new ArrayList<>();
        for (Batch batch : source.split(scan, source.survey(scan, 20, Instant.EPOCH), 4)) {
            source.read(scan, batch, source.open(null, Instant.EPOCH), documents::add);
        }
        return documents;
    }
}
