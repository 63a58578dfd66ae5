package dev.tidemark.desktop.data;

import static dev.tidemark.desktop.text.Texts.text;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import com.google.common.collect.SortedSetMultimap;
import com.google.common.collect.TreeMultimap;
import dev.tidemark.desktop.task.Background;
import dev.tidemark.desktop.task.Loader;
import dev.tidemark.desktop.text.Texts;
import dev.tidemark.desktop.ui.IconButton;
import dev.tidemark.desktop.ui.TableCells;
import dev.tidemark.desktop.ui.Views;
import dev.tidemark.workbench.data.Pasting;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import javafx.beans.property.ReadOnlyStringProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.css.PseudoClass;
import javafx.scene.Node;
import javafx.scene.control.ContextMenu;
import javafx.scene.control.Label;
import javafx.scene.control.ListView;
import javafx.scene.control.MenuItem;
import javafx.scene.control.SelectionMode;
import javafx.scene.control.SplitPane;
import javafx.scene.control.TableColumn;
import javafx.scene.control.TablePosition;
import javafx.scene.control.TableView;
import javafx.scene.input.KeyCombination;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.VBox;

/** Rows whose cells can be copied, beside the chosen row in full. */
public final class GridView extends SplitPane {
    /** A table makes a node for every column, seen or not, so wide ones are reached through a search. */
    private static final int MOST_COLUMNS = 40;

    /** So many are kept narrow, so that they need no scrolling. */
    private static final int FEW_COLUMNS = 4;

    private static final int LONGEST_TEXT = 300;
    private static final PseudoClass ABSENT = PseudoClass.getPseudoClass("absent");
    private static final KeyCombination COPY = KeyCombination.valueOf("Shortcut+C");

    private final TableView<Grid.Row> table = new TableView<>();
    private final ListView<String> json = new ListView<>();
    private final Label title = new Label();
    private final VBox detail;
    private final StringProperty columnNote = new SimpleStringProperty("");
    private List<String> lines = List.of();

    public GridView() {
        getStyleClass().add("grid-view");
        table.setId("grid");
        table.setFixedCellSize(28);
        table.setAccessibleText(text("data.mode.rows"));
        table.getSelectionModel().setCellSelectionEnabled(true);
        table.getSelectionModel().setSelectionMode(SelectionMode.MULTIPLE);
        table.setContextMenu(new ContextMenu());
        offer(text("data.copy"), row -> copy(false));
        offer(text("data.copy.named"), row -> copy(true));
        table.setOnKeyPressed(event -> {
            if (COPY.match(event)) {
                copy(false);
            }
        });

        json.setFixedCellSize(18);
        json.getStyleClass().add("code");
        json.accessibleTextProperty().bind(title.textProperty());
        title.getStyleClass().add("overline");
        title.setMaxWidth(Double.MAX_VALUE);
        IconButton copy = new IconButton("fth-copy", text("data.copy.json"));
        copy.setOnAction(event -> Views.copy(String.join("\n", lines)));
        HBox heading = new HBox(title, copy);
        heading.getStyleClass().add("tools");
        HBox.setHgrow(title, Priority.ALWAYS);
        detail = new VBox(heading, json);
        detail.getStyleClass().add("json-pane");
        VBox.setVgrow(json, Priority.ALWAYS);
        getItems().add(table);
    }

    /** A row can have megabytes, so it is formatted off the window's thread. */
    public void formatOn(Background background) {
        Loader<List<String>> formatted = new Loader<>(background);
        Views.follow(table.getSelectionModel().selectedItemProperty(), row -> {
            if (row == null) {
                formatted.show(null);
            } else {
                formatted.load(() -> Grid.lines(requireNonNullElse(row.document(), row.values())));
            }
        });
        Views.follow(formatted.value(), found -> {
            lines = requireNonNullElse(found, List.of());
            json.getItems().setAll(lines.stream().map(GridView::shortened).toList());
        });
    }

    /**
     * @param what names the chosen row, above its JSON
     * @param columnSearch only the columns whose names hold this are shown
     */
    public void show(Grid grid, String what, String columnSearch) {
        List<String> found = grid.columns().stream()
                .filter(name -> Texts.matches(name, columnSearch))
                .limit(MOST_COLUMNS)
                .toList();
        columnNote.set(
                found.size() == grid.columns().size()
                        ? ""
                        : text("data.columns.some", found.size(), grid.columns().size()));
        table.getSelectionModel().clearSelection();
        table.getItems().setAll(grid.rows());
        table.getColumns()
                .setAll(found.stream()
                        .map(name ->
                                column(name, grid, found.size() <= FEW_COLUMNS && !name.equals(found.get(0)) ? 14 : 28))
                        .toList());

        title.setText(what);
        if (grid.rows().isEmpty() || found.isEmpty()) {
            getItems().remove(detail);
        } else {
            table.getSelectionModel().select(0, table.getColumns().get(0));
            if (!getItems().contains(detail)) {
                getItems().add(detail);
                setDividerPositions(0.68);
            }
        }
    }

    /** What stands in for the rows while there are none. */
    public void whenEmpty(Node placeholder) {
        table.setPlaceholder(placeholder);
    }

    /** Adds to the menu of a row. */
    MenuItem offer(String name, Consumer<Grid.Row> action) {
        MenuItem item = new MenuItem(name);
        item.disableProperty()
                .bind(table.getSelectionModel().selectedItemProperty().isNull());
        item.setOnAction(event -> action.accept(table.getSelectionModel().getSelectedItem()));
        table.getContextMenu().getItems().add(item);
        return item;
    }

    /** Empty while all columns are on show. */
    ReadOnlyStringProperty columnNote() {
        return columnNote;
    }

    /** Copies the selected cells, in the rows and columns that they have on screen. */
    private void copy(boolean withNames) {
        SortedSetMultimap<Integer, Integer> selected = TreeMultimap.create();
        for (TablePosition<?, ?> cell : table.getSelectionModel().getSelectedCells()) {
            selected.put(cell.getRow(), cell.getColumn());
        }
        Set<Integer> columns = new TreeSet<>(selected.values());
        IntFunction<String> name = column -> table.getVisibleLeafColumn(column).getText();
        List<List<String>> rows = new ArrayList<>();
        if (withNames) {
            rows.add(columns.stream().map(name::apply).toList());
        }
        selected.asMap()
                .forEach((row, chosen) -> rows.add(columns.stream()
                        .map(column -> chosen.contains(column)
                                ? requireNonNullElse(table.getItems().get(row).cell(name.apply(column)), "")
                                : "")
                        .toList()));
        if (!selected.isEmpty()) {
            Views.copy(Pasting.of(rows));
        }
    }

    private static TableColumn<Grid.Row, Grid.Row> column(String name, Grid grid, int mostCharacters) {
        TableColumn<Grid.Row, Grid.Row> column = new TableColumn<>(name);
        int widest = grid.rows().stream()
                .limit(20)
                .mapToInt(row -> requireNonNullElse(row.cell(name), "NULL").length())
                .reduce(name.length(), Math::max);
        column.setPrefWidth(22 + 7.6 * Math.max(name.length(), Math.min(mostCharacters, widest)));
        column.setSortable(false);
        TableCells.painted(column, cell -> row -> {
            String value = row.cell(name);
            cell.setText(value == null ? "NULL" : shortened(value).replace('\n', '↵'));
            cell.pseudoClassStateChanged(ABSENT, value == null);
        });
        return column;
    }

    private static String shortened(String text) {
        return Ascii.truncate(text, LONGEST_TEXT, "…");
    }
}
