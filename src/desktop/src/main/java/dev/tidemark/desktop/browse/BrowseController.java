package dev.tidemark.desktop.browse;

import static dev.tidemark.desktop.text.Texts.text;

import dev.tidemark.api.Warning;
import dev.tidemark.desktop.data.GridView;
import dev.tidemark.desktop.model.Pick;
import dev.tidemark.desktop.model.Workspace;
import dev.tidemark.desktop.task.Background;
import dev.tidemark.desktop.task.Loader;
import dev.tidemark.desktop.ui.Banner;
import dev.tidemark.desktop.ui.Dialogs;
import dev.tidemark.desktop.ui.EmptyState;
import dev.tidemark.desktop.ui.FormField;
import dev.tidemark.desktop.ui.LoadingPane;
import dev.tidemark.desktop.ui.TableCells;
import dev.tidemark.desktop.ui.Tone;
import dev.tidemark.desktop.ui.Views;
import dev.tidemark.workbench.connections.Connection;
import dev.tidemark.workbench.discovery.Glance;
import dev.tidemark.workbench.form.FormItem;
import dev.tidemark.workbench.form.Forms;
import dev.tidemark.workbench.text.Figures;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javafx.beans.binding.Bindings;
import javafx.beans.binding.BooleanBinding;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.value.ObservableValue;
import javafx.fxml.FXML;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.ComboBox;
import javafx.scene.control.Label;
import javafx.scene.control.ProgressBar;
import javafx.scene.control.TableColumn;
import javafx.scene.control.TableView;
import javafx.scene.control.TextField;
import javafx.scene.layout.VBox;
import org.controlsfx.control.SegmentedButton;
import org.jspecify.annotations.Nullable;

/** The page for a collection or an index that is not exported yet. */
public final class BrowseController {
    private final BrowseViewModel model;
    private final Background background;
    private final Dialogs dialogs;
    private final ObservableValue<@Nullable Pick> shown;
    private final Consumer<Pick> exporter;
    private final BooleanProperty showsFields = new SimpleBooleanProperty();

    @FXML
    private Label browseTitle;

    @FXML
    private Label browseSource;

    @FXML
    private Button exportBrowsed;

    @FXML
    private TextField entry;

    @FXML
    private TextField browseFilter;

    @FXML
    private ComboBox<String> browseCursor;

    @FXML
    private TextField startDate;

    @FXML
    private Button look;

    @FXML
    private Node nothingTyped;

    @FXML
    private LoadingPane browseLoading;

    @FXML
    private Node browsed;

    @FXML
    private SegmentedButton browseSide;

    @FXML
    private Label browseCount;

    @FXML
    private Label browseNote;

    @FXML
    private VBox browseWarnings;

    @FXML
    private GridView documents;

    @FXML
    private TableView<Glance.Field> browseFields;

    @FXML
    private TableColumn<Glance.Field, String> fieldPath;

    @FXML
    private TableColumn<Glance.Field, String> fieldKind;

    @FXML
    private TableColumn<Glance.Field, Glance.Field> fieldFilled;

    @FXML
    private TableColumn<Glance.Field, String> fieldExamples;

    /**
     * @param shown with an empty entry for a source, whose pattern or path is still to be typed
     * @param exporter is given what is on show, with its filter, cursor and start
     */
    public BrowseController(
            Workspace workspace, Dialogs dialogs, ObservableValue<@Nullable Pick> shown, Consumer<Pick> exporter) {
        this.background = workspace.background();
        this.model = new BrowseViewModel(workspace.workbench().discovery(), shown, background);
        this.dialogs = dialogs;
        this.shown = shown;
        this.exporter = exporter;
    }

