package dev.tidemark.desktop.sidebar;

import static dev.tidemark.desktop.text.Texts.text;

import dev.tidemark.desktop.model.Pick;
import dev.tidemark.desktop.ui.TableCells;
import dev.tidemark.desktop.ui.Tone;
import dev.tidemark.workbench.text.Figures;
import java.util.List;
import java.util.function.Consumer;
import javafx.scene.control.CheckBox;
import javafx.scene.control.Hyperlink;
import javafx.scene.control.Label;
import javafx.scene.control.TreeCell;
import javafx.scene.input.MouseButton;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import org.jspecify.annotations.Nullable;

/** A line of the tree: a tick, a name, and a count or a kind. */
final class SourceCell extends TreeCell<SidebarRow> {
    private final SourcesViewModel model;
    private final CheckBox tick = new CheckBox();
    private final Label name = new Label();
    private final Label remark = new Label();
    private final HBox line = new HBox(tick, name, remark);
    private final Hyperlink failure = new Hyperlink(text("sources.failed"), Tone.BAD.newIcon());

    SourceCell(SourcesViewModel model, Consumer<SidebarRow.Failure> explain, Consumer<SidebarRow> browse) {
        this.model = model;
        line.getStyleClass().add("line");
        name.setMaxWidth(Double.MAX_VALUE);
        name.setMinHeight(24);
        HBox.setHgrow(name, Priority.ALWAYS);
        remark.getStyleClass().add("caption");
        remark.setMinWidth(USE_PREF_SIZE);
        // The row is as wide as the tree, so a long name is shortened and the count stays in sight.
        setPrefWidth(0);
        name.setOnMouseClicked(event -> {
            if (event.getButton() == MouseButton.PRIMARY) {
                browse.accept(getItem());
            }
        });
        remark.setOnMouseClicked(name.getOnMouseClicked());
        tick.setFocusTraversable(false);
        tick.setOnAction(event -> model.toggle(getTreeItem()));
        failure.setOnAction(event -> explain.accept((SidebarRow.Failure) getItem()));
        model.ticked().addListener((observable, before, now) -> showTick());
    }

    @Override
    protected boolean isItemChanged(SidebarRow before, SidebarRow now) {
        // A source's tick depends on the rows below it.
        return now instanceof SidebarRow.Source || super.isItemChanged(before, now);
    }

    @Override
    protected void updateItem(@Nullable SidebarRow row, boolean empty) {
        super.updateItem(row, empty);
        setGraphic(row == null ? null : row instanceof SidebarRow.Failure ? failure : line);
        tick.setManaged(!(row instanceof SidebarRow.Note));
        tick.setVisible(tick.isManaged());
        if (row instanceof SidebarRow.Source source) {
            show(source.source().name(), "strong", source.source().type().label());
        } else if (row instanceof SidebarRow.Entry entry) {
            Long documents = entry.entry().documents();
            show(
                    entry.entry().name(),
                    "entry",
                    documents == null ? entry.entry().kind() : Figures.shortNumber(documents));
        } else if (row instanceof SidebarRow.Note note) {
            show(note.words(), "muted", "");
        } else {
            setAccessibleText(
                    row instanceof SidebarRow.Failure failed ? failed.problem().cause() : null);
        }
        showTick();
    }

    @Override
    protected void layoutChildren() {
        super.layoutChildren();
        line.resize(Math.max(0, getWidth() - line.getLayoutX() - snappedRightInset()), line.getHeight());
    }

    private void show(String words, String style, String aside) {
        TableCells.setLongText(name, words);
        name.getStyleClass().setAll("label", style);
        remark.setText(aside);
        tick.setAccessibleText(words);
        setAccessibleText(words + ", " + aside);
    }

    private void showTick() {
        List<Pick> picks = getTreeItem() == null || getItem() == null ? List.of() : Branch.picks(getTreeItem());
        long count = picks.stream().filter(model.ticked().get()::contains).count();
        tick.setDisable(picks.isEmpty());
        tick.setSelected(count > 0 && count == picks.size());
        tick.setIndeterminate(count > 0 && count < picks.size());
    }
}
