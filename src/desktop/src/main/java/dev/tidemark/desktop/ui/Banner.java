package dev.tidemark.desktop.ui;

import static dev.tidemark.desktop.text.Texts.text;

import dev.tidemark.api.Remedy;
import dev.tidemark.api.Warning;
import dev.tidemark.desktop.task.Problem;
import dev.tidemark.desktop.task.SettingRemedies;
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
    private final RemedyButtons buttons = new RemedyButtons();
    private List<Remedy> remedies = List.of();
    private @Nullable Consumer<String> browser;
    private @Nullable Consumer<Remedy> applier;

    public Banner() {
        getStyleClass().add("notice");
        detail.getStyleClass().add("muted");
        for (Label label : List.of(headline, detail)) {
            label.setWrapText(true);
            label.setMinHeight(USE_PREF_SIZE);
        }
        Views.showWhen(detail.textProperty().isNotEmpty(), detail);
        link.managedProperty().bind(link.visibleProperty());
        VBox words = new VBox(2, headline, detail, link, buttons);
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

    public static List<Banner> warnings(List<Warning> warnings, Consumer<Remedy> applier) {
        return warnings.stream()
                .map(warning -> {
                    Banner banner = new Banner();
                    banner.applyRemediesWith(applier);
                    banner.getStyleClass().add("standing");
                    banner.show(
                            Tone.WARNING,
                            warning.message(),
                            "",
                            SettingRemedies.addedTo(warning.remedies(), warning.code()));
                    return banner;
                })
                .toList();
    }

    /** Offers to open an address in the advice, such as the one that creates a missing Firestore index. */
    public void openLinksWith(Consumer<String> opener) {
        browser = opener;
        offerLink();
    }

    /** Without this, the banner has no buttons. */
    public void applyRemediesWith(Consumer<Remedy> action) {
        applier = action;
        offerRemedies();
    }

    public void show(Tone tone, String what, String advice) {
        show(tone, what, advice, List.of());
    }

    public void show(Tone tone, String what, String advice, List<Remedy> offered) {
        // A follower's banner is renewed several times a second, and a button must outlast a click.
        if (!offered.equals(remedies)) {
            remedies = offered;
            offerRemedies();
        }
        tone.mark(this);
        tone.show(icon);
        headline.setText(what);
        detail.setText(advice);
        offerLink();
        setAccessibleText((what + " " + detail.getText()).strip());
        setVisible(true);
    }

    public void show(@Nullable Problem problem) {
        if (problem == null) {
            setVisible(false);
        } else {
            show(Tone.of(problem), problem.cause(), problem.remedy(), problem.remedies());
        }
    }

    private void offerRemedies() {
        if (applier != null) {
            buttons.show(remedies, applier);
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
