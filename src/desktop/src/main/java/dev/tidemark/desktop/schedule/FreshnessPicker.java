package dev.tidemark.desktop.schedule;

import static dev.tidemark.desktop.text.Texts.text;

import dev.tidemark.desktop.text.Texts;
import dev.tidemark.desktop.ui.FormField;
import dev.tidemark.desktop.ui.Views;
import java.util.List;
import javafx.scene.Node;
import javafx.scene.control.ComboBox;
import javafx.scene.control.TextField;
import javafx.scene.control.ToggleButton;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.javafx.FontIcon;

/** A card for each usual freshness, a field for any other schedule, and the choice of who keeps it. */
public final class FreshnessPicker extends VBox {
    private record Card(String key, String icon, String when) {}

    private static final List<Card> CARDS = List.of(
            new Card("fresh.follow", "fth-zap", Freshness.FOLLOW),
            new Card("fresh.quarter", "fth-clock", "every 15m"),
            new Card("fresh.hourly", "fth-clock", Freshness.HOURLY),
            new Card("fresh.daily", "fth-sunrise", "0 6 * * *"),
            new Card("fresh.never", "fth-play", Freshness.ON_DEMAND));

    /** @param offersWindow whether following may be left to this window */
    public void show(Freshness freshness, boolean offersWindow) {
        setSpacing(12);
        HBox cards = new HBox(8);
        CARDS.forEach(card -> cards.getChildren().add(button(card, freshness)));

        TextField when = new TextField();
        when.setId("when");
        when.setPromptText(text("schedule.never"));
        when.textProperty().bindBidirectional(freshness.when());
        FormField whenField = field(text("fresh.when"), when);
        whenField.setHint(text("schedule.run.hint"));
        Views.follow(freshness.error(), whenField::showError);

        ComboBox<Keeper> keeper = new ComboBox<>();
        keeper.setId("keeper");
        keeper.setMaxWidth(Double.MAX_VALUE);
        keeper.setConverter(Views.named(each -> Texts.of("keeper", each)));
        keeper.getItems().setAll(Keeper.COMPUTER, Keeper.ELSEWHERE);
        keeper.valueProperty().bindBidirectional(freshness.keeper());
        FormField keeperField = field(text("fresh.keeper"), keeper);
        Views.follow(freshness.keeper(), now -> keeperField.setHint(Texts.of("keeperHint", now)));
        Views.follow(freshness.when(), now -> {
            keeperField.setVisible(freshness.schedule() != null);
            if (!offersWindow || !freshness.follows()) {
                if (keeper.getValue() == Keeper.WINDOW) {
                    keeper.setValue(Keeper.COMPUTER);
                }
                keeper.getItems().remove(Keeper.WINDOW);
            } else if (!keeper.getItems().contains(Keeper.WINDOW)) {
                keeper.getItems().add(Keeper.WINDOW);
            }
        });

        HBox fields = new HBox(whenField, keeperField);
        fields.getStyleClass().add("form-row");
        getChildren().setAll(cards, fields);
    }

    private static FormField field(String label, Node control) {
        FormField field = new FormField();
        field.setLabel(label);
        field.setControl(control);
        return field;
    }

    private static ToggleButton button(Card card, Freshness freshness) {
        ToggleButton button = new ToggleButton(text(card.key()), new FontIcon(card.icon()));
        button.getStyleClass().add("choice-tile");
        button.setMaxWidth(Double.MAX_VALUE);
        HBox.setHgrow(button, Priority.ALWAYS);
        if (card.when().equals(Freshness.FOLLOW)) {
            button.disableProperty().bind(freshness.canFollow().not());
        }
        Views.follow(freshness.when(), now -> button.setSelected(now.strip().equalsIgnoreCase(card.when())));
        button.setOnAction(event -> {
            freshness.when().set(card.when());
            button.setSelected(true);
        });
        return button;
    }
}
