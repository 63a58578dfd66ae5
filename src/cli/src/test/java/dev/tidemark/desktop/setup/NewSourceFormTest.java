package dev.tidemark.desktop.setup;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.workbench.Workbench;
import dev.tidemark.workbench.connections.Connection;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.form.FormItem;
import dev.tidemark.workbench.secrets.Keychain;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The window's forms for the source that only the command line's tests register. */
class NewSourceFormTest {
    private static final Connection.Type DICE = new Connection.Type("dice");

    @TempDir
    Path home;

    @Test
    void itHasAConnectionFormAndItsSettings() {
        Workbench workbench = Workbench.open(Map.of("TIDEMARK_HOME", home.toString()), Keychain.none());
        ConnectionForm form = new ConnectionForm(null, DICE, Set.of());
        assertThat(Connection.Type.all()).contains(DICE);
        assertThat(DICE.form()).map(FormItem::label).containsExactly("Sides", "Token");
        assertThat(Login.offeredFor(DICE)).map(Login::label).containsExactly("Token", "None");

        form.field("name").set("box");
        form.field("sides").set("21");
        assertThat(form.complete()).isFalse();
        assertThat(form.errors().get()).isEqualTo(Map.of("sides", "Write 20 or less.", "token", "Paste the token."));

        form.field("sides").set("6");
        form.field("token").set("hunter2");
        assertThat(form.complete()).isTrue();
        workbench.connections().save(null, form.connection().get());
        assertThat(workbench.connections().file())
                .content()
                .contains("token: ${keychain:box.token}")
                .doesNotContain("hunter2");

        String export = "source: {connection: box, die: red}\ndestination: {type: duckdb, path: a, table: t}";
        assertThat(workbench
                        .exports()
                        .validate(ExportRef.of(home.resolve("red.yaml")), export)
                        .form())
                .map(FormItem::label)
                .contains("Worth");
    }
}
