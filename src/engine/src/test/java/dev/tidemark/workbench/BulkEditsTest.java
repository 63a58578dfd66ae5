package dev.tidemark.workbench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.api.TidemarkException;
import dev.tidemark.workbench.editing.BulkEdits;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.editing.ExportText;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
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
        BulkEdits edits = workbench.exports().bulk(BulkEdits.Overrides.REPLACED);

        edits.schedule(users, null);
        assertThat(settings(shop)).containsExactly("follow", "every 1h, paused");
        edits.pause(List.of(shop), true);
        edits.pause(users, false);
        assertThat(settings(shop)).containsExactly("follow, paused", "every 1h");
        workbench.exports().bulk(BulkEdits.Overrides.KEPT).pause(List.of(shop), true);
        assertThat(settings(shop)).containsExactly("follow, paused", "every 1h");
        edits.schedule(List.of(shop), "every 15m");

        assertThat(settings(shop)).containsExactly("every 15m", "every 15m");
        assertThat(workbench.exports().read(shop))
                .contains("repair: weekly", "readers: 2")
                .doesNotContain("paused");
    }

    @Test
    void writesNoFileIfOneWouldBeRefused() throws IOException {
        ExportRef shop = workbench.exports().create("shop", SHOP);
        ExportRef broken = ExportRef.of(Files.writeString(shop.file().resolveSibling("broken.yaml"), "sauce: {}\n"));

        assertThatThrownBy(() -> workbench
                        .exports()
                        .bulk(BulkEdits.Overrides.REPLACED)
                        .schedule(List.of(shop, broken), "every 2h"))
                .isInstanceOf(TidemarkException.class);

        assertThat(workbench.exports().read(shop)).isEqualTo(SHOP);
    }

    @Test
    void aCopyOfAFileOfManyHasTablesOfItsOwnAndStartsPaused() {
        ExportRef copy = workbench.copies().duplicate(workbench.exports().create("shop", SHOP), "shop-test");

        assertThat(workbench.exports().describe(copy).outline().table()).isEqualTo("shop_test_{name}");
        assertThat(settings(copy)).containsExactly("follow, paused", "every 1h, paused");
    }

    private List<String> settings(ExportRef file) {
        return Stream.of("orders", "users")
                .map(member -> ExportText.of(workbench.exports().read(file), new ExportRef(file.file(), member)))
                .map(text -> text.get(List.of("schedule", "run")).orElseThrow()
                        + (text.get(List.of("paused")).equals(Optional.of("true")) ? ", paused" : ""))
                .toList();
    }
}
