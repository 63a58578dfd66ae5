package dev.tidemark.desktop.overview;

import dev.tidemark.desktop.text.Texts;
import dev.tidemark.desktop.ui.Views;
import dev.tidemark.workbench.text.Figures;
import javafx.beans.property.ObjectProperty;
import javafx.scene.control.Label;
import javafx.scene.control.ToggleButton;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.VBox;

/** How many tables a group has. Pressing it shows only those. */
final class GroupTile extends ToggleButton {
    private final Group group;
    private final Label figure = new Label();

    GroupTile(Group group, ObjectProperty<Group> chosen) {
        this.group = group;
        Label name = new Label(Texts.of("group", group));
        name.getStyleClass().add("caption");
        figure.getStyleClass().addAll("figure", "tone");
        setGraphic(new VBox(name, figure));
        setId("group-" + Figures.word(group));
        getStyleClass().add("group-tile");
        setMaxSize(Double.MAX_VALUE, Double.MAX_VALUE);
        HBox.setHgrow(this, Priority.ALWAYS);
        Views.follow(chosen, now -> setSelected(now == group));
        setOnAction(event -> {
            chosen.set(isSelected() ? group : Group.ALL);
            setSelected(chosen.get() == group);
        });
    }

    void show(long count) {
        figure.setText(Figures.number(count));
        group.tone(count).mark(figure);
        setAccessibleText(Texts.of("group", group) + ", " + figure.getText());
    }
}
