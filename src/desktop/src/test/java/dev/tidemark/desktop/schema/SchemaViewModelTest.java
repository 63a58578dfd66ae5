package dev.tidemark.desktop.schema;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.api.Preview;
import dev.tidemark.api.RunOptions;
import dev.tidemark.desktop.DeskTest;
import dev.tidemark.desktop.model.Workspace;
import dev.tidemark.desktop.task.Problem;
import dev.tidemark.desktop.ui.Views;
import dev.tidemark.workbench.editing.ExportRef;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import javafx.scene.control.TreeItem;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class SchemaViewModelTest extends DeskTest {
    private ExportRef export;
    private Workspace workspace;
    private SchemaViewModel model;

    @BeforeEach
    void open() {
        export = desk.orders("orders", 20);
        workspace = loop.open(desk);
        model = new SchemaViewModel(workspace);
        loop.until(() -> !model.tree().get().isEmpty());
    }

    @Test
    void fieldsSitUnderTheirRecord() {
        assertThat(item("customer").getChildren())
                .extracting(child -> child.getValue().name())
                .containsExactlyInAnyOrder("id", "tier", "address");
        assertThat(item("tags").getValue().type()).isEqualTo("REPEATED STRING");
        assertThat(model.typesFromSample().getValue()).isTrue();
    }

    @Test
    void hashingHidesTheExamplesAndResetBringsThemBack() {
        model.toggleHashed(item("currency").getValue());
        loop.until(() -> !item("currency").getValue().column().examples().contains("EUR"));
        assertThat(item("currency").getValue().rules()).containsExactly(SchemaField.Rule.HASHED);

        model.reset(item("currency").getValue());
        loop.until(() -> item("currency").getValue().column().examples().contains("EUR"));
        assertThat(item("currency").getValue().rules()).isEmpty();
    }

    @Test
    void anArrayBecomesAViewAndTheFileIsAsBeforeOnceThatIsDropped() {
        String before = desk.read(export);
        assertThat(item("currency").getValue().canHaveView()).isFalse();
        assertThat(item("tags").getValue().canHaveView()).isTrue();

        model.toggleView(item("tags").getValue());
        loop.until(() -> item("tags").getValue().has(SchemaField.Rule.VIEWED));
        assertThat(desk.read(export)).contains("views:", "children:", "tags");

        model.toggleView(item("tags").getValue());
        loop.until(() -> item("tags").getValue().rules().isEmpty());
        assertThat(desk.read(export)).isEqualTo(before);
    }

    @Test
    void aColumnThatARunAddedIsMarked() {
        SeenColumns seen = new SeenColumns(workspace.remembered());
        Preview.Column old = column("a", Preview.Change.NONE);
        assertThat(seen.fresh(export, List.of(old, column("b", Preview.Change.ADDED))))
                .isEmpty();

        List<Preview.Column> later = List.of(old, column("b", Preview.Change.NONE));
        assertThat(new SeenColumns(workspace.remembered()).fresh(export, later)).containsExactly("b");
        assertThat(new SeenColumns(workspace.remembered()).fresh(export, later)).isEmpty();
    }

    @Test
    void aTypeThatDoesNotFitShowsItsMisfits() {
        model.retype(item("currency").getValue(), "INT64");
        loop.until(() -> item("currency").getValue().column().misfits() > 0);
        assertThat(desk.read(export)).contains("currency: INT64");
    }

    @Test
    void anIllegalNameIsRefusedAndNotSaved() {
        String before = desk.read(export);
        model.rename(item("currency").getValue(), "a b; DROP");
        loop.until(() -> model.problem().getValue() != null);
        assertThat(desk.read(export)).isEqualTo(before);
    }

    @Test
    void aRuleThatTheTableRefusesIsExplainedAndCanBeTakenBack() {
        desk.workbench().operations().run(export, RunOptions.DEFAULT, event -> {});
        AtomicReference<Problem> shown = new AtomicReference<>();
        Views.follow(model.problem(), shown::set);
        System.gc();

        model.toggleHashed(item("currency").getValue());
        loop.until(() -> shown.get() != null);
        assertThat(item("currency").getValue().rules()).containsExactly(SchemaField.Rule.HASHED);
        assertThat(item("currency").getValue().examples()).isEmpty();
        model.reset(item("currency").getValue());
        loop.until(() -> item("currency").getValue().rules().isEmpty()
                && !model.previews().current().busy().get());
        assertThat(shown.get()).isNull();
    }

    private TreeItem<SchemaField> item(String source) {
        return model.tree().get().stream()
                .filter(item -> item.getValue().source().equals(source))
                .findFirst()
                .orElseThrow();
    }

    private static Preview.Column column(String name, Preview.Change change) {
        return new Preview.Column(name, name, "STRING", "NULLABLE", change, 1, List.of(), 0);
    }
}