    @FXML
    private void initialize() {
        Loader<BrowseViewModel.Seen> seen = model.seen();
        entry.textProperty().bindBidirectional(model.entry());
        browseFilter.textProperty().bindBidirectional(model.filter());
        startDate.textProperty().bindBidirectional(model.start());
        browseCursor.setConverter(Views.named(field -> field.isEmpty() ? text("plan.cursor.none") : field));
        Views.followAll(
                () -> {
                    List<String> all = Stream.concat(model.cursors().get().stream(), Stream.of(""))
                            .toList();
                    if (!all.equals(browseCursor.getItems())) {
                        browseCursor.getItems().setAll(all);
                    }
                    browseCursor.setValue(model.cursor().get());
                },
                model.cursors(),
                model.cursor());
        browseCursor.valueProperty().addListener((observable, before, now) -> {
            if (now != null) {
                model.cursor().set(now);
            }
        });
        BooleanBinding ready = model.entry().isNotEmpty().and(seen.busy().not());
        Views.offer(look, ready, model::look);
        Views.offer(exportBrowsed, ready, () -> model.export(exporter));

        browseLoading.standIn(browsed, seen, model::look);
        browseLoading.openLinksWith(dialogs::browse);
        BooleanBinding idle =
                seen.value().isNull().and(seen.busy().not()).and(seen.problem().isNull());
        Views.showWhen(idle, nothingTyped);
        Views.showWhen(seen.value().isNull().and(idle.not()), browseLoading);
        Views.showWhen(Bindings.isNotEmpty(browseWarnings.getChildren()), browseWarnings);
        Views.choose(showsFields, List.of(false, true), browseSide);
        Views.showWhen(showsFields, browseFields);
        Views.showWhen(showsFields.not(), documents);
        documents.formatOn(background);
        documents.whenEmpty(new EmptyState("fth-search", text("data.noMatch"), text("browse.none")));
        layOutFields();
        Views.follow(shown, this::showSource);
        Views.follow(seen.value(), this::show);
    }

    @FXML
    private void look() {
        model.look();
    }

    private void layOutFields() {
        browseFields.setColumnResizePolicy(TableView.CONSTRAINED_RESIZE_POLICY_FLEX_LAST_COLUMN);
        TableCells.words(fieldPath, Glance.Field::path);
        TableCells.words(fieldKind, Glance.Field::kinds);
        TableCells.words(fieldExamples, field -> String.join(", ", field.examples()));
        TableCells.showInFull(fieldPath);
        TableCells.showInFull(fieldExamples);
        TableCells.painted(fieldFilled, cell -> {
            ProgressBar bar = new ProgressBar(0);
            bar.getStyleClass().add("meter");
            bar.setPrefWidth(32);
            Tone.ACTIVE.mark(bar);
            return field -> {
                bar.setProgress(field.filled());
                cell.setGraphic(bar);
                cell.setText(Figures.percent(field.filled()));
            };
        });
    }

    private void showSource(@Nullable Pick pick) {
        if (pick != null) {
            Connection source = pick.source();
            browseTitle.setText(pick.entry().isEmpty() ? source.name() : pick.entry());
            browseSource.setText(text("browse.source", source.type().label(), source.name()));
            Optional<FormItem> name = Forms.ofEntry(source);
            FormField.around(entry).setLabel(name.map(FormItem::label).orElse(text("create.entry")));
            entry.setPromptText(name.map(FormItem::prompt).orElse(""));
            Optional<FormItem> filter = Forms.ofFilter(source);
            FormField.around(browseFilter).offer(filter.isPresent());
            browseFilter.setPromptText(filter.map(FormItem::prompt).orElse(""));
        }
    }

    private void show(BrowseViewModel.@Nullable Seen seen) {
        if (seen != null) {
            Glance glance = seen.glance();
            browseTitle.setText(seen.pick().entry());
            browseCount.setText(text("browse.count", glance.documents()));
            browseNote.setText(text("browse.note", glance.sample().size(), glance.reads()));
            browseWarnings.getChildren().clear();
            for (Warning warning : glance.warnings()) {
                Banner banner = new Banner();
                banner.show(Tone.WARNING, warning.message(), "");
                browseWarnings.getChildren().add(banner);
            }
            documents.show(seen.documents(), text("browse.document"), "");
            browseFields.getItems().setAll(glance.fields());
        }
    }
}
