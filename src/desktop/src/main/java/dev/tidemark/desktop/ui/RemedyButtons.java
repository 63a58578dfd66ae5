package dev.tidemark.desktop.ui;

import static dev.tidemark.desktop.text.Texts.text;
import static java.util.Objects.requireNonNull;

import dev.tidemark.api.Remedy;
import dev.tidemark.desktop.task.SettingRemedies;
import dev.tidemark.desktop.text.Texts;
import dev.tidemark.workbench.form.Forms;
import java.util.List;
import java.util.function.Consumer;
import javafx.beans.binding.Bindings;
import javafx.scene.control.Button;
import javafx.scene.layout.FlowPane;

/** A button for each remedy. It takes no room while there is none. */
final class RemedyButtons extends FlowPane {

    RemedyButtons() {
        getStyleClass().add("remedies");
        Views.showWhen(Bindings.isNotEmpty(getChildren()), this);
    }

    void show(List<Remedy> remedies, Consumer<Remedy> apply) {
        getChildren()
                .setAll(remedies.stream()
                        .filter(remedy -> remedy.action() != Remedy.Action.DEBUG)
                        .distinct()
                        .map(remedy -> button(remedy, apply))
                        .toList());
    }

    private static Button button(Remedy remedy, Consumer<Remedy> apply) {
        Button button = new Button(label(remedy));
        button.setMnemonicParsing(false);
        button.getStyleClass().add("small");
        button.setOnAction(event -> apply.accept(remedy));
        return button;
    }

    private static String label(Remedy remedy) {
        if (remedy.action() != Remedy.Action.SET) {
            return Texts.of("remedy", remedy.action());
        }
        if (SettingRemedies.isEdit(remedy)) {
            String setting = requireNonNull(remedy.setting());
            return Forms.labelOf(setting)
                    .map(label -> text("remedy.edit", label))
                    .orElseGet(() -> text("remedy.edit." + setting));
        }
        String ownWords = "remedy.set." + remedy.setting() + "." + remedy.value();
        return Texts.BUNDLE.containsKey(ownWords)
                ? text(ownWords)
                : text("remedy.set", String.valueOf(remedy.setting()), String.valueOf(remedy.value()));
    }
}
