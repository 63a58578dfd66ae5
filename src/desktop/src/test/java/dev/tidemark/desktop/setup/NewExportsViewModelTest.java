package dev.tidemark.desktop.setup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.tidemark.desktop.DeskTest;
import dev.tidemark.desktop.model.Pick;
import dev.tidemark.desktop.model.TrackedRun;
import dev.tidemark.desktop.model.Workspace;
import dev.tidemark.testkit.firestore.FirestoreServer;
import dev.tidemark.testkit.firestore.LocalFirestore;
import dev.tidemark.testkit.firestore.Project;
import dev.tidemark.workbench.connections.Connection;
import dev.tidemark.workbench.editing.ExportFile;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.editing.NewExports;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

class NewExportsViewModelTest extends DeskTest {
    private final String projectId = LocalFirestore.newProject();
    private final Project project = FirestoreServer.shared().project(projectId);

    @Test
    void aChosenCursorAndModeReachTheFile() {
        NewExportsViewModel model = open();
        loop.until(() -> model.ready().get());
        assertThat(model.candidates())
                .extracting(candidate -> candidate.cursor().get())
                .containsExactly("updatedAt", "updatedAt");

        model.candidates().get(1).cursor().set(Candidate.NO_CURSOR);
        model.mode().set("merge");
        AtomicBoolean done = new AtomicBoolean();
        model.create(false, existing -> done.set(true));
        loop.until(done::get);
        assertThat(desk.workbench().exports().list())
                .extracting(
                        ExportFile::name,
                        file -> file.outline().cursor(),
                        file -> file.outline().mode())
                .containsExactly(tuple("orders", "updatedAt", "merge"), tuple("users", null, "merge"));
    }

    @Test
    void nothingIsMadeFromASourceThatCouldNotBeSampled() {
        project.denyPermission();
        NewExportsViewModel model = open();
        loop.until(() -> model.canSampleAgain().get());
        assertThat(model.ready().get()).isFalse();

        project.heal();
        model.sample();
        loop.until(() -> model.ready().get());
        assertThat(model.problem().get()).isNull();
    }

    @Test
    void anExportThatExistsIsNamedAndNotRun() {
        Connection shop = desk.firestore("shop", projectId);
        ExportRef orders = desk.workbench()
                .newExports()
                .create(
                        shop,
                        List.of(new NewExports.Choice("orders", null, null)),
                        new NewExports.Target(desk.duckDb("local"), null, "merge", null))
                .get(0)
                .ref();
        List<Pick> picks = List.of(new Pick(shop, "orders"), new Pick(shop, "users"));
        picks.forEach(pick -> project.generateOrders(pick.entry(), 10));
        Workspace workspace = loop.open(desk);
        NewExportsViewModel model = new NewExportsViewModel(picks, workspace);
        loop.until(() -> model.ready().get());

        List<ExportRef> existing = new ArrayList<>();
        model.create(true, existing::addAll);
        loop.until(() ->
                !workspace.board().runs().isEmpty() && !workspace.queue().busy().get());
        assertThat(existing).containsExactly(orders);
        assertThat(workspace.board().runs()).extracting(TrackedRun::export).containsExactly("users");
    }

    private NewExportsViewModel open() {
        Connection shop = desk.firestore("shop", projectId);
        desk.duckDb("local");
        List<Pick> picks = List.of(new Pick(shop, "orders"), new Pick(shop, "users"));
        picks.forEach(pick -> project.generateOrders(pick.entry(), 10));
        return new NewExportsViewModel(picks, loop.open(desk));
    }
}
