package dev.tidemark.workbench.members;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.internal.exportfile.ExportReader;
import dev.tidemark.internal.home.Home;
import dev.tidemark.internal.settings.Export;
import dev.tidemark.workbench.WorkbenchFixture;
import dev.tidemark.workbench.editing.ExportFile;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.editing.ExportText;
import dev.tidemark.workbench.editing.Exports;
import dev.tidemark.workbench.form.FormItem;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Lists and edits members from the home's copy of a roster. No service exists. */
class MemberEditingTest extends WorkbenchFixture {
    private static final String SHOP = """
            source: {type: firestore, project: shop, collections: ["**"]}
            destination: {type: duckdb, path: shop.duckdb}
            schedule: every 15m # often enough
            fields: {exclude: [password]}
            views: {children: [tags]}
            overrides:
              users/{uid}/badges: {schedule: every 1h}
            """;

    private Exports exports;
    private ExportRef shop;

    @BeforeEach
    void knowThreeMembers() {
        exports = workbench.exports();
        shop = exports.create("my.shop", SHOP);
        assertThat(exports.tables()).map(ExportFile::name).containsExactly("my.shop");

        Home where = new Home(home);
        Roster roster = Roster.EMPTY
                .with(Stream.of("orders", "users", "users/{user}/badges")
                        .map(path -> Roster.Entry.found(path)
                                .withConsent(Roster.Consent.GIVEN)
                                .withCursor("at"))
                        .toList())
                .writtenBy("test");
        new RosterCopies(where.rosters())
                .keep(
                        new ExportReader(where, Map.of())
                                .readSet(SHOP, shop.file())
                                .orElseThrow(),
                        roster,
                        roster);
    }

    @Test
    void listsAndFindsMembers() throws IOException {
        Files.writeString(exports.folder().resolve("connections.yaml"), "local: {type: duckdb, path: a.duckdb}");

        assertThat(exports.list()).singleElement().satisfies(file -> {
            assertThat(file.outline().isSet()).isTrue();
            assertThat(file.outline().source()).isEqualTo("Firestore shop/**");
            assertThat(file.outline().table()).isEqualTo("{name}");
        });
        assertThat(exports.tables())
                .map(file -> file.name() + " " + file.outline().cursor() + " "
                        + file.outline().schedule().run())
                .containsExactly(
                        "my.shop.orders at every 15m",
                        "my.shop.users at every 15m",
                        "my.shop.users_badges at every 1h");
        assertThat(Stream.of("my.shop.users_badges", "my.shop.users/{id}/badges", shop.file() + ".users_badges"))
                .map(exports::find)
                .containsOnly(member("users_badges"));
        assertThatThrownBy(() -> exports.job(exports.find("my.shop.ordres")))
                .hasMessageContaining("Did you mean my.shop.orders?");

        exports.delete(member("users"));
        assertThat(exports.tables()).map(ExportFile::name).containsExactly("my.shop.orders");
    }

    @Test
    void anEditGoesIntoTheOverrideAndReadsThroughToTheFile() {
        ExportText orders = ExportText.of(SHOP, member("orders"));
        ExportText resaved = orders;
        for (FormItem item : exports.describe(member("orders")).outline().form()) {
            resaved = resaved.with(item, orders.valueOf(item));
        }
        assertThat(resaved.with(List.of("schedule", "run"), "every 15m").text()).isEqualTo(SHOP);

        ExportText edited = orders.withExcluded("note", true)
                .withHashed("email", "${env:KEY}")
                .withView("items", true)
                .withMode("merge")
                .withCursor(null);
        exports.save(member("orders"), edited.text());
        assertThat(edited.text()).startsWith(SHOP);
        assertThat(edited.excluded()).containsExactly("password", "note");
        assertThat(edited.viewed()).containsExactly("tags", "items");
        Export export = exports.job(member("orders")).asExport();
        assertThat(export.cursor()).isNull();
        assertThat(export.fields().hash()).hasToString("[email]");
        assertThat(exports.job(member("users")).asExport().fields().hash()).isEmpty();
        assertThatThrownBy(() -> edited.withExcluded("password", false)).hasMessageContaining("of the whole file");

        ExportText badges = ExportText.of(SHOP, member("users_badges")).with(List.of("schedule", "zone"), "UTC");
        assertThat(badges.yaml().keys(List.of("overrides"))).containsExactly("users/{uid}/badges");
        assertThat(badges.get(List.of("schedule", "run"))).contains("every 1h");
        assertThat(badges.with(List.of("schedule"), null).get(List.of("schedule", "run")))
                .contains("every 15m");
    }

    @Test
    void aConnectionThatOnlyAnOverrideNamesIsInUse() {
        workbench.connections().save(null, LOCAL);
        exports.save(shop, SHOP + "  users: {destination: {connection: local}}\n");

        assertThat(workbench.connections().usedBy("local")).containsExactly(shop.file());
    }

    @Test
    void theCursorFieldShowsWhatWasChosen() {
        String text = SHOP + "cursor: preferred\n";
        FormItem cursor = exports.validate(member("orders"), text).form().stream()
                .filter(item -> item.key().equals("cursor.field"))
                .findFirst()
                .orElseThrow();

        assertThat(ExportText.of(text, member("orders")).valueOf(cursor)).isEmpty();
        assertThat(cursor.prompt()).isEqualTo("at");
    }

    private ExportRef member(String name) {
        return new ExportRef(shop.file(), name);
    }
}
