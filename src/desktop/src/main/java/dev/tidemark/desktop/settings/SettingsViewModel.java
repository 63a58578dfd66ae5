package dev.tidemark.desktop.settings;

import static dev.tidemark.desktop.text.Texts.text;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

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
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.editing.ExportText;
import dev.tidemark.workbench.editing.Exports;
import dev.tidemark.workbench.form.FormItem;
import dev.tidemark.workbench.form.Forms;
import dev.tidemark.workbench.secrets.TypedSecrets;
import dev.tidemark.workbench.secrets.Vault;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.ReadOnlyBooleanProperty;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.beans.value.ObservableValue;
import org.jspecify.annotations.Nullable;

/** One draft of the file, which the form and the text both edit. The form changes only the lines that it has to. */
public final class SettingsViewModel {
    private static final Duration BEFORE_VALIDATING = Duration.ofMillis(250);

    private final ExportList exports;
    private final Exports files;
    private final TypedSecrets secrets;
    private final TabDrafts<String> drafts;
    private final Background background;
    private final Loader<ExportOutline> validation;
    private final StringProperty draft = new SimpleStringProperty("");
    private final BooleanProperty changed = new SimpleBooleanProperty();
    private final BooleanProperty formUsable = new SimpleBooleanProperty();
    private final ObjectProperty<List<FormItem>> items = new SimpleObjectProperty<>(List.of());
    private final ObjectProperty<Set<String>> beyondForm = new SimpleObjectProperty<>(Set.of());
    private final Map<String, StringProperty> values = new HashMap<>();

    /** Those of the last draft that had no mistake, so that the form stays while one is fixed. */
    private List<FormItem> declared = List.of();

    /** Each keystroke is applied to the text from before the first, so a key that is emptied and retyped keeps its place. */
    private record Typing(String key, String before) {}

    private @Nullable Typing typing;
    private boolean copying;

    public SettingsViewModel(ExportList exports, Exports files, Vault vault, Drafts drafts, Background background) {
        secrets = new TypedSecrets(vault);
        this.exports = exports;
        this.files = files;
        this.drafts = drafts.forTab(text("tab.settings"));
        this.background = background;
        validation = new Loader<>(background);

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

    /** The fields on show. One that no longer applies stays while it has a value, so that it can be emptied. */
    ReadOnlyObjectProperty<List<FormItem>> items() {
        return items;
    }

    StringProperty value(String key) {
        return values.computeIfAbsent(key, absent -> {
            StringProperty value = new SimpleStringProperty("");
            value.addListener(
                    (observable, before, now) -> unlessCopying(() -> typed(key, requireNonNullElse(now, ""))));
            return value;
        });
    }

    /** The settings that the file spells in more than their field can hold. */
    ReadOnlyObjectProperty<Set<String>> beyondForm() {
        return beyondForm;
    }

    /** Whether the saved file has a mistake, which may be one that only its text shows. */
    ObservableValue<Boolean> broken() {
        return exports.open().map(export -> export.outline() == null).orElse(false);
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

    ObservableValue<String> fileName() {
        return exports.open().map(export -> String.valueOf(export.ref().file().getFileName()));
    }

    void revert() {
        drafts.discard(exports.open().get().ref());
        showFile();
    }

    /** @param overwrite is handed the way to save all the same, if the file has changed since the editing began */
    void save(Consumer<Runnable> overwrite) {
        OpenExport export = exports.open().get();
        Draft<String> edited = draftOf(export);
        background.inOrder(
                () -> files.read(export.ref()),
                current -> {
                    if (current.equals(edited.base())) {
                        write(export.ref(), edited.typed());
                    } else {
                        overwrite.accept(() -> write(export.ref(), edited.typed()));
                    }
                },
                validation::fail);
    }

    private void write(ExportRef ref, String text) {
        background.inOrder(
                () -> {
                    ExportOutline saved = files.save(ref, text);
                    secrets.keepThoseIn(text);
                    return saved;
                },
                outline -> {
                    // What was typed while the file was being written stays a draft.
                    drafts.put(ref, new Draft<>(text, drafts.of(ref, text).typed()));
                    exports.reload();
                },
                validation::fail);
    }

    private void showFile() {
        OpenExport export = exports.open().get();
        if (export != null) {
            unlessCopying(() -> {
                ExportOutline outline = export.outline();
                declared = outline == null ? Forms.ofUnreadable(export.isUnload()) : outline.form();
                draft.set(draftOf(export).typed());
                fillForm();
                edited();
            });
        }
    }

    private void typed(String key, String value) {
        if (typing == null || !typing.key().equals(key)) {
            typing = new Typing(key, draft.get());
        }
        FormItem item = declared.stream()
                .filter(each -> each.key().equals(key))
                .findFirst()
                .orElseThrow();
        try {
            String written =
                    item.isSecret() ? secrets.standIn(exports.open().get().name(), item.path(), value) : value;
            draft.set(
                    spelledOut(parse(typing.before()), item).with(item, written).text());
            edited();
        } catch (TidemarkException e) {
            validation.fail(Problem.of(e));
        }
    }

    /** A section that is written as one value becomes a map before it gets a second key, or that value would be lost. */
    private ExportText spelledOut(ExportText text, FormItem item) {
        List<String> section = item.path().subList(0, item.path().size() - 1);
        return section.size() < 2
                ? text
                : declared.stream()
                        .filter(other -> other.isShorthand()
                                && !other.equals(item)
                                && other.path()
                                        .subList(0, other.path().size() - 1)
                                        .equals(section))
                        .flatMap(other -> text.get(section).map(value -> text.with(other.path(), value)).stream())
                        .findFirst()
                        .orElse(text);
    }

    private void fillForm() {
        typing = null;
        fill(declared);
    }

    /** Leaves the fields that were there as they are, since the user may be typing in one. */
    private void declare(List<FormItem> now) {
        Set<String> before = declared.stream().map(FormItem::key).collect(toSet());
        declared = now;
        unlessCopying(() ->
                fill(now.stream().filter(item -> !before.contains(item.key())).toList()));
    }

    private void fill(List<FormItem> fields) {
        try {
            ExportText text = parse(draft.get());
            fields.forEach(item -> value(item.key()).set(text.valueOf(item)));
            formUsable.set(true);
            beyondForm.set(
                    declared.stream().filter(text::isBeyond).map(FormItem::key).collect(toSet()));
        } catch (TidemarkException e) {
            formUsable.set(false);
        }
        items.set(declared.stream()
                .filter(item -> item.applies() || !value(item.key()).get().isEmpty())
                .toList());
    }

    private void edited() {
        OpenExport export = exports.open().get();
        String text = draft.get();
        drafts.put(export.ref(), new Draft<>(draftOf(export).base(), text));
        changed.set(!text.equals(export.text()));
        validation.loadAfter(
                BEFORE_VALIDATING, () -> files.validate(export.ref(), text), outline -> declare(outline.form()));
    }

    private Draft<String> draftOf(OpenExport export) {
        return drafts.of(export.ref(), export.text());
    }

    private String withoutFolder(String message) {
        OpenExport export = exports.open().get();
        return export == null
                ? message
                : message.replace(export.ref().file().toString(), fileName().getValue());
    }

    private ExportText parse(String text) {
        return ExportText.of(text, exports.open().get().ref());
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
