package dev.tidemark.desktop.overview;

import static dev.tidemark.desktop.text.Texts.text;

import dev.tidemark.desktop.model.Condition;
import dev.tidemark.desktop.model.ExportSummary;
import dev.tidemark.desktop.model.Samples;
import dev.tidemark.desktop.model.Workspace;
import dev.tidemark.desktop.ui.ActionBanner;
import dev.tidemark.desktop.ui.Dialogs;
import dev.tidemark.desktop.ui.Tone;
import dev.tidemark.desktop.ui.Views;
import dev.tidemark.workbench.demo.Demo;
import dev.tidemark.workbench.editing.ExportRef;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** Leads through the sample shop, one step at a time: a first run, some business, deletes that are found, and a child view. */
public final class DemoGuide {
    private final Workspace workspace;
    private final Samples samples;
    private final Dialogs dialogs;
    private final Consumer<String> showView;

    /** @param showView opens the Data tab of the selected export on the view of that name */
    public DemoGuide(Workspace workspace, Samples samples, Dialogs dialogs, Consumer<String> showView) {
        this.workspace = workspace;
        this.samples = samples;
        this.dialogs = dialogs;
        this.showView = showView;
    }

    void showIn(ActionBanner banner) {
        Views.followAll(() -> show(banner), workspace.summaries().all(), samples.changed());
        banner.disableProperty().bind(samples.busy().or(workspace.queue().working()));
    }

    private void show(ActionBanner banner) {
        List<ExportRef> refs = workspace.workbench().demo().exports();
        ExportSummary products = workspace.summaries().of(refs.get(refs.size() - 1));
        Instant changed = samples.changed().get();
        Runnable run = () -> workspace.passes().run(refs, true);
        // The guide is for those who have nothing else to look at.
        if (products == null || !workspace.summaries().all().get().keySet().equals(Set.copyOf(refs))) {
            banner.setVisible(false);
        } else if (products.lastCheck() == null) {
            step(banner, 1, run);
        } else if (products.condition() == Condition.DIFFERS) {
            step(banner, 4, run);
        } else if (changed == null) {
            step(banner, 2, () -> samples.change(changes -> {}, dialogs::fail));
        } else if (products.lastCheck().isBefore(changed)) {
            step(banner, 3, () -> workspace.passes().verify(List.of(products.ref())));
        } else {
            step(banner, 5, () -> {
                workspace.exports().select(refs.get(0));
                workspace.exports().afterEdits(() -> showView.accept(Demo.CHILD_VIEW));
            });
        }
    }

    private static void step(ActionBanner banner, int number, Runnable action) {
        banner.show(Tone.INFO, text("demo." + number), text("demo." + number + ".action"), action);
    }
}
