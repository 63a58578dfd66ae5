package dev.tidemark.desktop.export;

import static dev.tidemark.desktop.text.Texts.text;

import com.google.common.base.Suppliers;
import dev.tidemark.desktop.data.DataController;
import dev.tidemark.desktop.data.DataViewModel;
import dev.tidemark.desktop.model.Workspace;
import dev.tidemark.desktop.plan.PlanController;
import dev.tidemark.desktop.plan.PlanViewModel;
import dev.tidemark.desktop.plan.Warnings;
import dev.tidemark.desktop.schema.SchemaController;
import dev.tidemark.desktop.schema.SchemaViewModel;
import dev.tidemark.desktop.settings.SettingsController;
import dev.tidemark.desktop.settings.SettingsViewModel;
import dev.tidemark.desktop.task.SettingRemedies;
import dev.tidemark.desktop.ui.Dialogs;
import dev.tidemark.desktop.ui.Tone;
import dev.tidemark.desktop.ui.Views;
import dev.tidemark.desktop.unload.DryRunController;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import javafx.scene.control.Label;
import javafx.scene.control.Tab;

/** Makes the tabs that show an export's plan, schema, data and settings, and leads from one to another. */
final class Tabs {
    private final Workspace workspace;
    private final ExportActions actions;
    private final Dialogs dialogs;
    private final Consumer<String> selector;
    private final Warnings warnings;
    private final Supplier<DataViewModel> data;
    private final Supplier<SettingsController> settings;

    /** @param selector shows the tab of that name */
    Tabs(Workspace workspace, ExportActions actions, Dialogs dialogs, Consumer<String> selector) {
        this.workspace = workspace;
        this.actions = actions;
        this.dialogs = dialogs;
        this.selector = selector;
        warnings = new Warnings(workspace);
        data = Suppliers.memoize(() -> new DataViewModel(workspace));
        settings = Suppliers.memoize(() -> new SettingsController(
                new SettingsViewModel(
                        workspace.exports(),
                        workspace.workbench().exports(),
                        workspace.workbench().vault(),
                        actions.drafts(),
                        workspace.background()),
                dialogs));
        actions.remedies().editWith(this::edit);
    }

    /** Empty for a view that is none of these. */
    Optional<Object> controller(String view) {
        return Optional.ofNullable(
                switch (view) {
                    case "plan" ->
                        new PlanController(
                                new PlanViewModel(workspace.exports(), workspace.previews()),
                                warnings,
                                workspace.now(),
                                dialogs,
                                actions::apply);
                    case "dryrun" -> new DryRunController(workspace, dialogs, actions::apply);
                    case "schema" ->
                        new SchemaController(
                                new SchemaViewModel(workspace), actions::apply, this::showRelation, actions::erase);
                    case "data" -> new DataController(data.get(), workspace, dialogs, actions::apply);
                    case "settings" -> settings.get();
                    default -> null;
                });
    }

    /** Counts the warnings on the tab that lists them, so that they are seen from every other. */
    void countWarningsOn(Tab tab) {
        Label count = new Label();
        count.getStyleClass().add("tag");
        Tone.WARNING.mark(count);
        Views.follow(warnings.current(), found -> {
            count.setText(text("plan.warnings", found.size()));
            tab.setGraphic(found.isEmpty() ? null : count);
        });
    }

    void showRelation(String name) {
        data.get().showRelation(name);
        selector.accept("data");
    }

    private void edit(String setting) {
        // Schema needs a preview, and the form has the rules for fields too.
        if (setting.equals(SettingRemedies.SCHEMA)
                && workspace.previews().current().value().get() != null) {
            selector.accept("schema");
        } else {
            selector.accept("settings");
            settings.get().reveal(setting.equals(SettingRemedies.SCHEMA) ? "fields.exclude" : setting);
        }
    }
}
