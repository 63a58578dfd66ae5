package dev.tidemark.workbench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.tidemark.api.TidemarkException;
import dev.tidemark.workbench.editing.BulkEdits;
import dev.tidemark.workbench.editing.ExportCopies;
import dev.tidemark.workbench.editing.ExportFile;
import dev.tidemark.workbench.editing.ExportRef;
import java.util.List;
import org.junit.jupiter.api.Test;

class BulkEditsTest extends WorkbenchFixture {
    private static final String SHOP = """
            source: {type: firestore, project: demo-shop, credentials: none, collections: [orders, users]}
            destination: {type: duckdb, path: shop.duckdb, table: "{name}"}
            schedule: {run: every 1h, repair: weekly}
            overrides:
              orders: {schedule: follow, readers: 2}
            """;

    @Test
    void aMemberGetsAnOverrideAndTheWholeFileTakesThePlaceOfThose() {
        ExportRef shop = workbench.exports().create("shop", SHOP);
        List<ExportRef> users = List.of(new ExportRef(shop.file(), "users"));
        BulkEdits edits = workbench.exports().bulk();

        edits.schedule(users, null);
        assertThat(settings(shop)).containsExactly("follow", "every 1h, paused");
        edits.pause(List.of(shop), true);
        edits.pause(users, false);
        assertThat(settings(shop)).containsExactly("follow, paused", "every 1h");
        edits.schedule(List.of(shop), "every 15m");

        assertThat(settings(shop)).containsExactly("every 15m", "every 15m");
        assertThat(workbench.exports().read(shop))
                .contains("repair: weekly", "readers: 2")
                .doesNotContain("paused");
    }

    @Test
    void writesNoFileIfOneWouldBeRefused() {
        ExportRef shop = workbench.exports().create("shop", SHOP);
        ExportRef lines = workbench
                .exports()
                .create(
                        "lines",
                        "source: {type: file, path: a.jsonl}\nkey: id\ndestination: {type: duckdb, path: a.duckdb, table: a}\n");

        assertThatThrownBy(() -> workbench.exports().bulk().schedule(List.of(shop, lines), "follow"))
                .isInstanceOf(TidemarkException.class);

        assertThat(workbench.exports().read(shop)).isEqualTo(SHOP);
    }

    @Test
    void aCopyOfAFileOfManyHasTablesOfItsOwnAndStartsPaused() {
        ExportRef copy = new ExportCopies(workbench.exports(), workbench.history())
                .duplicate(workbench.exports().create("shop", SHOP), "shop-test");

        assertThat(workbench.exports().members(copy))
                .extracting(
                        member -> member.outline().table(),
                        member -> member.outline().paused())
                .containsExactly(tuple("shop_test_orders", true), tuple("shop_test_users", true));
    }

    private List<String> settings(ExportRef file) {
        return workbench.exports().members(file).stream()
                .map(ExportFile::outline)
                .map(outline -> outline.schedule().run() + (outline.paused() ? ", paused" : ""))
                .toList();
    }
}
