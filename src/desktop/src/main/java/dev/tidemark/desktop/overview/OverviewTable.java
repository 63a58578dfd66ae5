package dev.tidemark.desktop.overview;

import static dev.tidemark.desktop.text.Texts.text;
import static java.util.Objects.requireNonNull;

import dev.tidemark.desktop.model.ExportSummary;
import dev.tidemark.desktop.text.Formats;
import dev.tidemark.desktop.ui.Views;
import dev.tidemark.workbench.editing.ExportRef;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javafx.beans.InvalidationListener;
import javafx.beans.property.DoubleProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleDoubleProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.value.ObservableValue;
import javafx.scene.control.CheckBox;
import javafx.scene.control.SelectionMode;
import javafx.scene.control.TableCell;
import javafx.scene.control.TableColumn;
import javafx.scene.control.TableRow;
import javafx.scene.control.TableView;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;
import javafx.scene.input.MouseButton;
import org.jspecify.annotations.Nullable;

/** The overview's table. A row changes in place, so that the selection and the scroll position outlast every update. */
public final class OverviewTable extends TableView<ObjectProperty<ExportSummary>> {
    private static final double ROOMY = 920;
    private static final double LEAST_NAME = 120;
    private static final double USUAL_NAME = 200;
    private static final double LEAST_COUNT = 66;
    private static final double DIGIT = 7.4;
    private static final double SCROLL_BAR = 12;

    private final Map<ExportRef, ObjectProperty<ExportSummary>> rows = new HashMap<>();
    private final Map<TableColumn<?, ?>, Comparator<ExportSummary>> orders = new HashMap<>();
    private final CheckBox tickAll = new CheckBox();
    private final DoubleProperty countWidth = new SimpleDoubleProperty(LEAST_COUNT);
    private boolean filling;

    void show(OverviewViewModel model, ObservableValue<Instant> now, Consumer<ExportSummary> open) {
        getSelectionModel().setSelectionMode(SelectionMode.MULTIPLE);
        addColumns(now, open);
        setSortPolicy(table -> {
            model.order().set(chosenOrder());
            return true;
        });
        Views.follow(model.shown(), shown -> fill(shown, model.selected().get()));
        getSelectionModel().getSelectedIndices().addListener((InvalidationListener) indices -> {
            if (!filling) {
                model.select(getSelectionModel().getSelectedItems().stream()
                        .filter(Objects::nonNull)
                        .map(row -> row.get().ref())
                        .toList());
            }
        });
        Views.followAll(() -> showTickAll(model.selected().get().size()), model.selected(), model.shown());
        setRowFactory(table -> {
            TableRow<ObjectProperty<ExportSummary>> row = new TableRow<>();
            row.setOnMouseClicked(event -> {
                if (event.getButton() == MouseButton.PRIMARY && event.getClickCount() == 2 && !row.isEmpty()) {
                    open.accept(row.getItem().get());
                }
            });
            return row;
        });
        addEventHandler(KeyEvent.KEY_PRESSED, event -> {
            if (event.getCode() == KeyCode.ENTER && model.selected().get().size() == 1) {
                open.accept(model.selected().get().get(0));
            } else if (event.getCode() == KeyCode.ESCAPE) {
                getSelectionModel().clearSelection();
            }
        });
    }

    private void addColumns(ObservableValue<Instant> now, Consumer<ExportSummary> open) {
        TableColumn<ObjectProperty<ExportSummary>, ExportSummary> tick = column("", 30, null, OverviewCells.Tick::new);
        tick.setGraphic(tickAll);
        tick.getStyleClass().add("ticks");
        tickAll.setAccessibleText(text("overview.tickAll"));
        tickAll.setOnAction(event -> {
            if (getSelectionModel().getSelectedIndices().isEmpty()) {
                getSelectionModel().selectAll();
            } else {
                getSelectionModel().clearSelection();
            }
        });
        var name = column(
                text("runs.name"),
                LEAST_NAME,
                by(each -> each.name().toLowerCase(Locale.ROOT)),
                () -> new OverviewCells.Name(open));
        column(text("overview.health"), 104, by(ExportSummary::condition), OverviewCells.State::new);
        countColumn(text("overview.source"), ExportSummary::documents, now);
        countColumn(text("overview.table"), ExportSummary::rows, now);
        column(
                text("overview.lastCheck"),
                90,
                by(ExportSummary::lastCheck),
                () -> OverviewCells.words(each -> Wording.lastCheck(each, now.getValue()), now));
        column(
                text("overview.next"),
                84,
                by(ExportSummary::lag).thenComparing(by(ExportSummary::nextRun)),
                () -> OverviewCells.words(each -> Wording.next(each, now.getValue()), now));
        column(text("overview.recent"), 98, by(each -> !each.failedLately()), OverviewCells.Runs::new);
        column(
                        text("overview.month"),
                        68,
                        by(ExportSummary::dollarsPerMonth),
                        () -> OverviewCells.words(
                                each -> Wording.month(each.dollarsPerMonth(), each.isCostEstimated()), now))
                .getStyleClass()
                .add("number");
        var note = column(
                text("runs.detail"),
                0,
                null,
                () -> OverviewCells.longWords(each -> Wording.note(each, now.getValue()), now));
        note.getStyleClass().add("aside");
        Views.followAll(() -> share(name, note), widthProperty(), countWidth);
    }

