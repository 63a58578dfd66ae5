package dev.tidemark.internal.exportfile;

import dev.tidemark.api.CommonCode;
import dev.tidemark.internal.settings.key.Key;
import dev.tidemark.internal.settings.key.Keys;
import dev.tidemark.internal.settings.key.Section;
import dev.tidemark.internal.settings.key.Syntax;
import dev.tidemark.internal.settings.yaml.Setting;
import dev.tidemark.internal.spi.ConnectorType;
import dev.tidemark.internal.support.TextFiles;
import dev.tidemark.internal.support.Words;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;

/** Reads {@code connections.yaml}: a map from names to the keys of a source or a destination. */
public final class ConnectionsReader {
    static final Key<String> TYPE = Key.of("type", Syntax.text(), "The kind of source or destination.");
    static final Key<String> CONNECTION = Key.of(
            "connection",
            Syntax.text(),
            "The name of an entry in connections.yaml, which supplies the keys that are left out here.");

    private final Path file;
    private final Map<String, String> environment;
    private final Supplier<String> text;

    public ConnectionsReader(Path file, Map<String, String> environment) {
        this(() -> Files.exists(file) ? TextFiles.read(file) : "", file, environment);
    }

    /** Reads the text as if it were the file's content. */
    public ConnectionsReader(String yaml, Path file, Map<String, String> environment) {
        this(() -> yaml, file, environment);
    }

    private ConnectionsReader(Supplier<String> text, Path file, Map<String, String> environment) {
        this.text = text;
        this.file = file;
        this.environment = environment;
    }

    public Section connection(String name) {
        return require(name, "");
    }

    /** The section, with the keys of the connection that it names beneath its own. */
    public Section resolve(Setting setting) {
        return resolve(new Section(setting));
    }

    Section resolve(Section section) {
        return section.written(CONNECTION)
                .map(name -> section.over(require(name.text(), name.place() + ": ")))
                .orElse(section);
    }

    /** The keys that choose a type or a connection. */
    static Keys keys(String type) {
        return Keys.of(Key.of(TYPE.name(), Syntax.text().with("const", type), TYPE.help()), CONNECTION);
    }

    static <T extends ConnectorType> T type(Section section, List<T> types, Function<T, Keys> keys) {
        if (!section.has(TYPE)) {
            // Perhaps it is misspelled.
            section.allowing(
                    types.stream().map(keys).reduce(Keys.NONE, Keys::and).names());
        }
        return section.setting(TYPE).choice(types, ConnectorType::name);
    }

    private Section require(String name, String place) {
        Map<String, Setting> connections = Setting.parse(text.get(), file, environment)
                .map(Setting::entries)
                .orElse(Map.of());
        Setting connection = connections.get(name);
        if (connection == null) {
            throw CommonCode.INVALID_SETTING.needsFix(
                    place + "There is no connection " + name + " in " + file + ".",
                    Words.nearest(name, connections.keySet())
                            .map(near -> "Did you mean " + near + "?")
                            .orElse("Add it there, or in the window."));
        }
        return new Section(connection);
    }
}
