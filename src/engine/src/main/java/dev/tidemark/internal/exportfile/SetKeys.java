package dev.tidemark.internal.exportfile;

import dev.tidemark.internal.settings.Addresses;
import dev.tidemark.internal.settings.key.Input;
import dev.tidemark.internal.settings.key.Key;
import dev.tidemark.internal.settings.key.Keys;
import dev.tidemark.internal.settings.key.Syntax;
import dev.tidemark.internal.settings.yaml.Setting;
import dev.tidemark.internal.spi.CatalogType;
import java.util.List;

/** The keys that a file of many members has beyond those of a single export. */
public final class SetKeys {
    /** In a table's name, the name of the member. */
    public static final String PLACEHOLDER = "{name}";

    /** As an override's cursor, it says that the member has none. */
    public static final String NO_CURSOR = "none";

    public static final Key<List<String>> EXCEPT = Key.of(
                    "except", Syntax.text().list(), "Collections or indices to leave out, with their subcollections.")
            .shown(Input.export("Leave out")
                    .hint("With their subcollections.")
                    .prompt("Nothing")
                    .wide());
    public static final Key<String> NEW = Key.of(
                    "new",
                    Syntax.choice("add", "hold"),
                    "Whether a collection that appears later gets its table at once, or waits for your consent.")
            .orElse("add")
            .shown(Input.export("When a collection is new").choices("Export it", "Wait for my consent"));
    public static final Key<Setting> OVERRIDES = Key.of(
            "overrides", Syntax.of(map -> map, "object"), "Settings for single members, by their name or their path.");
    public static final Key<String> NAME = Key.of(
            "name",
            Syntax.text(name -> Addresses.matching(
                    name, "[A-Za-z0-9]\\w{0,99}", "Write up to 100 ASCII letters, digits and underscores.")),
            "The member's name, in place of the one that its path gives.");

    public static final Keys FILE = ExportKeys.ALL.and(Keys.of(NEW, OVERRIDES));
    public static final Keys OVERRIDE = ExportKeys.ALL.and(Keys.of(NAME));

    private SetKeys() {}

    /** Those in {@code source} that choose the members. */
    public static Keys selecting(CatalogType<?> type) {
        return Keys.of(
                type.membersKey()
                        .shown(Input.export(type.entriesLabel())
                                .hint("Each gets a table. * stands for all.")
                                .wide()),
                EXCEPT,
                NEW.shown(
                        Input.export("When a new one appears").choices("Add: give it a table", "Hold: ask me first")));
    }
}
