package dev.tidemark.desktop.settings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.desktop.DeskTest;
import dev.tidemark.desktop.draft.Drafts;
import dev.tidemark.desktop.model.Workspace;
import dev.tidemark.desktop.task.SettingRemedies;
import dev.tidemark.desktop.text.Texts;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.editing.ExportText;
import dev.tidemark.workbench.form.FormItem;
import dev.tidemark.workbench.form.Forms;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class SettingsViewModelTest extends DeskTest {
    private final Drafts drafts = new Drafts();
    private ExportRef export;
    private Workspace workspace;
    private SettingsViewModel model;

    @BeforeEach
    void open() {
        export = desk.orders("orders", 1);
        workspace = loop.open(desk);
        model = new SettingsViewModel(
                workspace.exports(),
                desk.workbench().exports(),
                desk.workbench().vault(),
                drafts,
                loop.background());
    }

    @Test
    void retypingAValueChangesNothingElse() {
        String before = model.draft().get();
        model.value("cursor.field").set("");
        model.value("cursor.field").set("createdAt");
        assertThat(model.draft().get()).isEqualTo(before.replace("updatedAt", "createdAt"));
    }

    @Test
    void aDraftOutlastsALookAtAnotherExport() {
        model.value("readers").set("3");
        for (ExportRef file : List.of(desk.orders("other", 1), export)) {
            workspace.exports().select(file);
            loop.until(() -> workspace.exports().open().get().ref().equals(file));
            assertThat(model.value("readers").get()).isEqualTo(file.equals(export) ? "3" : "");
        }
        assertThat(drafts.files()).containsExactly(export);
    }

    @Test
    void asksBeforeOverwritingAnEditMadeElsewhere() {
        model.value("readers").set("3");
        desk.export("orders", desk.read(export) + "# theirs\n");
        AtomicReference<Runnable> anyway = new AtomicReference<>();
        model.save(anyway::set);
        loop.until(() -> anyway.get() != null);
        assertThat(desk.read(export)).contains("# theirs");

        anyway.get().run();
        loop.until(() -> !model.changed().get());
        assertThat(desk.read(export)).contains("readers: 3").doesNotContain("# theirs");
    }

    @Test
    void aTransformKeepsTheFormInWhichItIsWritten() {
        String plain = model.draft().get();
        model.value("transform.url").set("https://a.example/f");
        assertThat(model.draft().get()).isEqualTo(plain + "transform: https://a.example/f\n");

        model.draft().set(plain + "transform:\n  url: https://b.example/f\n  timeout: 5s\n");
        assertThat(model.value("transform.url").get()).isEqualTo("https://b.example/f");
        model.value("transform.url").set("");
        assertThat(model.draft().get()).isEqualTo(plain);
        model.value("transform.url").set("https://c.example/f");
        assertThat(model.draft().get()).endsWith("url: https://c.example/f\n  timeout: 5s\n");
    }

    @Test
    void anUnloadsKeyKeepsItsPastedSpelling() {
        model.draft()
                .set(
                        "destination: {uri: out}\nsource:\n  type: bigquery\n  table: p.raw.orders\n  project: p\n  maxparallelism: 8\n");
        loop.until(() -> shown().contains("source.table"));
        assertThat(shown()).doesNotContain("source.query", "destination.region", "cursor.field");
        assertThat(model.value("source.maxParallelism").get()).isEqualTo("8");

        model.value("source.maxParallelism").set("2");
        model.value("source.fields").set("id, total,");

        assertThat(model.draft().get()).endsWith("  maxparallelism: 2\n  fields: [id, total]\n");
    }

    @Test
    void offersTheChoiceOfDeletesAndCanTakeItBack() {
        String plain = model.draft().get();
        FormItem deletes = model.items().get().stream()
                .filter(item -> item.key().equals("deletes"))
                .findFirst()
                .orElseThrow();
        assertThat(deletes.choices().keySet()).containsExactly("", "apply", "ignore");

        model.value("deletes").set("ignore");
        assertThat(model.draft().get()).isEqualTo(plain + "deletes: ignore\n");
        model.value("deletes").set("");
        assertThat(model.draft().get()).isEqualTo(plain);
    }

    @Test
    void aSettingThatNoLongerAppliesStaysUntilItIsEmptied() {
        String files = "source: {type: file, path: a.jsonl}\nkey: id\ndestination: {type: duckdb, path: a, table: t}\n";
        model.draft().set(files + "flush: 1m\n");
        loop.until(() -> !shown().contains("destination.layout"));
        assertThat(shown()).contains("flush");

        model.value("flush").set("");
        loop.until(() -> !shown().contains("flush"));
        assertThat(model.draft().get()).isEqualTo(files);
    }

    @Test
    void textThatIsNoYamlSwitchesTheFormOff() {
        model.draft().set("source: [");
        assertThat(model.formUsable().get()).isFalse();
        loop.until(() -> model.problem().getValue() != null);
        assertThat(model.problem().getValue().cause()).startsWith("orders.yaml");
        model.revert();
        assertThat(model.formUsable().get()).isTrue();
    }

    @Test
    void aTypedSecretGoesToTheKeychainAndNeverIntoTheFile() {
        model.value("fields.hash").set("currency");
        model.value("fields.hashKey").set("pep");
        model.value("fields.hashKey").set("pepper");
        model.save(Runnable::run);
        loop.until(() -> !model.changed().get());

        assertThat(desk.read(export)).doesNotContain("pep");
        assertThat(desk.workbench()
                        .vault()
                        .holds(ExportText.of(desk.read(export), export)
                                .get(List.of("fields", "hashKey"))
                                .orElseThrow()))
                .isTrue();
    }

    @Test
    void theFormLosesNothingThatTheFileSpellsOtherwise() {
        model.draft().set("""
source: {type: firestore, project: shop-prod, collection: a, where: [[n, '>', 1]]}
destination:
  type: bigquery
  table: shop-dwh.raw.a
  partition: at
""");
        loop.until(() -> shown().contains("destination.partition.by"));

        assertThat(model.beyondForm().get()).containsExactly("source.where");
        model.value("destination.partition.by").set("month");
        model.value("after").set("SELECT 1, 2");
        assertThat(model.draft().get()).contains("column: at", "by: month", "after: SELECT 1, 2");
    }

    @Test
    void everySettingThatARemedyLeadsToHasAFieldAndEveryCodeExists() throws IOException {
        String codes = Files.readString(Path.of(System.getProperty("tidemark.root"), "docs/codes.md"));
        SettingRemedies.CODES.forEach((setting, ended) -> {
            assertThat(Forms.labelOf(setting).isPresent() || Texts.BUNDLE.containsKey("remedy.edit." + setting))
                    .as(setting)
                    .isTrue();
            assertThat(ended.split(" ")).allMatch(code -> codes.contains("`" + code + "`"));
        });
    }

    private List<String> shown() {
        return model.items().get().stream().map(FormItem::key).toList();
    }
}
