package dev.tidemark.desktop.ui;

import atlantafx.base.theme.PrimerDark;
import atlantafx.base.theme.PrimerLight;
import java.util.List;
import javafx.application.Application;
import javafx.scene.Parent;
import javafx.scene.Scene;
import javafx.scene.image.Image;
import javafx.scene.text.Font;

/** Light or dark, with the font, style sheets and icons that every window gets. */
public enum Theme {
    LIGHT,
    DARK;

    private static final List<String> SHEETS = List.of(
            "base",
            "controlsfx",
            "data",
            "export",
            "frame",
            "overview",
            "plan",
            "runs",
            "schedule",
            "sidebar",
            "unload");

    /** Reads files, so it is called before the JavaFX thread is needed. */
    public static void loadFonts() {
        for (String face : List.of("Regular", "Bold")) {
            Font.loadFont(
                    Views.resource("com/formdev/flatlaf/fonts/inter/Inter-" + face + ".otf")
                            .toExternalForm(),
                    13);
        }
    }

    public static Image icon(int size) {
        return new Image(Views.resource("icons/tidemark-" + size + ".png").toExternalForm());
    }

    public static Scene scene(Parent root) {
        Scene scene = new Scene(root);
        // ControlsFX would add it with the first notification: after ours, and restyling the whole window.
        scene.getStylesheets()
                .add(Views.resource("org/controlsfx/control/notificationpopup.css")
                        .toExternalForm());
        SHEETS.forEach(sheet -> scene.getStylesheets()
                .add(Views.resource("fxml/styles/" + sheet + ".css").toExternalForm()));
        return scene;
    }

    public void apply() {
        Application.setUserAgentStylesheet(
                (this == DARK ? new PrimerDark() : new PrimerLight()).getUserAgentStylesheet());
    }
}
