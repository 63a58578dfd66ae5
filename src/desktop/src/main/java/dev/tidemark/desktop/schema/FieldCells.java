package dev.tidemark.desktop.schema;

import static dev.tidemark.desktop.text.Texts.text;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.tidemark.api.Preview;
import dev.tidemark.desktop.text.Texts;
import dev.tidemark.desktop.ui.TableCells;
import dev.tidemark.desktop.ui.Tone;
import dev.tidemark.workbench.text.Figures;
import java.util.function.Consumer;
import javafx.css.PseudoClass;
import javafx.geometry.Pos;
import javafx.scene.control.Label;
import javafx.scene.control.Labeled;
import javafx.scene.control.OverrunStyle;
import javafx.scene.control.ProgressBar;
import javafx.scene.control.Tooltip;
import javafx.scene.layout.HBox;
import org.kordamp.ikonli.javafx.FontIcon;

/** How a field looks in each column of the schema. */
final class FieldCells {
    private FieldCells() {}

    static Consumer<SchemaField> source(Labeled cell) {
        cell.setTextOverrun(OverrunStyle.LEADING_ELLIPSIS);
        return field -> {
            TableCells.setLongText(cell, field.source());
            cell.pseudoClassStateChanged(PseudoClass.getPseudoClass("excluded"), field.has(SchemaField.Rule.EXCLUDED));
        };
    }

    static Consumer<SchemaField> filled(Labeled cell) {
        ProgressBar bar = new ProgressBar(0);
        bar.getStyleClass().add("meter");
        bar.setPrefWidth(32);
        Tone.ACTIVE.mark(bar);
        return field -> {
            Preview.Column column = field.column();
            bar.setProgress(column == null ? 0 : column.filled());
            cell.setGraphic(column == null ? null : bar);
            cell.setText(column == null ? "" : Figures.percent(column.filled()));
        };
    }

    static Consumer<SchemaField> examples(Labeled cell) {
        return field -> TableCells.setLongText(cell, String.join(", ", field.examples()));
    }

    static Consumer<SchemaField> misfits(Labeled cell) {
        FontIcon icon = Tone.WARNING.newIcon();
        Tooltip meaning = new Tooltip(text("schema.misfits.hint"));
        return field -> {
            long misfits = field.column() == null ? 0 : field.column().misfits();
            cell.setText(misfits == 0 ? "" : Figures.number(misfits));
            cell.setGraphic(misfits == 0 ? null : icon);
            cell.setTooltip(misfits == 0 ? null : meaning);
        };
    }

    static Consumer<SchemaField> change(Labeled cell) {
        return field -> {
            HBox tags = new HBox(4);
            tags.setAlignment(Pos.CENTER_LEFT);
            if (field.changesTable()) {
                Preview.Change change = requireNonNull(field.column()).change();
                tags.getChildren()
                        .add(tag(
                                Texts.of("change", change), change == Preview.Change.ADDED ? Tone.GOOD : Tone.WARNING));
            }
            if (field.fresh()) {
                tags.getChildren().add(tag(text("schema.fresh"), Tone.GOOD));
            }
            field.rules().forEach(rule -> tags.getChildren().add(tag(Texts.of("rule", rule), Tone.ACTIVE)));
            cell.setGraphic(tags);
            cell.setAccessibleText(tags.getChildren().stream()
                    .map(tag -> ((Label) tag).getText())
                    .collect(joining(", ")));
        };
    }

    private static Label tag(String words, Tone tone) {
        Label tag = new Label(words);
        tag.getStyleClass().add("tag");
        tone.mark(tag);
        return tag;
    }
}
