package dev.tidemark.internal.exportfile;

import com.google.common.base.Joiner;
import com.google.common.base.Suppliers;
import com.google.common.collect.Maps;
import dev.tidemark.api.CommonCode;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.home.Home;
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
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Reads {@code connections.yaml}: a map from names to the keys of a source or a destination. */
public final class ConnectionsReader {
    static final Key<String> TYPE = Key.of("type", Syntax.text(), "The kind of source or destination.");
    static final Key<String> CONNECTION = Key.of(
            "connection",
            Syntax.text(),
            "The name of an entry in connections.yaml, which supplies the keys that are left out here.");

    private static final String FILE = "connections.yaml";

    /** Their text, in the order in which they are asked. */
    private final Supplier<Map<Path, String>> files;

    private final Supplier<Map<String, Setting>> connections;

    /** Reads each file once, when a connection is first needed. The first file that has a name supplies it. */
    public ConnectionsReader(List<Path> files, Map<String, String> environment) {
        this(() -> Maps.toMap(files, file -> Files.exists(file) ? TextFiles.read(file) : ""), environment);
    }

    public ConnectionsReader(Path file, Map<String, String> environment) {
        this(List.of(file), environment);
    }

    /** Reads the text as if it were the file's content. */
    public ConnectionsReader(String yaml, Path file, Map<String, String> environment) {
        this(() -> Map.of(file, yaml), environment);
    }

    private ConnectionsReader(Supplier<Map<Path, String>> texts, Map<String, String> environment) {
        files = Suppliers.memoize(texts::get);
        connections = Suppliers.memoize(() -> {
            Map<String, Setting> all = new HashMap<>();
            files.get()
                    .forEach((file, text) -> Setting.parse(text, file, environment)
                            .ifPresent(root -> root.entries().forEach(all::putIfAbsent)));
            return all;
        });
    }

    /** Where an export file's connections are: beside it, if there is such a file, and in the home. */
    public static List<Path> filesFor(Path export, Home home) {
        Path beside = export.toAbsolutePath().normalize().resolveSibling(FILE);
        return holdsConnections(beside) && !beside.equals(home.connections())
                ? List.of(beside, home.connections())
                : List.of(home.connections());
    }

    /** The export of a collection that is called connections may have that name too, and stays an export. */
    public static boolean holdsConnections(Path file) {
        if (!file.endsWith(FILE) || !Files.isRegularFile(file)) {
            return false;
        }
        try {
            return Setting.parse(TextFiles.read(file), file, Map.of())
                    .map(root -> root.entries().get(ExportKeys.DESTINATION.name()))
                    .filter(destination ->
                            Stream.of("table", CONNECTION.name()).anyMatch(destination.entries()::containsKey))
                    .isEmpty();
        } catch (TidemarkException e) {
            // Whoever needs a connection from it is told what is wrong.
            return true;
        }
    }

    /** What was read, to tell whether anything has changed. */
    public Map<Path, String> texts() {
        return files.get();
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
        Setting connection = connections.get().get(name);
        if (connection == null) {
            throw CommonCode.INVALID_SETTING.needsFix(
                    place + "There is no connection " + name + " in "
                            + Joiner.on(" or ").join(texts().keySet()) + ".",
                    Words.nearest(name, connections.get().keySet())
                            .map(near -> "Did you mean " + near + "?")
                            .orElse("Add it there, or in the window."));
        }
        return new Section(connection);
    }
}
