package dev.tidemark.desktop.keep;

import static dev.tidemark.desktop.text.Texts.text;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tidemark.api.RunSummary;
import dev.tidemark.desktop.schedule.FreshnessPicker;
import dev.tidemark.desktop.text.Formats;
import dev.tidemark.desktop.ui.Banner;
import dev.tidemark.desktop.ui.LoadingPane;
import dev.tidemark.desktop.ui.TableCells;
import dev.tidemark.desktop.ui.Tile;
import dev.tidemark.desktop.ui.Tone;
import dev.tidemark.desktop.ui.Views;
import dev.tidemark.workbench.members.Lineup;
import dev.tidemark.workbench.members.Member;
import dev.tidemark.workbench.members.SetEstimate;
import dev.tidemark.workbench.text.Figures;
import java.time.Duration;
import java.util.List;
import javafx.fxml.FXML;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.control.TableColumn;
import javafx.scene.control.TableView;
import org.jspecify.annotations.Nullable;

/** The last step: the tables, how fresh they are to be, and what that costs. */
final class ReviewController {
    private final KeepViewModel model;

    @FXML
    private LoadingPane estimateLoading;

    @FXML
    private Node review;

    @FXML
    private Tile tableCount;

    @FXML
    private Tile firstLoad;

    @FXML
    private Tile eachMonth;

    @FXML
    private TableView<SetEstimate.Table> tables;

    @FXML
    private TableColumn<SetEstimate.Table, String> path;

    @FXML
    private TableColumn<SetEstimate.Table, String> table;

    @FXML
    private TableColumn<SetEstimate.Table, String> cursor;

    @FXML
    private TableColumn<SetEstimate.Table, String> documents;

    @FXML
    private TableColumn<SetEstimate.Table, String> month;

    @FXML
    private Label assumptions;

    @FXML
    private Banner unpriced;

    @FXML
    private FreshnessPicker keepFreshness;

    ReviewController(KeepViewModel model) {
        this.model = model;
    }

    @FXML
    private void initialize() {
        estimateLoading.standIn(review, model.estimate(), () -> model.estimate(Duration.ZERO));
        // The figures of the last choice stay on show until the new ones are there.
        review.disableProperty().bind(model.estimate().busy());
        tables.setColumnResizePolicy(TableView.CONSTRAINED_RESIZE_POLICY_FLEX_LAST_COLUMN);
        TableCells.words(path, each -> each.member().path());
        TableCells.words(table, SetEstimate.Table::table);
        TableCells.words(cursor, ReviewController::remark);
        TableCells.showInFull(cursor);
        TableCells.words(
                documents,
                each -> Formats.count(
                        each.member().isInPass()
                                ? Long.valueOf(each.documents())
                                : each.member().documents()));
        TableCells.words(month, each -> Formats.amount(each.monthlyDollars()));
        keepFreshness.show(model.freshness(), false);
        Views.follow(model.estimate().value(), this::show);
    }

    private void show(@Nullable SetEstimate estimate) {
        if (estimate == null) {
            return;
        }
        tables.getItems().setAll(estimate.tables());
        long total = estimate.tables().stream()
                .mapToLong(SetEstimate.Table::documents)
                .sum();
        long held = estimate.tables().stream()
                .filter(each -> each.member().status() == Member.Status.HELD)
                .count();
        tableCount.show(new Tile.Content(
                Figures.number(estimate.tables().size()),
                held == 0 ? text("keep.tables.remark", total) : text("keep.tables.held", total, held),
                text("keep.tables.hint")));
        firstLoad.show(new Tile.Content(
                Formats.amount(estimate.firstDollars()), text("keep.first.remark"), text("keep.cost.hint")));
        eachMonth.show(new Tile.Content(
                Formats.amount(estimate.monthlyDollars()),
                model.freshness().schedule() == null ? text("keep.month.none") : text("keep.month.remark"),
                text("keep.cost.hint")));
        Lineup.Search search = estimate.lineup().search();
        assumptions.setText((estimate.assumption() + " " + (search == null ? "" : search.summary())).strip());
        List<SetEstimate.Table> troubled = estimate.tables().stream()
                .filter(each -> each.problem() != null)
                .toList();
        unpriced.setVisible(false);
        if (!troubled.isEmpty()) {
            RunSummary.Failure first = requireNonNull(troubled.get(0).problem());
            unpriced.show(
                    Tone.WARNING,
                    text(
                            "keep.unpriced",
                            troubled.size(),
                            troubled.get(0).member().path(),
                            first.problem()),
                    first.remedy());
        }
    }

    private static String remark(SetEstimate.Table table) {
        Member member = table.member();
        if (table.problem() != null) {
            return table.problem().problem();
        } else if (member.reason() != null) {
            return member.status() == Member.Status.HELD
                    ? text("keep.held")
                    : member.reason().message();
        }
        return requireNonNullElse(member.cursor(), text("members.noCursor"));
    }
}
