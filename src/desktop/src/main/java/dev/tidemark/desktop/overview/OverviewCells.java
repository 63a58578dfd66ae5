package dev.tidemark.desktop.overview;

import dev.tidemark.desktop.model.ExportSummary;
import dev.tidemark.desktop.ui.ConditionLook;
import dev.tidemark.desktop.ui.TableCells;
import dev.tidemark.desktop.ui.Tone;
import java.time.Instant;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import javafx.beans.property.ObjectProperty;
import javafx.beans.value.ChangeListener;
import javafx.beans.value.ObservableValue;
import javafx.beans.value.WeakChangeListener;
import javafx.event.Event;
import javafx.scene.AccessibleAttribute;
import javafx.scene.control.CheckBox;
import javafx.scene.control.Hyperlink;
import javafx.scene.control.OverrunStyle;
import javafx.scene.control.TableCell;
import javafx.scene.control.TableRow;
import javafx.scene.control.Tooltip;
import javafx.scene.input.MouseEvent;
import org.jspecify.annotations.Nullable;
import org.kordamp.ikonli.javafx.FontIcon;

/** The cells of the overview's table. */
final class OverviewCells {
    private OverviewCells() {}

    abstract static class Cell extends TableCell<ObjectProperty<ExportSummary>, ExportSummary> {
        abstract void paint(ExportSummary summary);

        @Override
        protected void updateItem(@Nullable ExportSummary summary, boolean empty) {
            super.updateItem(summary, empty);
            if (summary == null) {
                setText(null);
                setGraphic(null);
                setTooltip(null);
            } else {
                paint(summary);
            }
        }
    }

    static Cell words(Function<ExportSummary, String> words, ObservableValue<Instant> now) {
        return new Words(now, (cell, summary) -> cell.setText(words.apply(summary)));
    }

    static Cell longWords(Function<ExportSummary, String> words, ObservableValue<Instant> now) {
        return new Words(now, (cell, summary) -> TableCells.setLongText(cell, words.apply(summary)));
    }

    /** Is written again as time passes. */
    private static final class Words extends Cell {
        private final BiConsumer<Cell, ExportSummary> writer;
        private final ChangeListener<Instant> tick = (observable, before, now) -> updateItem(getItem(), isEmpty());

        Words(ObservableValue<Instant> now, BiConsumer<Cell, ExportSummary> writer) {
            this.writer = writer;
            now.addListener(new WeakChangeListener<>(tick));
        }

        @Override
        void paint(ExportSummary summary) {
            writer.accept(this, summary);
        }
    }

    /** Adds its row to the selection or takes it out, as a click with Ctrl does. */
    static final class Tick extends Cell {
        private final CheckBox box = new CheckBox();

        Tick() {
            box.setFocusTraversable(false);
            box.setMouseTransparent(true);
            box.selectedProperty()
                    .bind(tableRowProperty().flatMap(TableRow::selectedProperty).orElse(false));
            addEventFilter(MouseEvent.MOUSE_PRESSED, event -> {
                var selection = getTableView().getSelectionModel();
                if (selection.isSelected(getIndex())) {
                    selection.clearSelection(getIndex());
                } else if (!isEmpty()) {
                    selection.select(getIndex());
                }
                getTableView().requestFocus();
            });
            List.of(MouseEvent.MOUSE_PRESSED, MouseEvent.MOUSE_RELEASED, MouseEvent.MOUSE_CLICKED)
                    .forEach(type -> addEventFilter(type, Event::consume));
        }

        @Override
        void paint(ExportSummary summary) {
            setGraphic(box);
        }
    }

    static final class Name extends Cell {
        private final Hyperlink link = new Hyperlink();

        Name(Consumer<ExportSummary> open) {
            link.setMnemonicParsing(false);
            link.setFocusTraversable(false);
            link.setTextOverrun(OverrunStyle.CENTER_ELLIPSIS);
            link.setTooltip(new Tooltip());
            link.setOnAction(event -> open.accept(getItem()));
        }

        @Override
        void paint(ExportSummary summary) {
            link.setText(summary.name());
            link.getTooltip().setText((summary.name() + "\n" + Wording.route(summary)).strip());
            setGraphic(link);
            setAccessibleText(summary.name());
        }
    }

    static final class State extends Cell {
        private final FontIcon icon = Tone.NEUTRAL.newIcon();

        @Override
        void paint(ExportSummary summary) {
            ConditionLook.tone(summary).show(icon);
            setGraphic(icon);
            setText(ConditionLook.word(summary));
        }
    }

    static final class Runs extends Cell {
        private final RunStrip strip = new RunStrip();
        private final Tooltip hint = new Tooltip();

        Runs() {
            setOnMouseEntered(event -> hint.setText(strip.describe()));
        }

        @Override
        void paint(ExportSummary summary) {
            strip.show(summary.runs());
            setGraphic(strip);
            setTooltip(summary.runs().isEmpty() ? null : hint);
        }

        @Override
        public Object queryAccessibleAttribute(AccessibleAttribute attribute, Object... parameters) {
            return attribute == AccessibleAttribute.TEXT
                    ? strip.describe()
                    : super.queryAccessibleAttribute(attribute, parameters);
        }
    }
}
