package dev.tidemark.desktop.schema;

import static dev.tidemark.desktop.text.Texts.text;

import dev.tidemark.api.Warning;
import dev.tidemark.desktop.model.ExportList;
import dev.tidemark.desktop.model.OpenExport;
import dev.tidemark.desktop.model.Previews;
import dev.tidemark.desktop.model.Workspace;
import dev.tidemark.desktop.task.Loader;
import dev.tidemark.desktop.task.Problem;
import dev.tidemark.desktop.text.Texts;
import dev.tidemark.workbench.data.Relation;
import dev.tidemark.workbench.data.TableData;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.editing.ExportText;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import javafx.beans.binding.Bindings;
import javafx.beans.binding.BooleanBinding;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.ReadOnlyStringProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.beans.value.ObservableValue;
import javafx.scene.control.TreeItem;
import org.jspecify.annotations.Nullable;

/** The selected export's columns. Each change is written to its file at once. */
public final class SchemaViewModel {
    /** @param name null where the table has yet to be made, or something stood in the way */
    record MadeView(@Nullable String name, List<Warning> warnings) {}

    static final List<String> TYPES = Stream.concat(
                    ExportText.TYPES.stream(), ExportText.TYPES.stream().map(type -> "REPEATED " + type))
            .toList();

    private final Workspace workspace;
    private final ExportList exports;
    private final Previews previews;
    private final SeenColumns seen;
    private final Loader<MadeView> view;
    private final StringProperty search = new SimpleStringProperty("");
    private final StringProperty summary = new SimpleStringProperty("");
    private final ObjectProperty<List<TreeItem<SchemaField>>> tree = new SimpleObjectProperty<>(List.of());
    private final ObjectProperty<@Nullable Problem> refusal = new SimpleObjectProperty<>();

    /** Outlives a failed preview, so that the rule which made it fail can be taken back here. */
    private final ObjectProperty<Previews.@Nullable Previewed> last = new SimpleObjectProperty<>();

    /** A field, because the inputs of a binding do not keep it alive. */
    private final ObservableValue<Problem> problem;

    private List<SchemaField> fields = List.of();

    public SchemaViewModel(Workspace workspace) {
        this.workspace = workspace;
        exports = workspace.exports();
        previews = workspace.previews();
        seen = new SeenColumns(workspace.remembered());
        view = new Loader<>(workspace.background());
        problem = Bindings.when(refusal.isNotNull())
                .then(refusal)
                .otherwise(previews.current().problem());
        exports.open().addListener((observable, before, now) -> {
            if (before == null || now == null || !before.ref().equals(now.ref())) {
                view.show(null);
            }
            refusal.set(null);
            rebuild();
        });
        previews.current().value().addListener((observable, before, now) -> rebuild());
        search.addListener((observable, before, now) -> filter());
        rebuild();
    }

    Previews previews() {
        return previews;
    }

    StringProperty search() {
        return search;
    }

    ReadOnlyStringProperty summary() {
        return summary;
    }

    ReadOnlyObjectProperty<List<TreeItem<SchemaField>>> tree() {
        return tree;
    }

    ObservableValue<Boolean> typesFromSample() {
        return last.map(previewed -> previewed.preview().typesFromSample()).orElse(false);
    }

    BooleanBinding hasColumns() {
        return last.isNotNull();
    }

    /** Why a change was not saved, or else why the saved rules cannot be previewed. */
    ObservableValue<Problem> problem() {
        return problem;
    }

    void toggleExcluded(SchemaField field) {
        edit(text -> text.withExcluded(field.source(), !field.has(SchemaField.Rule.EXCLUDED)));
    }

    void toggleHashed(SchemaField field) {
        edit(text -> field.has(SchemaField.Rule.HASHED)
                ? text.withoutHash(field.source())
                : text.withHashed(field.source(), workspace.workbench().vault().hashKeyReference()));
    }

    /** A table that exists gets or loses the view at once. */
    void toggleView(SchemaField field) {
        ExportRef ref = exports.open().get().ref();
        boolean wanted = !field.has(SchemaField.Rule.VIEWED);
        refusal.set(null);
        view.show(null);
        exports.edit(
                ref,
                text -> text.withView(field.source(), wanted),
                () -> view.load(() -> keepViews(ref), made -> {
                    if (!wanted) {
                        view.show(null);
                    }
                }),
                refusal::set);
    }

    /** The view that was last asked for. */
    Loader<MadeView> view() {
        return view;
    }

    /** Says what the fill rates are of. */
    ObservableValue<String> sampleNote() {
        return last.map(previewed -> text("schema.sample", previewed.preview().sampled()))
                .orElse("");
    }

    /** @param name blank for the name that Tidemark derives */
    void rename(SchemaField field, String name) {
        if (!name.strip().equals(field.name())) {
            edit(text -> text.withName(field.source(), name.strip()));
        }
    }

    void retype(SchemaField field, String type) {
        if (!type.equals(field.type())) {
            edit(text -> text.withType(field.source(), type));
        }
    }

    void reset(SchemaField field) {
        String source = field.source();
        edit(text -> text.withExcluded(source, false)
                .withoutHash(source)
                .withView(source, false)
                .withName(source, null)
                .withType(source, null));
    }

    private MadeView keepViews(ExportRef ref) {
        TableData data = workspace.workbench().operations().tableData();
        List<Relation> before = data.relations(ref);
        List<Warning> warnings = data.keepViews(ref);
        return new MadeView(
                data.relations(ref).stream()
                        .filter(relation -> !before.contains(relation))
                        .map(Relation::name)
                        .findFirst()
                        .orElse(null),
                warnings);
    }

    private void edit(UnaryOperator<ExportText> change) {
        refusal.set(null);
        exports.edit(exports.open().get().ref(), change, refusal::set);
    }

    private void rebuild() {
        OpenExport export = exports.open().get();
        Previews.Previewed previewed =
                Optional.ofNullable(previews.current().value().get()).orElse(last.get());
        boolean fits =
                export != null && previewed != null && previewed.export().ref().equals(export.ref());
        last.set(fits ? previewed : null);
        List<SchemaField> now = fits
                ? Fields.of(
                        previewed.preview().columns(),
                        seen.fresh(export.ref(), previewed.preview().columns()),
                        ExportText.of(previewed.export().text(), export.ref()),
                        export.outline() == null ? null : ExportText.of(export.text(), export.ref()))
                : List.of();
        if (!now.equals(fields)) {
            fields = now;
            long columns = fields.stream()
                    .filter(field -> !field.has(SchemaField.Rule.EXCLUDED))
                    .count();
            summary.set(text(
                    "schema.summary",
                    columns,
                    fields.stream().filter(SchemaField::changesTable).count()));
            filter();
        }
    }

    private void filter() {
        tree.set(Fields.tree(fields.stream()
                .filter(field ->
                        Texts.matches(field.source(), search.get()) || Texts.matches(field.name(), search.get()))
                .toList()));
    }
}
