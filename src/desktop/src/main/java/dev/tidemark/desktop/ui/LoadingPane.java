package dev.tidemark.desktop.ui;

import static dev.tidemark.desktop.text.Texts.text;

import dev.tidemark.api.Remedy;
import dev.tidemark.desktop.task.Loader;
import java.util.function.Consumer;
import javafx.beans.NamedArg;
import javafx.beans.binding.Bindings;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.ProgressBar;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;
import org.kordamp.ikonli.javafx.FontIcon;

/** Stands in for a view until its loader has a value: at work, failed or cancelled, each with its way out. */
public final class LoadingPane extends VBox {
    private final Label doing;
    private final Banner failure = new Banner();
    private final Label idle = new Label(text("loading.cancelled"));
    private final ProgressBar bar = new ProgressBar(0);
    private final Button cancel = new Button(text("action.cancel"));
    private final Button retry = new Button(text("action.retry"), new FontIcon(Feather.REFRESH_CW));

    public LoadingPane(@NamedArg("text") String text) {
        getStyleClass().add("loading-pane");
        doing = new Label(text);
        doing.getStyleClass().add("muted");
        idle.getStyleClass().add("muted");
        bar.getStyleClass().add("small");
        bar.setAccessibleText(text);
        getChildren().addAll(doing, bar, idle, failure, cancel, retry);
    }

    public void standIn(Node content, Loader<?> loader, Runnable again) {
        Views.showWhen(loader.value().isNotNull(), content);
        Views.showWhen(loader.value().isNull(), this);
        Views.showWhen(loader.busy(), doing, bar, cancel);
        Views.showWhen(loader.busy().not(), retry);
        Views.showWhen(loader.busy().not().and(loader.problem().isNull()), idle);
        bar.progressProperty()
                .bind(Bindings.when(loader.busy())
                        .then(ProgressBar.INDETERMINATE_PROGRESS)
                        .otherwise(0));
        Views.follow(loader.problem(), failure::show);
        cancel.setOnAction(event -> loader.cancel());
        retry.setOnAction(event -> again.run());
    }

    public void applyRemediesWith(Consumer<Remedy> applier) {
        failure.applyRemediesWith(applier);
    }

    public void openLinksWith(Consumer<String> browser) {
        failure.openLinksWith(browser);
    }
}
