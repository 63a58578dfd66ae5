package dev.tidemark.desktop.unload;

import static dev.tidemark.desktop.text.Texts.text;

import dev.tidemark.api.Preview;
import dev.tidemark.desktop.data.Grid;
import dev.tidemark.desktop.data.GridView;
import dev.tidemark.desktop.model.Workspace;
import dev.tidemark.desktop.task.Background;
import dev.tidemark.desktop.task.Loader;
import dev.tidemark.desktop.ui.Dialogs;
import dev.tidemark.desktop.ui.EmptyState;
import dev.tidemark.desktop.ui.LoadingPane;
import dev.tidemark.desktop.ui.Views;
import dev.tidemark.workbench.data.UnloadData;
import dev.tidemark.workbench.editing.ExportRef;
import java.util.concurrent.Callable;
import javafx.fxml.FXML;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.stage.Stage;

/** The first rows of an unload. The button that opens this has named their cost. */
final class UnloadRowsController {
    private final Stage dialog;
    private final Callable<UnloadData.Sample> reader;
    private final Background background;
    private final Loader<Grid> found;

    @FXML
    private LoadingPane rowsLoading;

    @FXML
    private GridView rows;

    @FXML
    private Label rowsSummary;

    private UnloadRowsController(Stage dialog, Callable<UnloadData.Sample> reader, Background background) {
        this.dialog = dialog;
        this.reader = reader;
        this.background = background;
        found = new Loader<>(background);
    }

    /** Names the button after the dry run's cost, and has it show the rows of that very text. */
    static void offer(Button button, ExportRef ref, String yaml, Preview dryRun, Workspace workspace, Dialogs dialogs) {
        double dollars = UnloadData.mostDollars(dryRun);
        button.setText(dollars < 0.01 ? text("dryrun.peek.cheap") : text("dryrun.peek", dollars));
        button.setOnAction(event -> dialogs.open(
                text("dryrun.peek.title"),
                "unloadrows",
                dialog -> new UnloadRowsController(
                        dialog,
                        () -> workspace.workbench().operations().unloadData().firstRows(ref, yaml, dryRun),
                        workspace.background())));
    }

    @FXML
    private void initialize() {
        rowsLoading.standIn(rows, found, this::load);
        rows.formatOn(background);
        rows.whenEmpty(new EmptyState("fth-inbox", text("data.noRows"), text("dryrun.peek.none")));
        Views.follow(found.value(), grid -> {
            if (grid != null) {
                rows.show(grid, text("data.detail.rows"), "");
                rowsSummary.setText(text("dryrun.peek.count", grid.rows().size()));
            }
        });
        dialog.setOnHidden(event -> found.cancel());
        load();
    }

    @FXML
    private void close() {
        dialog.close();
    }

    private void load() {
        found.load(() -> {
            UnloadData.Sample sample = reader.call();
            return Grid.ofJson(sample.columns(), sample.rows());
        });
    }
}
