package dev.tidemark.desktop.ui;

import java.util.function.Consumer;
import java.util.function.Function;
import javafx.beans.property.ReadOnlyObjectWrapper;
import javafx.beans.property.ReadOnlyStringWrapper;
import javafx.beans.value.ObservableValue;
import javafx.scene.control.Labeled;
import javafx.scene.control.TableCell;
import javafx.scene.control.TableColumn;
import javafx.scene.control.Tooltip;
import javafx.scene.control.TreeTableCell;
import javafx.scene.control.TreeTableColumn;
import org.jspecify.annotations.Nullable;

/** Cells for tables whose rows are plain values. */
public final class TableCells {
    private TableCells() {}

    public static <R> void words(TableColumn<R, String> column, Function<R, String> words) {
        column.setCellValueFactory(cell -> new ReadOnlyStringWrapper(words.apply(cell.getValue())));
    }

    /** @param painter makes, once for each cell, what fills that cell from a row */
    public static <R> void painted(TableColumn<R, R> column, Function<Labeled, Consumer<R>> painter) {
        column.setCellValueFactory(cell -> new ReadOnlyObjectWrapper<>(cell.getValue()));
        column.setCellFactory(owner -> new TableCell<>() {
            private final Consumer<R> paint = painter.apply(this);

            @Override
            protected void updateItem(@Nullable R row, boolean empty) {
                super.updateItem(row, empty);
                repaint(this, empty ? null : row, paint);
            }
        });
    }

    /** @param content what a row shows now; only the rows on screen are asked */
    public static <R, C> void painted(
            TreeTableColumn<R, C> column,
            Function<R, ObservableValue<C>> content,
            Function<Labeled, Consumer<C>> painter) {
        column.setCellValueFactory(cell -> content.apply(cell.getValue().getValue()));
        column.setCellFactory(owner -> new TreeTableCell<>() {
            private final Consumer<C> paint = painter.apply(this);

            @Override
            protected void updateItem(@Nullable C shown, boolean empty) {
                super.updateItem(shown, empty);
                repaint(this, empty ? null : shown, paint);
            }
        });
    }

    /** For a column whose texts may be wider than it is. */
    public static <R> void showInFull(TableColumn<R, String> column) {
        column.setCellFactory(owner -> new TableCell<>() {
            @Override
            protected void updateItem(@Nullable String words, boolean empty) {
                super.updateItem(words, empty);
                setLongText(this, words == null ? "" : words);
            }
        });
    }

    /** Shows the whole text on hover. */
    public static void setLongText(Labeled cell, String text) {
        cell.setText(text.replace('\n', ' '));
        if (text.isEmpty()) {
            cell.setTooltip(null);
        } else if (cell.getTooltip() == null) {
            cell.setTooltip(new Tooltip(text));
        } else {
            cell.getTooltip().setText(text);
        }
    }

    private static <C> void repaint(Labeled cell, @Nullable C content, Consumer<C> paint) {
        if (content == null) {
            cell.setText(null);
            cell.setGraphic(null);
            cell.setTooltip(null);
        } else {
            paint.accept(content);
        }
    }
}
