package dev.tidemark.desktop.settings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.desktop.DeskTest;
import dev.tidemark.desktop.draft.Drafts;
import dev.tidemark.desktop.model.Workspace;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class SettingsViewModelTest extends DeskTest {
    private final Drafts drafts = new Drafts();
    private Path export;
    private Workspace workspace;
    private SettingsViewModel model;

    @BeforeEach
    void open() {
        export = desk.orders("orders", 1);
        workspace = loop.open(desk);
        model = new SettingsViewModel(workspace.exports(), desk.workbench().exports(), drafts, loop.background());
    }

    @Test
    void retypingAValueChangesNothingElse() {
        String before = model.draft().get();
        model.value(FormSetting.CURSOR).set("");
        model.value(FormSetting.CURSOR).set("createdAt");
        assertThat(model.draft().get()).isEqualTo(before.replace("updatedAt", "createdAt"));
    }

    @Test
    void aDraftOutlastsALookAtAnotherExport() {
        model.value(FormSetting.READERS).set("3");
        for (Path file : List.of(desk.orders("other", 1), export)) {
            workspace.exports().select(file);
            loop.until(() -> workspace.exports().open().get().path().equals(file));
            assertThat(model.value(FormSetting.READERS).get()).isEqualTo(file.equals(export) ? "3" : "");
        }
        assertThat(drafts.files()).containsExactly(export);
    }

    @Test
    void asksBeforeOverwritingAnEditMadeElsewhere() {
        model.value(FormSetting.READERS).set("3");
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
        model.value(FormSetting.TRANSFORM).set("https://a.example/f");
        assertThat(model.draft().get()).isEqualTo(plain + "transform: https://a.example/f\n");

        model.draft().set(plain + "transform:\n  url: https://b.example/f\n  timeout: 5s\n");
        assertThat(model.value(FormSetting.TRANSFORM).get()).isEqualTo("https://b.example/f");
        model.value(FormSetting.TRANSFORM).set("");
        assertThat(model.draft().get()).isEqualTo(plain);
        model.value(FormSetting.TRANSFORM).set("https://c.example/f");
        assertThat(model.draft().get()).endsWith("url: https://c.example/f\n  timeout: 5s\n");
    }

    @Test
    void anUnloadsKeyKeepsItsPastedSpelling() {
        model.draft().set("source:\n  table: raw.orders\n  maxparallelism: 8\n");
        assertThat(model.readsTable().get()).isTrue();
        assertThat(model.value(FormSetting.STREAMS).get()).isEqualTo("8");

        model.value(FormSetting.STREAMS).set("2");
        model.value(FormSetting.FIELDS).set("id, total,");

        assertThat(model.draft().get()).endsWith("  maxparallelism: 2\n  fields: [id, total]\n");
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
}
