package dev.tidemark.internal.connector.firestore;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.testkit.firestore.FirestoreEmulator;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;

@EnabledIf("dev.tidemark.testkit.firestore.FirestoreEmulator#isInstalled")
class EmulatorTrackingTest extends Tracked {
    EmulatorTrackingTest() {
        super(FirestoreEmulator.shared());
    }

    @Test
    void countsAndTheAuditFindWhatTheCursorMisses() {
        sources = () -> fixture.source("shops/{shop}/items");
        fixture.write(100, i -> "shops/" + List.of("a", "a-b", "é").get(i % 3) + "/items/" + i, i -> at(60L * i));
        run();
        delete(List.of("shops/a/items/0", "shops/a/items/60"));
        fixture.write(Map.of("shops/é/items/late", at(2_000), "shops/b/items/none", Map.of()));
        assertRunMatches();

        audit = null;
        editInPlace("shops/a-b/items/1");
        assertRunMatches();
        assertThat(table.staged).contains("shops/a-b/items/1");
    }

    @Test
    void countsFindChangesInCollectionsOfEveryId() {
        table.cursor = null;
        scansWithoutCursor = false;
        sources = () -> fixture.source("shops/{shop}/{list}");
        fixture.write(60, i -> i < 5 ? "shops/" + i : "shops/" + i % 5 + "/list" + i % 3 + "/" + i, i -> Map.of());
        run();
        // This run learns which of the counted documents are the shops themselves.
        assertRunMatches();
        delete(List.of("shops/0/list0/30"));
        fixture.write(Map.of("shops/4/new/a", Map.of()));
        assertRunMatches();
    }
}
