package dev.tidemark.internal.settings;

import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.support.TextFiles;
import dev.tidemark.internal.support.Words;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Reads {@code connections.yaml}: a map from names to the keys of a source or a destination. */
public final class ConnectionsReader {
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

    public SourceSettings.FirestoreServer firestore(String name) {
        return SourceReader.firestoreServer(require(name, ""), environment);
    }

    public SourceSettings.ElasticsearchServer elasticsearch(String name) {
        return SourceReader.elasticsearchServer(require(name, ""));
    }

    public Unload.Server bigQuery(String name) {
        return UnloadSourceReader.of(require(name, "")).server();
    }

    /** All documents of a collection that the connection reaches. */
    public SourceSettings collection(String name, String path) {
        try {
            return new SourceSettings.Firestore(firestore(name), Addresses.collection(path), false, List.of());
        } catch (IllegalArgumentException e) {
            throw TidemarkException.needsFix(path + " is no collection.", Words.sentence(e.getMessage()));
        }
    }

    /** @param table a plain name */
    public Destination destination(String name, String table) {
        Section named =
                new Section(Setting.parse("table: " + table, file, environment).orElseThrow());
        return DestinationReader.read(require(name, "").over(named));
    }

    /** The section, with the keys of the connection that it names beneath its own. */
    Section resolve(Setting setting) {
        Section section = new Section(setting);
        return section.find("connection")
                .map(name -> section.over(require(name.text(), name.place() + ": ")))
                .orElse(section);
    }

    private Section require(String name, String place) {
        Map<String, Setting> connections = Setting.parse(text.get(), file, environment)
                .map(Setting::entries)
                .orElse(Map.of());
        Setting connection = connections.get(name);
        if (connection == null) {
            throw TidemarkException.needsFix(
                    place + "There is no connection " + name + " in " + file + ".",
                    Words.nearest(name, connections.keySet())
                            .map(near -> "Did you mean " + near + "?")
                            .orElse("Add it there, or in the window."));
        }
        return new Section(connection);
    }
}
