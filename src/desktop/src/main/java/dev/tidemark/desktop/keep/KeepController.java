package dev.tidemark.desktop.keep;

import static dev.tidemark.desktop.text.Texts.text;

import dev.tidemark.desktop.keep.KeepViewModel.Step;
import dev.tidemark.desktop.model.ConnectionList;
import dev.tidemark.desktop.text.Texts;
import dev.tidemark.desktop.ui.Banner;
import dev.tidemark.desktop.ui.Tone;
import dev.tidemark.desktop.ui.Views;
import dev.tidemark.workbench.connections.Connection;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import javafx.beans.property.ObjectProperty;
import javafx.fxml.FXML;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.ComboBox;
import javafx.scene.control.Label;
import javafx.scene.control.TextField;
import javafx.scene.layout.HBox;
import javafx.scene.layout.StackPane;
import javafx.stage.Stage;
import org.jspecify.annotations.Nullable;

/** The frame of the flow, and its first step. */
public final class KeepController {
    private final Stage dialog;
    private final KeepViewModel model;
    private final Runnable addSource;
    private final Runnable addDestination;

    @FXML
    private Label keepTitle;

    @FXML
    private HBox steps;

    @FXML
    private StackPane stepPages;

    @FXML
    private Node connectPage;

    @FXML
    private ComboBox<Connection> keepSource;

    @FXML
    private ComboBox<Connection> keepDestination;

    @FXML
    private Button addKeptSource;

    @FXML
    private Button addKeptDestination;

    @FXML
    private TextField keepName;

    @FXML
    private Banner keepProblem;

    @FXML
    private Button keepBack;

    @FXML
    private Button keepNext;

    public KeepController(Stage dialog, KeepViewModel model, Runnable addSource, Runnable addDestination) {
        this.dialog = dialog;
        this.model = model;
        this.addSource = addSource;
        this.addDestination = addDestination;
    }

    @FXML
    private void initialize() {
        keepTitle
                .textProperty()
                .bind(model.destination()
                        .map(to -> text("keep.heading", to.type().label()))
                        .orElse(dialog.getTitle()));
        Map<Step, Node> pages = new EnumMap<>(Map.of(
                Step.CONNECT, connectPage,
                Step.CHOOSE, Views.load("keep-choose", new ChooseController(model)),
                Step.REVIEW, Views.load("keep-review", new ReviewController(model))));
        stepPages.getChildren().setAll(pages.values());
        pages.forEach((step, page) -> {
            Views.showWhen(model.step().isEqualTo(step), page);
            Label label = new Label(Texts.of("step", step));
            label.getStyleClass().add("tag");
            Views.follow(
                    model.step(),
                    now -> (now == step ? Tone.INFO : now.compareTo(step) > 0 ? Tone.GOOD : Tone.NEUTRAL).mark(label));
            steps.getChildren().add(label);
        });

        offer(keepSource, model.source(), true);
        offer(keepDestination, model.destination(), false);
        addKeptSource.setOnAction(event -> addSource.run());
        addKeptDestination.setOnAction(event -> addDestination.run());
        keepName.textProperty().bindBidirectional(model.name());

        Views.follow(model.refusal(), keepProblem::show);
        keepBack.visibleProperty().bind(model.step().isNotEqualTo(Step.CONNECT));
        keepBack.setOnAction(event -> model.back());
        keepNext.textProperty()
                .bind(model.step().map(step -> step == Step.REVIEW ? text("keep.start") : text("keep.next")));
        Views.offer(keepNext, model.canGoOn(), () -> model.goOn(dialog::close));
        dialog.setOnHidden(event -> model.leave());
    }

    @FXML
    private void cancel() {
        dialog.close();
    }

    private void offer(ComboBox<Connection> box, ObjectProperty<@Nullable Connection> chosen, boolean sources) {
        box.setConverter(Views.named(connection -> text(
                "create.destination.item", connection.name(), connection.type().label())));
        box.valueProperty().bindBidirectional(chosen);
        Views.follow(model.connections().when(dialog.showingProperty()), all -> {
            List<Connection> found = all.stream()
                    .filter(connection -> connection.type().isSource() == sources)
                    .toList();
            if (!found.equals(box.getItems())) {
                Connection wanted = box.getItems().isEmpty() && chosen.get() != null
                        ? chosen.get()
                        : ConnectionList.choose(found, box.getItems(), chosen.get());
                box.getItems().setAll(found);
                chosen.set(wanted);
            }
        });
    }
}
