package dev.tidemark.desktop.ui;

import javafx.beans.NamedArg;
import javafx.scene.control.Label;
import javafx.scene.control.Tooltip;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.VBox;

/** One figure, with its name above and a remark below. */
public final class Tile extends VBox {
    private final Label name;
    private final Label figure = new Label();
    private final Label remark = new Label();
    private final Tooltip hint = new Tooltip();

    /** @param hint shown on hover */
    public record Content(String figure, String remark, String hint) {}

    public Tile(@NamedArg("title") String title) {
        getStyleClass().add("figure-tile");
        name = new Label(title);
        name.getStyleClass().add("caption");
        figure.getStyleClass().add("figure");
        remark.getStyleClass().add("caption");
        name.setMinWidth(USE_PREF_SIZE);
        figure.setMinWidth(USE_PREF_SIZE);
        remark.setWrapText(true);
        remark.setMinHeight(USE_PREF_SIZE);
        getChildren().addAll(name, figure, remark);
        HBox.setHgrow(this, Priority.ALWAYS);
        Tooltip.install(this, hint);
    }

    public void show(Content content) {
        figure.setText(content.figure());
        remark.setText(content.remark());
        hint.setText(content.hint());
        setAccessibleText(String.join(", ", name.getText(), content.figure(), content.remark()));
    }
}
