package dev.tidemark.desktop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.api.RunOptions;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.secrets.Keychain;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Migration and erasure are confirmed with their counts. */
class ChangeWindowTest {
    @Test
    void aMaskIsMigratedFromTheSchemaTabAndADocumentIsErased(@TempDir Path home) throws Exception {
        Desk desk = new Desk(home, Keychain.none());
        String yaml =
                "source: {type: file, path: ../users.jsonl}\nkey: id\ndestination: {type: duckdb, path: ../users.duckdb, table: users}\n";
        ExportRef export = desk.export("users", yaml);
        desk.lines("users", Stream.of("{\"id\":\"a\",\"ssn\":\"1\",\"n\":1}", "{\"id\":\"b\",\"ssn\":\"2\",\"n\":2}"));
        desk.workbench().operations().run(export, RunOptions.DEFAULT, event -> {});
        desk.export("users", yaml + "fields: {exclude: [ssn], rename: {n: visits}}\n");

        try (Pilot pilot = new Pilot(desk)) {
            pilot.click("Schema");
            pilot.see("Remove ssn from 2 rows of main.users.");
            pilot.click("Migrate…");
            pilot.see("cannot be brought back");
            pilot.assertNamed();
            pilot.click("#applyChange");
            pilot.see("The table is migrated");
            pilot.click("#closeChange");
            pilot.see("visits");

            pilot.menu("Erase documents…");
            pilot.fill("#keys", " a \n");
            pilot.click("#look");
            pilot.see("The source still has a");
            desk.lines("users", Stream.of("{\"id\":\"b\",\"n\":2}"));
            pilot.click("#look");
            pilot.see("Delete 1 row from main.users.");
            pilot.click("#applyChange");
            pilot.see("Erased 1 row of 1 key.");
            pilot.click("#closeChange");

            desk.export("users", yaml + "fields: {exclude: [ssn, n]}\n");
            pilot.menu("Run with options…");
            pilot.click("#reload");
            pilot.click("#runWithOptions");
            pilot.see("Remove n from 1 row of main.users.");
            pilot.click("Cancel");
        }
        assertThat(desk.value(export, "SELECT string_agg(id || visits) FROM users"))
                .isEqualTo("b2");
    }
}
