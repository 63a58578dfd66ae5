package dev.tidemark.desktop.ui;

import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import org.kordamp.ikonli.javafx.FontIcon;

/** One line that says what is the matter, with a button that sees to it. It takes no room while it has nothing to say. */
public final class ActionBanner extends HBox {
    private final FontIcon icon = Tone.NEUTRAL.newIcon();
    private final Label words = new Label();
    private final Button button = new Button();

    public ActionBanner() {
        getStyleClass().addAll("notice", "action-banner", "compact");
        words.setWrapText(true);
        words.setMinHeight(USE_PREF_SIZE);
        words.setMaxWidth(Double.MAX_VALUE);
        setHgrow(words, Priority.ALWAYS);
        button.setMnemonicParsing(false);
        button.setMinWidth(USE_PREF_SIZE);
        getChildren().addAll(icon, words, button);
        setMinHeight(USE_PREF_SIZE);
        managedProperty().bind(visibleProperty());
        setVisible(false);
    }

    public void show(Tone tone, String what, String action, Runnable pressed) {
        tone.mark(this);
        tone.show(icon);
        words.setText(what);
        button.setText(action);
        button.setOnAction(event -> pressed.run());
        setVisible(true);
    }
}
