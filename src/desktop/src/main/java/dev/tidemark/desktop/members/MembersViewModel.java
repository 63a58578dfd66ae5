package dev.tidemark.desktop.members;

import static java.util.Objects.requireNonNull;

import dev.tidemark.desktop.bulk.BulkActions;
import dev.tidemark.desktop.model.ExportSummary;
import dev.tidemark.desktop.model.OpenExport;
import dev.tidemark.desktop.model.Workspace;
import dev.tidemark.desktop.task.Loader;
import dev.tidemark.desktop.ui.Views;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.editing.Exports;
import dev.tidemark.workbench.members.Lineup;
import dev.tidemark.workbench.yaml.YamlText;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.ReadOnlyBooleanProperty;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.value.ObservableValue;
import org.jspecify.annotations.Nullable;

/** The collections of the selected file of many: those that it exports, holds or has lost, and those that it leaves out. */
public final class MembersViewModel {
    private static final List<String> EXCEPT = List.of("source", "except");
    private static final List<String> NEW = List.of("source", "new");

    /** @param summary null for what the file leaves out */
    record Row(String path, @Nullable ExportSummary summary) {}

    private final Workspace workspace;
    private final BulkActions actions;
    private final ObservableValue<@Nullable OpenExport> open;
    private final Loader<Lineup> lineup;
    private final ObjectProperty<List<Row>> rows = new SimpleObjectProperty<>(List.of());
    private final BooleanProperty holdsNew = new SimpleBooleanProperty();

    public MembersViewModel(Workspace workspace, BulkActions actions) {
        this.workspace = workspace;
        this.actions = actions;
        open = workspace.exports().open();
        lineup = new Loader<>(workspace.background());
        Views.follow(open, export -> {
            lineup.show(null);
            if (export != null && export.isSet()) {
                lineup.load(() -> workspace.workbench().members().list(export.ref()));
            }
        });
        Views.followAll(this::show, open, workspace.summaries().all());
    }

    ReadOnlyObjectProperty<List<Row>> rows() {
        return rows;
    }

    Loader<Lineup> lineup() {
        return lineup;
    }

    ReadOnlyBooleanProperty holdsNew() {
        return holdsNew;
    }

    /** Asks the source, and writes nothing: a new collection gets its table with the next run. */
    void look() {
        ExportRef file = file();
        lineup.load(
                () -> workspace.workbench().members().look(file),
                found -> workspace.exports().reload());
    }

    void holdNew(boolean hold) {
        edit(yaml -> hold ? yaml.set(NEW, "hold") : yaml.remove(NEW));
    }

    void open(Row row) {
        if (row.summary() != null && row.summary().canRun()) {
            workspace.exports().select(row.summary().ref());
        }
    }

    void admit(Row row) {
        actions.admit(actions.targets(requireNonNull(row.summary()).ref()));
    }

    void leaveOut(Row row) {
        actions.remove(actions.targets(requireNonNull(row.summary()).ref()));
    }

    void bringBack(Row row) {
        edit(yaml -> yaml.removeItems(EXCEPT, row.path()::equals));
    }

    private void edit(UnaryOperator<YamlText> change) {
        ExportRef file = file();
        Exports exports = workspace.workbench().exports();
        workspace
                .exports()
                .change(
                        () -> exports.save(
                                file,
                                change.apply(YamlText.of(exports.read(file), file.file()))
                                        .text()),
                        () -> {},
                        lineup::fail);
    }

    private void show() {
        OpenExport export = open.getValue();
        if (export == null || !export.isSet()) {
            return;
        }
        YamlText yaml = YamlText.of(export.text(), export.ref().file());
        holdsNew.set(yaml.get(NEW).filter("hold"::equalsIgnoreCase).isPresent());
        rows.set(Stream.concat(
                        workspace.summaries().within(export.ref()).stream()
                                .filter(table -> table.export().member() != null)
                                .sorted(ExportSummary.BY_URGENCY)
                                .map(table -> new Row(
                                        requireNonNull(table.export().member()).path(), table)),
                        yaml.list(EXCEPT).stream().map(path -> new Row(path, null)))
                .toList());
    }

    private ExportRef file() {
        return requireNonNull(open.getValue()).ref();
    }
}
