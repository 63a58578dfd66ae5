package dev.tidemark.desktop.welcome;

import static dev.tidemark.desktop.text.Texts.text;

import dev.tidemark.desktop.model.ConnectionList;
import dev.tidemark.desktop.model.Samples;
import dev.tidemark.desktop.setup.Setup;
import dev.tidemark.desktop.ui.Banner;
import dev.tidemark.desktop.ui.Theme;
import dev.tidemark.desktop.ui.Tone;
import dev.tidemark.desktop.ui.Views;
import javafx.application.Platform;
import javafx.fxml.FXML;
import javafx.scene.control.Button;
import javafx.scene.image.ImageView;

/** The two ways to begin, and the steps to a first export. */
public final class WelcomeController {
    private final ConnectionList connections;
    private final Samples samples;
    private final Setup setup;

    @FXML
    private ImageView logo;

    @FXML
    private Button keepFirst;

    @FXML
    private Button trySamples;

    @FXML
    private Banner welcomeNotice;

    public WelcomeController(ConnectionList connections, Samples samples, Setup setup) {
        this.connections = connections;
        this.samples = samples;
        this.setup = setup;
    }

    @FXML
    private void initialize() {
        Platform.runLater(keepFirst::requestFocus);
        logo.setImage(Theme.icon(128));
        trySamples.disableProperty().bind(samples.busy());
        Views.follow(connections.all(), all -> {
            welcomeNotice.show(Tone.INFO, text("welcome.connected"), text("welcome.next"));
            welcomeNotice.setVisible(
                    all.stream().anyMatch(connection -> connection.type().isSource()));
        });
    }

    @FXML
    private void openSamples() {
        samples.open(welcomeNotice::show);
    }

    @FXML
    private void keep() {
        setup.keep(null);
    }

    @FXML
    private void connect() {
        setup.addSource();
    }

    @FXML
    private void unload() {
        setup.unload();
    }
}
