package dev.tidemark.desktop.bulk;

import static dev.tidemark.desktop.text.Texts.text;

import dev.tidemark.desktop.schedule.Freshness;
import dev.tidemark.desktop.schedule.FreshnessPicker;
import dev.tidemark.desktop.ui.Banner;
import dev.tidemark.desktop.ui.Tone;
import dev.tidemark.desktop.ui.Views;
import javafx.fxml.FXML;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.stage.Stage;

/** Asks how fresh some tables are to be. */
final class FreshnessController {
    private final Stage dialog;
    private final Targets targets;
    private final Freshness freshness;
    private final Runnable save;

    @FXML
    private Label freshTitle;

    @FXML
    private FreshnessPicker picker;

    @FXML
    private Banner freshNote;

    @FXML
    private Button saveFreshness;

    /** @param save closes the dialog once it has worked */
    FreshnessController(Stage dialog, Targets targets, Freshness freshness, Runnable save) {
        this.dialog = dialog;
        this.targets = targets;
        this.freshness = freshness;
        this.save = save;
    }

    @FXML
    private void initialize() {
        long unfollowable = targets.tables().stream()
                .filter(summary -> !summary.canFollow())
                .count();
        boolean hasMembers = targets.scopes().stream().anyMatch(ref -> ref.member() != null);
        freshness.canFollow().set(unfollowable < targets.tables().size());
        freshTitle.setText(text("fresh.heading", targets.name()));
        picker.show(freshness, true);
        Views.follow(freshness.when(), when -> {
            freshNote.setVisible(false);
            if (freshness.follows() && unfollowable > 0) {
                freshNote.show(Tone.INFO, text("fresh.skipped", unfollowable), "");
            } else if (freshness.schedule() == null && hasMembers) {
                freshNote.show(Tone.INFO, text("fresh.members"), "");
            }
        });
        Views.offer(saveFreshness, freshness.error().isEmpty(), save);
    }

    @FXML
    private void cancel() {
        dialog.close();
    }
}
