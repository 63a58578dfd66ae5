package dev.tidemark.desktop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.secrets.Keychain;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ViewsWindowTest {
    @Test
    void anArrayBecomesAViewWithAClickAndIsRemovedWithATick(@TempDir Path home) throws Exception {
        Desk desk = new Desk(home, Keychain.none());
        ExportRef export = desk.orders("orders", 10);
        try (Pilot pilot = new Pilot(desk)) {
            pilot.click("Schema");
            pilot.fill("#fieldSearch", "tags");
            pilot.click("REPEATED STRING");
            pilot.click("#makeView");
            pilot.see("Drop view");
            pilot.click("Settings");
            pilot.reveal("Flat view");
            pilot.click("#run");
            pilot.seeRow("orders", "Succeeded");

            pilot.menu("Remove data…");
            pilot.click("main.orders_tags");
            pilot.assertNamed();
            pilot.click("#removeTicked");
            pilot.until(
                    "the view to go",
                    () -> pilot.words().contains("main.orders_latest")
                            && !pilot.words().contains("orders_tags"));
            assertThat(desk.value(export, "SELECT count(*) FROM orders")).hasToString("10");

            pilot.click("#tickAll");
            pilot.click("#removeTicked");
            pilot.see("Tidemark has nothing stored for this export.");
        }
        assertThat(desk.workbench().history().of(export, 1)).isEmpty();
    }
}
