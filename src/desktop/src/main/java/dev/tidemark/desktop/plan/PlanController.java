package dev.tidemark.desktop.plan;

import static dev.tidemark.desktop.text.Texts.text;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tidemark.api.Preview;
import dev.tidemark.api.Remedy;
import dev.tidemark.api.Watermark;
import dev.tidemark.desktop.model.Previews;
import dev.tidemark.desktop.task.Loader;
import dev.tidemark.desktop.task.SettingRemedies;
import dev.tidemark.desktop.ui.Banner;
import dev.tidemark.desktop.ui.Dialogs;
import dev.tidemark.desktop.ui.LoadingPane;
import dev.tidemark.desktop.ui.Tile;
import dev.tidemark.desktop.ui.TimeLabel;
import dev.tidemark.desktop.ui.Tone;
import dev.tidemark.desktop.ui.Views;
import dev.tidemark.workbench.text.Figures;
import dev.tidemark.workbench.text.Verdicts;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;
import javafx.beans.binding.Bindings;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.value.ObservableValue;
import javafx.fxml.FXML;
import javafx.scene.Node;
import javafx.scene.control.Hyperlink;
import javafx.scene.control.Label;
import javafx.scene.control.Slider;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;
import org.controlsfx.control.SegmentedButton;
import org.jspecify.annotations.Nullable;

/** The Plan tab. */
public final class PlanController {
    private final PlanViewModel model;
    private final Warnings standing;
    private final ObservableValue<Instant> now;
    private final Dialogs dialogs;
    private final Consumer<Remedy> remedies;
    private final BooleanProperty zoomed = new SimpleBooleanProperty();
    private final TimeLabel made;

    @FXML
    private LoadingPane planLoading;

    @FXML
    private Node plan;

    @FXML
    private Node figureRow;

    @FXML
    private Tile watermark;

    @FXML
    private Tile nextWatermark;

    @FXML
    private Tile documents;

    @FXML
    private Tile batches;

    @FXML
    private Tile cost;

    @FXML
    private Label checking;

    @FXML
    private Hyperlink cursorName;

    @FXML
    private Label chartTitle;

    @FXML
    private Node chartBox;

    @FXML
    private Node noChart;

    @FXML
    private TimelineChart chart;

    @FXML
    private SegmentedButton zoom;

    @FXML
    private Slider batchSize;

    @FXML
    private Label batchSizeValue;

    @FXML
    private Node lookbackBox;

    @FXML
    private Slider lookback;

    @FXML
    private Label lookbackValue;

    @FXML
    private Node locked;

    @FXML
    private HBox freshness;

    @FXML
    private Label billed;

    @FXML
    private Node updating;

    @FXML
    private Banner planProblem;

    @FXML
    private Banner reloadWaits;

    @FXML
    private VBox warnings;

    public PlanController(
            PlanViewModel model,
            Warnings standing,
            ObservableValue<Instant> now,
            Dialogs dialogs,
            Consumer<Remedy> remedies) {
        this.standing = standing;
        this.remedies = remedies;
        this.model = model;
        this.now = now;
        this.dialogs = dialogs;
        made = new TimeLabel(now);
    }

    @FXML
    private void initialize() {
        Loader<Previews.Previewed> preview = model.previews().current();
        planLoading.standIn(plan, preview, this::refresh);
        planLoading.openLinksWith(dialogs::browse);
        planLoading.applyRemediesWith(remedies);
        Views.showWhen(checking.textProperty().isNotEmpty(), checking);
        Views.showWhen(preview.busy(), updating);
        // An estimate follows the sliders, but other figures are out of date until the new preview is there.
        Views.followAll(
                () -> figureRow.setDisable(preview.busy().get()
                        && !model.outlook()
                                .map(Outlook::estimated)
                                .orElse(false)
                                .getValue()),
                preview.busy(),
                model.outlook());
        Views.showWhen(preview.busy().not(), freshness);
        Views.showWhen(Bindings.isNotEmpty(warnings.getChildren()), warnings);
        Views.choose(zoomed, List.of(false, true), zoom);
        freshness.getChildren().add(1, made);
        Steps<Long> sizes = new Steps<>(batchSize, PlanViewModel.BATCH_SIZES, model::chooseBatchBytes);
        Steps<Duration> lookbacks = new Steps<>(lookback, PlanViewModel.LOOKBACKS, model::chooseLookback);
        batchSize.disableProperty().bind(model.resumes());
        lookback.disableProperty().bind(model.resumes());
        Views.showWhen(model.resumes(), locked);
        Views.follow(model.settings(), settings -> {
            if (settings != null) {
                sizes.show(settings.batchBytes());
                batchSizeValue.setText(Figures.bytes(settings.batchBytes()));
                Duration span = requireNonNullElse(settings.lookback(), Duration.ZERO);
                lookbacks.show(span);
                lookbackValue.setText(PlanFigures.span(span));
            }
        });
        reloadWaits.show(Tone.PAUSED, text("plan.reload"), text("plan.reload.advice"));
        reloadWaits.visibleProperty().bind(model.showsReload());
        Views.follow(model.problem(), planProblem::show);
        Views.follow(standing.current(), found -> warnings.getChildren().setAll(Banner.warnings(found, remedies)));
        Views.follow(preview.value(), this::showPreview);
        Views.follow(model.outlook(), outlook -> showOutlook());
        zoomed.addListener((observable, before, after) -> showOutlook());
        now.addListener((observable, before, after) -> showFigures());
    }

    @FXML
    private void refresh() {
        model.previews().refresh();
    }

    @FXML
    private void chooseCursor() {
        remedies.accept(SettingRemedies.edit("cursor.field"));
    }

    @FXML
    private void cancel() {
        model.previews().current().cancel();
    }

    private void showPreview(Previews.@Nullable Previewed previewed) {
        if (previewed != null) {
            Preview preview = previewed.preview();
            made.show(previewed.made());
            billed.setText(preview.previewReads() == 0 ? "" : text("plan.billed", preview.previewReads()));
            String cursor = requireNonNull(previewed.export().outline()).cursor();
            cursorName.setText(cursor == null ? text("plan.cursor.none") : cursor);
            chartTitle.setText(cursor == null ? "" : text("plan.chart", cursor));
            checking.setText(
                    preview.checking() == null ? "" : text("plan.checking", Verdicts.cost(preview.checking())));
        }
    }

    private void showOutlook() {
        Outlook outlook = model.outlook().get();
        if (outlook == null) {
            return;
        }
        showFigures();
        boolean drawable = !outlook.timeline().isEmpty();
        chartBox.setVisible(drawable);
        noChart.setVisible(!drawable);
        zoom.setVisible(!outlook.preview().fullScan());
        Watermark next = outlook.preview().nextWatermark();
        lookbackBox.setVisible(
                next != null && next.isTime() && model.settings().get().lookback() != null);
        if (drawable) {
            chart.show(outlook, zoomed.get() && !outlook.preview().fullScan());
        }
    }

    private void showFigures() {
        if (model.outlook().get() != null) {
            PlanFigures figures =
                    PlanFigures.of(model.outlook().get(), model.showsReload().getValue(), now.getValue());
            watermark.show(figures.watermark());
            nextWatermark.show(figures.next());
            documents.show(figures.documents());
            batches.show(figures.batches());
            cost.show(figures.cost());
        }
    }
}