    private void countColumn(
            String title, Function<ExportSummary, @Nullable Long> count, ObservableValue<Instant> now) {
        var column = column(
                title,
                LEAST_COUNT,
                by(count),
                () -> OverviewCells.words(each -> Formats.count(count.apply(each)), now));
        column.getStyleClass().add("number");
        column.minWidthProperty().bind(countWidth);
    }

    /** The name gets the room that is to spare, and shares it with the note in a wide window. */
    private void share(TableColumn<?, ?> name, TableColumn<?, ?> note) {
        List<? extends TableColumn<?, ?>> others = getColumns().stream()
                .filter(each -> !each.equals(name) && !each.equals(note))
                .toList();
        double stretch = getWidth() > ROOMY ? 1.15 : 1;
        others.forEach(each -> each.setPrefWidth(Math.ceil(each.getMinWidth() * stretch)));
        double spare = getWidth()
                - SCROLL_BAR
                - others.stream().mapToDouble(TableColumn::getPrefWidth).sum();
        note.setVisible(spare > 2 * USUAL_NAME);
        name.setPrefWidth(note.isVisible() ? Math.max(USUAL_NAME, spare / 3) : spare);
        note.setPrefWidth(spare - name.getPrefWidth());
    }

    private TableColumn<ObjectProperty<ExportSummary>, ExportSummary> column(
            String title,
            double width,
            @Nullable Comparator<ExportSummary> order,
            Supplier<TableCell<ObjectProperty<ExportSummary>, ExportSummary>> cells) {
        TableColumn<ObjectProperty<ExportSummary>, ExportSummary> column = new TableColumn<>(title);
        column.setCellValueFactory(TableColumn.CellDataFeatures::getValue);
        column.setCellFactory(owner -> cells.get());
        column.setMinWidth(width);
        column.setPrefWidth(width);

        column.setReorderable(false);
        column.setSortable(order != null);
        if (order != null) {
            orders.put(column, order);
        }
        getColumns().add(column);
        return column;
    }

    private static <T extends Comparable<T>> Comparator<ExportSummary> by(Function<ExportSummary, @Nullable T> value) {
        Comparator<@Nullable T> order = Comparator.nullsFirst(Comparator.naturalOrder());
        return (one, other) -> order.compare(value.apply(one), value.apply(other));
    }

    private @Nullable Comparator<ExportSummary> chosenOrder() {
        return getSortOrder().stream()
                .map(column -> {
                    Comparator<ExportSummary> order = requireNonNull(orders.get(column));
                    return column.getSortType() == TableColumn.SortType.ASCENDING ? order : order.reversed();
                })
                .reduce(Comparator::thenComparing)
                .orElse(null);
    }

    private void fill(List<ExportSummary> shown, List<ExportSummary> selected) {
        List<ObjectProperty<ExportSummary>> next = new ArrayList<>();
        for (ExportSummary summary : shown) {
            ObjectProperty<ExportSummary> row =
                    rows.computeIfAbsent(summary.ref(), ref -> new SimpleObjectProperty<>());
            if (!summary.equals(row.get())) {
                row.set(summary);
            }
            next.add(row);
        }
        long most = shown.stream()
                .flatMap(each -> Stream.of(each.documents(), each.rows()))
                .filter(Objects::nonNull)
                .mapToLong(Long::longValue)
                .max()
                .orElse(0);
        countWidth.set(
                Math.max(countWidth.get(), 16 + DIGIT * Formats.count(most).length()));
        if (!next.equals(getItems())) {
            Set<ExportRef> kept = selected.stream().map(ExportSummary::ref).collect(Collectors.toSet());
            int[] indices = IntStream.range(0, shown.size())
                    .filter(index -> kept.contains(shown.get(index).ref()))
                    .toArray();
            filling = true;
            getSelectionModel().clearSelection();
            getItems().setAll(next);
            if (indices.length == next.size()) {
                getSelectionModel().selectAll();
            } else if (indices.length > 0) {
                getSelectionModel().selectIndices(indices[0], indices);
            }
            filling = false;
        }
    }

    private void showTickAll(int selected) {
        tickAll.setSelected(selected > 0 && selected == getItems().size());
        tickAll.setIndeterminate(selected > 0 && selected < getItems().size());
    }
}
