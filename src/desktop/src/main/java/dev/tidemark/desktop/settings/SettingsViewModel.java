package dev.tidemark.desktop.settings;

import static dev.tidemark.desktop.text.Texts.text;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tidemark.api.TidemarkException;
import dev.tidemark.desktop.draft.Draft;
import dev.tidemark.desktop.draft.Drafts;
import dev.tidemark.desktop.draft.TabDrafts;
import dev.tidemark.desktop.model.ExportList;
import dev.tidemark.desktop.model.OpenExport;
import dev.tidemark.desktop.task.Background;
import dev.tidemark.desktop.task.Loader;
import dev.tidemark.desktop.task.Problem;
import dev.tidemark.workbench.editing.ExportOutline;
import dev.tidemark.workbench.editing.ExportText;
import dev.tidemark.workbench.editing.Exports;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;
import java.util.function.Consumer;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ReadOnlyBooleanProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.beans.value.ObservableValue;
import org.jspecify.annotations.Nullable;

/** One draft of the file, which the form and the text both edit. The form changes only the lines that it has to. */
public final class SettingsViewModel {
    private static final Duration BEFORE_VALIDATING = Duration.ofMillis(250);

    private final ExportList exports;
    private final Exports files;
    private final TabDrafts<String> drafts;
    private final Background background;
    private final Loader<ExportOutline> validation;
    private final StringProperty draft = new SimpleStringProperty("");
    private final BooleanProperty changed = new SimpleBooleanProperty();
    private final BooleanProperty formUsable = new SimpleBooleanProperty();
    private final BooleanProperty readsTable = new SimpleBooleanProperty();
    private final Map<FormSetting, StringProperty> form = new EnumMap<>(FormSetting.class);

    /** Each keystroke is applied to the text from before the first, so a key that is emptied and retyped keeps its place. */
    private record Typing(FormSetting setting, String before) {}

    private @Nullable Typing typing;
    private boolean copying;

    public SettingsViewModel(ExportList exports, Exports files, Drafts drafts, Background background) {
        this.exports = exports;
        this.files = files;
        this.drafts = drafts.forTab(text("tab.settings"));
        this.background = background;
        validation = new Loader<>(background);
        for (FormSetting setting : FormSetting.values()) {
            StringProperty value = new SimpleStringProperty("");
            value.addListener(
                    (observable, before, now) -> unlessCopying(() -> typed(setting, requireNonNullElse(now, ""))));
            form.put(setting, value);
        }
        draft.addListener((observable, before, now) -> unlessCopying(() -> {
            fillForm();
            edited();
        }));
        exports.open().addListener((observable, before, now) -> showFile());
        showFile();
    }

    StringProperty draft() {
        return draft;
    }

    StringProperty value(FormSetting setting) {
        return requireNonNull(form.get(setting));
    }

    ReadOnlyBooleanProperty changed() {
        return changed;
    }

    /** False while the text is not even YAML. */
    ReadOnlyBooleanProperty formUsable() {
        return formUsable;
    }

    /** The file is on screen, so the problem need not say where it lies. */
    ObservableValue<Problem> problem() {
        return validation
                .problem()
                .map(problem -> new Problem(withoutFolder(problem.cause()), problem.remedy(), problem.isTransient()));
    }

    ObservableValue<Boolean> isUnload() {
        return exports.open().map(OpenExport::isUnload).orElse(false);
    }

    /** Also true while a mistake in the file hides its source's type. */
    ObservableValue<Boolean> isFirestore() {
        return exports.open()
                .map(OpenExport::outline)
                .map(outline -> outline.sourceType().equals("firestore"))
                .orElse(true);
    }

    /** Whether an unload names a table, and not a query. Emptying that name in the form does not change it. */
    ReadOnlyBooleanProperty readsTable() {
        return readsTable;
    }

    ObservableValue<String> fileName() {
        return exports.open().map(export -> String.valueOf(export.path().getFileName()));
    }

    void revert() {
        drafts.discard(exports.open().get().path());
        showFile();
    }

    /** @param overwrite is handed the way to save all the same, if the file has changed since the editing began */
    void save(Consumer<Runnable> overwrite) {
        OpenExport export = exports.open().get();
        Draft<String> edited = draftOf(export);
        background.inOrder(
                () -> files.read(export.path()),
                current -> {
                    if (current.equals(edited.base())) {
                        write(export.path(), edited.typed());
                    } else {
                        overwrite.accept(() -> write(export.path(), edited.typed()));
                    }
                },
                validation::fail);
    }

    private void write(Path file, String text) {
        background.inOrder(
                () -> files.save(file, text),
                outline -> {
                    // What was typed while the file was being written stays a draft.
                    drafts.put(file, new Draft<>(text, drafts.of(file, text).typed()));
                    exports.reload();
                },
                validation::fail);
    }

    private void showFile() {
        OpenExport export = exports.open().get();
        if (export != null) {
            unlessCopying(() -> {
                draft.set(draftOf(export).typed());
                fillForm();
                edited();
            });
        }
    }

    private void typed(FormSetting setting, String value) {
        if (typing == null || typing.setting() != setting) {
            typing = new Typing(setting, draft.get());
        }
        try {
            draft.set(setting.write(parse(typing.before()), value).text());
            edited();
        } catch (TidemarkException e) {
            validation.fail(Problem.of(e));
        }
    }

    private void fillForm() {
        typing = null;
        try {
            ExportText text = parse(draft.get());
            form.forEach((setting, value) -> value.set(setting.read(text)));
            readsTable.set(!FormSetting.SOURCE_TABLE.read(text).isEmpty());
            formUsable.set(true);
        } catch (TidemarkException e) {
            formUsable.set(false);
        }
    }

    private void edited() {
        OpenExport export = exports.open().get();
        String text = draft.get();
        drafts.put(export.path(), new Draft<>(draftOf(export).base(), text));
        changed.set(!text.equals(export.text()));
        validation.loadAfter(BEFORE_VALIDATING, () -> files.validate(export.path(), text), outline -> {});
    }

    private Draft<String> draftOf(OpenExport export) {
        return drafts.of(export.path(), export.text());
    }

    private String withoutFolder(String message) {
        OpenExport export = exports.open().get();
        return export == null
                ? message
                : message.replace(export.path().toString(), fileName().getValue());
    }

    private ExportText parse(String text) {
        return ExportText.of(text, exports.open().get().path());
    }

    /** The form and the text each change the other, which must not answer back. */
    private void unlessCopying(Runnable change) {
        if (!copying) {
            copying = true;
            try {
                change.run();
            } finally {
                copying = false;
            }
        }
    }
}
