package dev.tidemark.desktop.unload;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.desktop.DeskTest;
import dev.tidemark.desktop.model.Workspace;
import dev.tidemark.testkit.google.GoogleServer;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.editing.ExportText;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class NewUnloadViewModelTest extends DeskTest {
    private final GoogleServer google = GoogleServer.shared();
    private Workspace workspace;
    private NewUnloadViewModel model;

    @BeforeEach
    void open() {
        google.reset();
        google.execute("""
                CREATE TABLE raw.orders AS SELECT 1 AS id, 'DE' AS country, 2.5 AS total;
                CREATE VIEW raw.large AS SELECT id FROM raw.orders WHERE total > 2;
                """);
        desk.bigQuery("warehouse");
        workspace = loop.open(desk);
        model = new NewUnloadViewModel(workspace);
        loop.until(() -> model.catalog().tables().value().get() != null);
    }

    @Test
    void ticksAndAFilterBecomeTheFileAndHiddenFieldsDoNot() {
        choose("orders");
        untick("total");
        model.selection().filter().set("country = 'DE' # the largest");
        model.target().uri().set("s3://lake/orders");
        model.target().s3("profile").set("finance");
        model.target().spreadsheet().set(true);
        model.target().uri().set("out/{date}");

        assertThat(desk.read(create())).isEqualTo("""
                source:
                  connection: warehouse
                  table: raw.orders
                  fields: [id, country]
                  filter: "country = 'DE' # the largest"
                destination:
                  type: files
                  uri: out/{date}
                  format: parquet
                  mode: fail
                """);
    }

    @Test
    void theKeysForS3GoToTheKeychain() {
        choose("orders");
        model.target().uri().set("s3://lake/orders");
        model.target().keyId().set("AKIA-typed");
        model.target().secretKey().set("secret-typed");

        ExportRef unload = create();

        assertThat(desk.read(unload)).doesNotContain("typed");
        assertThat(List.of("accessKeyId", "secretAccessKey"))
                .allMatch(key -> desk.workbench()
                        .vault()
                        .holds(ExportText.of(desk.read(unload), unload)
                                .get(List.of("destination", key))
                                .orElseThrow()));
    }

    @Test
    void theQueryStartsFromTheTicksAndIsThenTheUsersOwn() {
        choose("orders");
        untick("country");
        model.selection().filter().set("total > 1");
        model.selection().byQuery().set(true);
        assertThat(model.selection().query().get())
                .isEqualTo("SELECT `id`, `total`\nFROM `raw.orders`\nWHERE total > 1");

        model.selection().query().set("SELECT id -- one: only\nFROM raw.orders\n");
        choose("large");
        model.target().uri().set("out");

        assertThat(desk.read(create()))
                .contains("materializationDataset: raw\n  query: |-\n    SELECT id -- one: only\n    FROM raw.orders\n")
                .doesNotContain("table:", "filter:");
    }

    @Test
    void onlyAViewOrAQueryNeedsAScratchDatasetAndAnotherTableStartsAfresh() {
        choose("orders");
        assertThat(model.selection().needsScratch().get()).isFalse();
        model.selection().toggle(model.catalog().columns().value().get());
        assertThat(model.missing().getValue()).isEqualTo("Tick at least one column.");

        choose("large");

        assertThat(model.selection().needsScratch().get()).isTrue();
        assertThat(model.selection().ticked()).containsExactly("id");
        assertThat(model.name().get()).isEqualTo("large-unload");
    }

    @Test
    void nothingRunsBeforeItsOwnDryRunHasPassed() {
        model.target().uri().set("out");
        model.selection().byQuery().set(true);
        model.selection().query().set("SELECT id FROM raw.orders");
        loop.until(() -> model.canRun().get());
        assertThat(DryRunFigures.of(model.dryRun().value().get()).result().figure())
                .isEqualTo("1 column");

        model.selection().query().set("SELECT colour FROM raw.orders");
        assertThat(model.canRun().get()).isFalse();
        loop.until(() -> model.problem().get() != null);

        assertThat(model.problem().get().cause()).contains("colour");
        assertThat(model.canRun().get()).isFalse();
    }

    @Test
    void aBadTargetOrATakenNameIsToldAndNothingIsWritten() {
        choose("orders");
        model.target().uri().set("ftp://host/orders");
        loop.until(() -> model.problem().get() != null);
        assertThat(model.problem().get().cause()).startsWith("destination.uri cannot be");

        ExportRef other = desk.export("orders-unload", "# mine\n");
        model.target().uri().set("out");
        model.create(false, () -> {});
        loop.until(() -> model.problem().get() != null);

        assertThat(model.problem().get().cause()).contains("already");
        assertThat(desk.read(other)).isEqualTo("# mine\n");
        assertThat(model.canCreate().get()).isTrue();
    }

    private void choose(String name) {
        CatalogViewModel catalog = model.catalog();
        catalog.table()
                .set(catalog.tables().value().get().stream()
                        .filter(table -> table.name().equals(name))
                        .findFirst()
                        .orElseThrow());
        loop.until(() -> catalog.columns().value().get() != null);
    }

    private void untick(String name) {
        model.selection()
                .toggle(model.catalog().columns().value().get().stream()
                        .filter(column -> column.name().equals(name))
                        .toList());
    }

    private ExportRef create() {
        model.create(false, model::leave);
        loop.until(() -> workspace.exports().open().get() != null);
        return workspace.exports().open().get().ref();
    }
}
