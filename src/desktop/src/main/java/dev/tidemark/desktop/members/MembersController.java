package dev.tidemark.desktop.members;

import static dev.tidemark.desktop.text.Texts.text;
import static java.util.Objects.requireNonNullElse;

import dev.tidemark.desktop.members.MembersViewModel.Row;
import dev.tidemark.desktop.model.Condition;
import dev.tidemark.desktop.model.ExportSummary;
import dev.tidemark.desktop.runs.Outcome;
import dev.tidemark.desktop.ui.Banner;
import dev.tidemark.desktop.ui.ConditionLook;
import dev.tidemark.desktop.ui.TableCells;
import dev.tidemark.desktop.ui.Tone;
import dev.tidemark.desktop.ui.Views;
import dev.tidemark.workbench.editing.ExportOutline;
import dev.tidemark.workbench.members.Lineup;
import dev.tidemark.workbench.text.Figures;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.value.ObservableValue;
import javafx.fxml.FXML;
import javafx.scene.control.Button;
import javafx.scene.control.CheckBox;
import javafx.scene.control.Label;
import javafx.scene.control.TableColumn;
import javafx.scene.control.TableView;
import javafx.scene.input.KeyCode;

/** The Tables tab of a file of many. */
public final class MembersController {
    private final MembersViewModel model;

    @FXML
    private Button lookForMembers;

    @FXML
    private CheckBox holdNew;

    @FXML
    private Button admitMember;

    @FXML
    private Button leaveOut;

    @FXML
    private Button bringBack;

    @FXML
    private Banner membersProblem;

    @FXML
    private TableView<Row> members;

    @FXML
    private TableColumn<Row, String> path;

    @FXML
    private TableColumn<Row, String> table;

    @FXML
    private TableColumn<Row, Row> state;

    @FXML
    private TableColumn<Row, String> documents;

    @FXML
    private TableColumn<Row, String> cursor;

    @FXML
    private Banner memberReason;

    @FXML
    private Label searchSummary;

    public MembersController(MembersViewModel model) {
        this.model = model;
    }

    @FXML
    private void initialize() {
        members.setColumnResizePolicy(TableView.CONSTRAINED_RESIZE_POLICY_FLEX_LAST_COLUMN);
        TableCells.words(path, Row::path);
        TableCells.words(
                table,
                row -> summary(row)
                        .map(each -> each.export().outline())
                        .map(ExportOutline::table)
                        .orElse(""));
        TableCells.words(
                documents,
                row -> summary(row)
                        .map(ExportSummary::documents)
                        .map(Figures::number)
                        .orElse(""));
        TableCells.words(
                cursor,
                row -> summary(row)
                        .filter(each -> each.lastCheck() != null)
                        .map(each -> each.export().member())
                        .map(member -> requireNonNullElse(member.cursor(), text("members.noCursor")))
                        .orElse(""));
        TableCells.painted(state, cell -> row -> {
            cell.setGraphic(
                    summary(row).map(ConditionLook::tone).orElse(Tone.NEUTRAL).newIcon());
            cell.setText(summary(row).map(ConditionLook::word).orElse(text("members.leftOut")));
        });
        ReadOnlyObjectProperty<Row> chosen = members.getSelectionModel().selectedItemProperty();
        Views.follow(model.rows(), rows -> {
            Row before = chosen.get();
            members.getItems().setAll(rows);
            rows.stream()
                    .filter(row -> before != null && row.path().equals(before.path()))
                    .findFirst()
                    .ifPresentOrElse(members.getSelectionModel()::select, members.getSelectionModel()::selectFirst);
        });
        members.setOnMouseClicked(event -> {
            if (event.getClickCount() == 2 && chosen.get() != null) {
                model.open(chosen.get());
            }
        });
        members.setOnKeyPressed(event -> {
            if (event.getCode() == KeyCode.ENTER && chosen.get() != null) {
                model.open(chosen.get());
            }
        });

        offer(
                admitMember,
                chosen,
                row -> summary(row)
                        .filter(each -> each.condition() == Condition.HELD)
                        .isPresent(),
                model::admit);
        offer(leaveOut, chosen, row -> row.summary() != null, model::leaveOut);
        offer(bringBack, chosen, row -> row.summary() == null, model::bringBack);
        Views.follow(
                chosen.map(Row::summary)
                        .map(each -> new Outcome(ConditionLook.tone(each.condition()), each.reason(), ""))
                        .orElse(Outcome.NONE),
                reason -> reason.showIn(memberReason));
        Views.offer(lookForMembers, model.lineup().busy().not(), model::look);
        Views.follow(model.lineup().problem(), membersProblem::show);
        Views.showText(
                searchSummary,
                model.lineup()
                        .value()
                        .map(Lineup::search)
                        .map(Lineup.Search::summary)
                        .orElse(""));
        Views.follow(model.holdsNew(), holdNew::setSelected);
        holdNew.setOnAction(event -> model.holdNew(holdNew.isSelected()));
    }

    private static void offer(
            Button button, ObservableValue<Row> chosen, Predicate<Row> possible, Consumer<Row> action) {
        Views.showWhen(chosen.map(possible::test).orElse(false), button);
        button.setOnAction(event -> action.accept(chosen.getValue()));
    }

    private static Optional<ExportSummary> summary(Row row) {
        return Optional.ofNullable(row.summary());
    }
}
