package dev.tidemark.desktop.bulk;

import static dev.tidemark.desktop.text.Texts.text;

import dev.tidemark.desktop.ui.Banner;
import dev.tidemark.desktop.ui.FormField;
import dev.tidemark.desktop.ui.Views;
import dev.tidemark.workbench.schedules.WebhookAddresses.Address;
import java.util.Map;
import javafx.fxml.FXML;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.TextField;
import javafx.stage.Stage;

/** The dialog for the addresses that hear of some exports. */
final class AlertsController {
    private final Stage dialog;
    private final AlertsViewModel model;

    @FXML
    private Label alertsTitle;

    @FXML
    private TextField alertWebhook;

    @FXML
    private TextField alertHeartbeat;

    @FXML
    private Banner alertsOutcome;

    @FXML
    private Button testAlerts;

    @FXML
    private Button saveAlerts;

    AlertsController(Stage dialog, AlertsViewModel model) {
        this.dialog = dialog;
        this.model = model;
    }

    @FXML
    private void initialize() {
        alertsTitle.setText(dialog.getTitle());
        Map.of(Address.WEBHOOK, alertWebhook, Address.HEARTBEAT, alertHeartbeat).forEach((address, field) -> {
            field.textProperty().bindBidirectional(model.typed(address));
            field.promptTextProperty()
                    .bind(model.differs(address)
                            .map(differs -> differs ? text("alerts.differing") : text("schedule.webhook.prompt")));
            Views.follow(model.error(address), FormField.around(field)::showError);
        });
        Views.follow(model.outcome(), outcome -> outcome.showIn(alertsOutcome));
        Views.offer(testAlerts, model.canSave(), model::saveAndTest);
        Views.offer(saveAlerts, model.canSave(), () -> model.save(dialog::close));
    }

    @FXML
    private void close() {
        dialog.close();
    }
}
