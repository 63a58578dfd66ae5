package dev.tidemark.cli.dice;

import dev.tidemark.internal.secret.Secret;
import dev.tidemark.internal.secret.Secrets;
import dev.tidemark.internal.settings.Export;
import dev.tidemark.internal.settings.Grant;
import dev.tidemark.internal.settings.SourceSettings;
import dev.tidemark.internal.settings.key.Input;
import dev.tidemark.internal.settings.key.Key;
import dev.tidemark.internal.settings.key.Keys;
import dev.tidemark.internal.settings.key.Section;
import dev.tidemark.internal.settings.key.Syntax;
import dev.tidemark.internal.spi.CatalogType;
import dev.tidemark.internal.spi.source.Catalog;
import dev.tidemark.internal.spi.source.Source;
import dev.tidemark.internal.support.Retries;
import java.util.List;

/** A source that the product has never heard of. Its entries are dice, and its documents their sides. */
public final class DiceType implements CatalogType<DiceType.Settings> {
    private static final Key<Integer> SIDES = Key.of("sides", Syntax.count(20), "How many sides each die has.")
            .shown(Input.connection("Sides").needed("Write a number, such as 6."));
    private static final Key<Secret> TOKEN = Key.of("token", Syntax.secret(), "Opens the box.")
            .shown(Input.connection("Token").login("Token").needed("Paste the token."));
    private static final Key<String> DIE = Key.of("die", Syntax.choice("red", "white"), "The die's colour.");
    private static final Key<Integer> WORTH = Key.of("worth", Syntax.count(100), "The points for each dot.")
            .orElse("1")
            .shown(Input.export("Worth"));

    public record Settings(int sides, String die, int worth) implements SourceSettings {
        @Override
        public String type() {
            return "dice";
        }

        @Override
        public String identity() {
            return "dice " + die;
        }

        @Override
        public String filter() {
            return "";
        }

        @Override
        public String label() {
            return "The " + die + " die";
        }

        @Override
        public double pricePerRead() {
            return 0.25;
        }

        @Override
        public List<Grant> grants() {
            return List.of(Grant.onProject("casino", "dice.roller"));
        }
    }

    @Override
    public String name() {
        return "dice";
    }

    @Override
    public String label() {
        return "Dice";
    }

    @Override
    public Keys keys() {
        return Keys.of(SIDES, TOKEN, DIE, WORTH);
    }

    @Override
    public Class<Settings> settingsClass() {
        return Settings.class;
    }

    @Override
    public Settings read(Section source) {
        return new Settings(source.get(SIDES), source.get(DIE), source.get(WORTH));
    }

    @Override
    public Source open(Settings settings, Export export, Secrets secrets, Retries retries) {
        return new DiceSource(settings);
    }

    @Override
    public Key<?> entryKey() {
        return DIE;
    }

    @Override
    public String entriesLabel() {
        return "Dice";
    }

    @Override
    public Catalog catalog(Section connection, Secrets secrets, Retries retries) {
        long sides = connection.get(SIDES);
        return new Catalog() {
            @Override
            public List<Entry> list() {
                return DIE.syntax().choices().stream()
                        .map(colour -> new Entry(colour, "die", sides))
                        .toList();
            }

            @Override
            public void close() {}
        };
    }

    @Override
    public Source entry(Section source, Secrets secrets, Retries retries) {
        return new DiceSource(read(source));
    }
}
