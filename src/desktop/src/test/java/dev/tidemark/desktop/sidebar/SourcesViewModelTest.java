package dev.tidemark.desktop.sidebar;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.api.CommonCode;
import dev.tidemark.desktop.DeskTest;
import dev.tidemark.desktop.model.Pick;
import dev.tidemark.desktop.model.Workspace;
import dev.tidemark.workbench.connections.Connection;
import dev.tidemark.workbench.discovery.Discovery;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import javafx.scene.control.TreeItem;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class SourcesViewModelTest extends DeskTest {
    private final List<String> asked = new CopyOnWriteArrayList<>();
    private volatile boolean down;
    private Connection shop;
    private Workspace workspace;
    private SourcesViewModel model;
    private TreeItem<SidebarRow> source;

    @BeforeEach
    void open() {
        shop = desk.firestore("shop", "demo-shop");
        desk.duckDb("local");
        workspace = loop.open(desk);
        model = new SourcesViewModel(workspace.connections(), this::list, loop.background(), workspace.remembered());
        source = model.root().getChildren().get(0);
    }

    @Test
    void listsOnlyWhatIsOpened() {
        assertThat(model.root().getChildren()).hasSize(1);
        expand(source);
        assertThat(asked).containsExactly("null");
        expand(source.getChildren().get(0));
        assertThat(asked).containsExactly("null", "orders");
    }

    @Test
    void ticksOutlastASearchAndTheSourceTicksOnlyWhatIsFound() {
        expand(source);
        model.toggle(source.getChildren().get(1));
        model.search().set("ORD");
        model.toggle(source);
        assertThat(model.ticked().get()).extracting(Pick::entry).containsExactly("items", "orders");
        model.toggle(source);
        assertThat(model.ticked().get()).extracting(Pick::entry).containsExactly("items");
    }

    @Test
    void aSearchKeepsTheCollectionAboveAMatch() {
        expand(source);
        expand(source.getChildren().get(0));
        model.search().set("notes");
        assertThat(Branch.picks(source)).extracting(Pick::entry).containsExactly("orders");
    }

    @Test
    void aFailureShowsInTheTreeUntilItIsOpenedAgain() {
        down = true;
        source.setExpanded(true);
        loop.until(() -> source.getChildren().get(0).getValue() instanceof SidebarRow.Failure);
        down = false;
        source.setExpanded(false);
        expand(source);
        assertThat(source.getChildren()).hasSize(3);
    }

    @Test
    void aRemovedSourceTakesItsTicksAlong() {
        expand(source);
        model.toggle(source);
        workspace.connections().remove(shop, problem -> {});
        loop.until(() -> model.root().getChildren().isEmpty());
        assertThat(model.ticked().get()).isEmpty();
    }

    private void expand(TreeItem<SidebarRow> item) {
        item.setExpanded(true);
        loop.until(() -> item.getChildren().get(0).getValue() instanceof SidebarRow.Entry);
    }

    private List<Discovery.Entry> list(Connection connection, String parent) {
        if (down) {
            throw CommonCode.SERVICE_ERROR.transientFailure(connection + " does not answer.", null);
        }
        asked.add(String.valueOf(parent));
        return (parent == null ? Stream.of("orders", "items", "users") : Stream.of(parent + "/{id}/notes"))
                .map(name -> new Discovery.Entry(name, "collection", 1L))
                .toList();
    }
}
