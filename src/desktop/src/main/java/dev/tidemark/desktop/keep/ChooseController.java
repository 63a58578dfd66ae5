package dev.tidemark.desktop.keep;

import static dev.tidemark.desktop.text.Texts.text;

import dev.tidemark.desktop.text.Texts;
import dev.tidemark.desktop.ui.LoadingPane;
import dev.tidemark.desktop.ui.SearchField;
import dev.tidemark.desktop.ui.TableCells;
import dev.tidemark.desktop.ui.Views;
import dev.tidemark.workbench.discovery.Discovery;
import dev.tidemark.workbench.text.Figures;
import java.util.function.Consumer;
import javafx.fxml.FXML;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.CheckBox;
import javafx.scene.control.Label;
import javafx.scene.control.Labeled;
import javafx.scene.control.TableColumn;
import javafx.scene.control.TableView;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;

/** The second step: a tick for each collection or index. */
final class ChooseController {
    private final KeepViewModel model;
    private final KeptEntries selection;

    @FXML
    private LoadingPane listLoading;

    @FXML
    private Node choices;

    @FXML
    private SearchField entrySearch;

    @FXML
    private Label tickedCount;

    @FXML
    private Button takeAll;

    @FXML
    private Button takeNone;

    @FXML
    private TableView<Discovery.Entry> entries;

    @FXML
    private TableColumn<Discovery.Entry, Discovery.Entry> entry;

    @FXML
    private TableColumn<Discovery.Entry, String> kind;

    @FXML
    private TableColumn<Discovery.Entry, String> documents;

    @FXML
    private CheckBox takesChildren;

    @FXML
    private CheckBox takesNew;

    ChooseController(KeepViewModel model) {
        this.model = model;
        selection = model.selection();
    }

    @FXML
    private void initialize() {
        listLoading.standIn(choices, model.listing(), model::list);
        entries.setColumnResizePolicy(TableView.CONSTRAINED_RESIZE_POLICY_FLEX_LAST_COLUMN);
        TableCells.painted(entry, this::tick);
        TableCells.words(kind, Discovery.Entry::kind);
        TableCells.words(documents, each -> each.documents() == null ? "" : Figures.number(each.documents()));
        Views.followAll(
                () -> entries.getItems()
                        .setAll(selection.entries().get().stream()
                                .filter(each -> Texts.matches(each.name(), entrySearch.getText()))
                                .toList()),
                selection.entries(),
                entrySearch.textProperty());
        entrySearch.leadsTo(entries);
        entries.addEventFilter(KeyEvent.KEY_PRESSED, event -> {
            Discovery.Entry chosen = entries.getSelectionModel().getSelectedItem();
            if (event.getCode() == KeyCode.SPACE && chosen != null) {
                selection.toggle(chosen.name());
            }
        });
        tickedCount
                .textProperty()
                .bind(selection
                        .ticked()
                        .map(ticked -> text(
                                "keep.ticked",
                                ticked.size(),
                                selection.entries().get().size())));
        takeAll.setOnAction(event -> selection.tickAll(true));
        takeNone.setOnAction(event -> {
            // Whoever starts from nothing picks a few, and does not want every later collection.
            selection.tickAll(false);
            selection.takesNew().set(false);
        });
        takesNew.selectedProperty().bindBidirectional(selection.takesNew());
        takesChildren.selectedProperty().bindBidirectional(selection.takesChildren());
        Views.showWhen(model.source().map(source -> source.type().hasChildren()).orElse(false), takesChildren);
    }

    private Consumer<Discovery.Entry> tick(Labeled cell) {
        CheckBox box = new CheckBox();
        box.setMnemonicParsing(false);
        box.setFocusTraversable(false);
        box.setOnAction(event -> selection.toggle(box.getText()));
        Views.followAll(
                () -> box.setSelected(selection.ticked().get().contains(box.getText())),
                selection.ticked(),
                box.textProperty());
        return shown -> {
            box.setText(shown.name());
            cell.setGraphic(box);
        };
    }
}
