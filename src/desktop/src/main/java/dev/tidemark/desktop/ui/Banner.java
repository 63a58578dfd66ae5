package dev.tidemark.desktop.ui;

import static dev.tidemark.desktop.text.Texts.text;

import dev.tidemark.desktop.task.Problem;
import dev.tidemark.desktop.text.Advice;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javafx.scene.control.ContextMenu;
import javafx.scene.control.Hyperlink;
import javafx.scene.control.Label;
import javafx.scene.control.MenuItem;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.VBox;
import org.jspecify.annotations.Nullable;
import org.kordamp.ikonli.javafx.FontIcon;

/** A message in a tinted box: what happened, and under it what to do. It takes no room while it has none. */
public final class Banner extends HBox {
    private static final Pattern LINK = Pattern.compile("https://\\S*[^\\s.,)]");

    private final FontIcon icon = Tone.NEUTRAL.newIcon();
    private final Label headline = new Label();
    private final Label detail = new Label();
    private final Hyperlink link = new Hyperlink(text("action.openLink"));
    private @Nullable Consumer<String> browser;

    public Banner() {
        getStyleClass().add("notice");
        detail.getStyleClass().add("muted");
        for (Label label : List.of(headline, detail)) {
            label.setWrapText(true);
            label.setMinHeight(USE_PREF_SIZE);
        }
        Views.showWhen(detail.textProperty().isNotEmpty(), detail);
        link.managedProperty().bind(link.visibleProperty());
        VBox words = new VBox(2, headline, detail, link);
        setHgrow(words, Priority.ALWAYS);
        getChildren().addAll(icon, words);
        setMinHeight(USE_PREF_SIZE);
        managedProperty().bind(visibleProperty());
        setVisible(false);
        setOnContextMenuRequested(event -> {
            MenuItem copy = new MenuItem(text("action.copy"));
            copy.setOnAction(chosen -> Views.copy(getAccessibleText()));
            new ContextMenu(copy).show(getScene().getWindow(), event.getScreenX(), event.getScreenY());
        });
    }

    public static Banner of(Tone tone, String what, String advice) {
        Banner notice = new Banner();
        notice.show(tone, what, advice);
        return notice;
    }

    public static List<Banner> warnings(List<String> warnings) {
        return warnings.stream().map(warning -> of(Tone.WARNING, warning, "")).toList();
    }

    /** Offers to open an address in the advice, such as the one that creates a missing Firestore index. */
    public void openLinksWith(Consumer<String> opener) {
        browser = opener;
        offerLink();
    }

    public void show(Tone tone, String what, String advice) {
        tone.mark(this);
        tone.show(icon);
        headline.setText(what);
        detail.setText(Advice.forWindow(what, advice));
        offerLink();
        setAccessibleText((what + " " + detail.getText()).strip());
        setVisible(true);
    }

    public void show(@Nullable Problem problem) {
        if (problem == null) {
            setVisible(false);
        } else {
            show(Tone.of(problem), problem.cause(), problem.remedy());
        }
    }

    private void offerLink() {
        Matcher address = LINK.matcher(detail.getText());
        Consumer<String> opener = browser;
        link.setVisible(opener != null && address.find());
        if (opener != null) {
            link.setOnAction(event -> opener.accept(address.group()));
        }
    }
}
