package dev.tidemark.desktop.ui;

import dev.tidemark.desktop.task.Problem;
import java.util.Locale;
import javafx.css.PseudoClass;
import javafx.scene.Node;
import org.kordamp.ikonli.feather.Feather;
import org.kordamp.ikonli.javafx.FontIcon;

/** What a state means to the user. Each has its own icon, so colour is never the only sign. */
public enum Tone {
    NEUTRAL(Feather.CIRCLE),
    ACTIVE(Feather.REFRESH_CW),
    INFO(Feather.INFO),
    GOOD(Feather.CHECK_CIRCLE),
    PAUSED(Feather.PAUSE_CIRCLE),
    WARNING(Feather.ALERT_TRIANGLE),
    BAD(Feather.X_CIRCLE);

    private final Feather icon;
    private final String pseudoClass = name().toLowerCase(Locale.ROOT);

    Tone(Feather icon) {
        this.icon = icon;
    }

    public static Tone of(Problem problem) {
        return problem.isTransient() ? WARNING : BAD;
    }

    /** Sets the node's pseudo-class, by which the style sheet colours it. */
    public void mark(Node node) {
        for (Tone tone : values()) {
            node.pseudoClassStateChanged(PseudoClass.getPseudoClass(tone.pseudoClass), tone == this);
        }
    }

    public void show(FontIcon view) {
        view.setIconCode(icon);
        mark(view);
    }

    public FontIcon newIcon() {
        FontIcon view = new FontIcon();
        view.getStyleClass().add("tone");
        show(view);
        return view;
    }
}
