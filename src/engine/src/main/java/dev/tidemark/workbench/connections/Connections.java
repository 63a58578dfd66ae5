package dev.tidemark.workbench.connections;

import static java.util.stream.Collectors.joining;

import dev.tidemark.api.CheckReport;
import dev.tidemark.api.CommonCode;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.home.Home;
import dev.tidemark.internal.secret.Secret;
import dev.tidemark.internal.settings.key.GoogleKeys;
import dev.tidemark.internal.support.TextFiles;
import dev.tidemark.internal.support.Words;
import dev.tidemark.workbench.discovery.Services;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.editing.Exports;
import dev.tidemark.workbench.form.FormItem;
import dev.tidemark.workbench.secrets.Vault;
import dev.tidemark.workbench.yaml.SettingsFiles;
import dev.tidemark.workbench.yaml.YamlText;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The home's {@code connections.yaml}. Changes keep its comments, and put no secret into it. */
public final class Connections {

    private final Path file;
    private final Exports exports;
    private final Services services;
    private final Vault vault;

    public Connections(Home home, Exports exports, Services services, Vault vault) {
        this.file = home.connections();
        this.exports = exports;
        this.services = services;
        this.vault = vault;
    }

    /**
     * A remedy for each wrong or missing setting, by key; that of the name is under {@code name}. Touches nothing, so it
     * can follow every keystroke.
     *
     * @param taken the names of the other connections
     */
    public static Map<String, String> validate(Connection connection, Set<String> taken) {
        return ConnectionRules.problems(connection, taken);
    }

    public Path file() {
        return file;
    }

    /** In the file's order. */
    public List<Connection> list() {
        YamlText text = read();
        return text.keys(List.of()).stream()
                .flatMap(name -> ConnectionText.read(text, name).stream())
                .toList();
    }

    public Connection find(String name) {
        List<Connection> all = list();
        return all.stream()
                .filter(connection -> connection.name().equals(name))
                .findFirst()
                .orElseThrow(() -> CommonCode.INVALID_SETTING.needsFix(
                        read().keys(List.of()).contains(name)
                                ? "The connection " + name + " in " + file + " has no known type."
                                : "There is no connection " + name + " in " + file + ".",
                        read().keys(List.of()).contains(name)
                                ? Connection.Type.all().stream()
                                        .map(Connection.Type::spelling)
                                        .collect(joining(", ", "Give it one of the types ", "."))
                                : Words.nearest(
                                                name,
                                                all.stream()
                                                        .map(Connection::name)
                                                        .toList())
                                        .map(near -> "Did you mean " + near + "?")
                                        .orElse("Add it there, or in the window.")));
    }

    /**
     * Adds or changes a connection. A new name is also written into the home's exports that use it.
     *
     * @param previousName null to add
     * @return what was saved, with references in place of secrets
     */
    public synchronized Connection save(@Nullable String previousName, Connection connection) {
        YamlText text = read();
        Set<String> taken = Set.copyOf(text.keys(List.of()).stream()
                .filter(name -> !name.equals(previousName))
                .toList());
        validate(connection, taken).entrySet().stream().findFirst().ifPresent(problem -> {
            throw CommonCode.INVALID_SETTING.needsFix(
                    "The connection's " + problem.getKey() + " is missing or wrong.", problem.getValue());
        });
        boolean renamed = previousName != null && !previousName.equals(connection.name());
        Connection saved = withoutSecrets(connection, text);
        YamlText changed = ConnectionText.write(
                previousName == null ? text : text.rename(List.of(previousName), saved.name()), saved);
        SettingsFiles.replace(file, changed.text());
        if (previousName != null) {
            if (renamed) {
                usedBy(previousName).forEach(export -> repoint(export, previousName, saved.name()));
            }
            deleteUnusedSecrets(text, previousName, changed);
        }
        return saved;
    }

    /** Also deletes the secrets that were saved with it. */
    public synchronized void remove(String name) {
        YamlText text = read();
        YamlText changed = text.remove(List.of(name));
        SettingsFiles.replace(file, changed.text());
        deleteUnusedSecrets(text, name, changed);
    }

    /** The home's exports that name the connection. */
    public List<Path> usedBy(String name) {
        return Exports.files(exports.folder()).stream()
                .filter(export -> placesNaming(export, name).findAny().isPresent())
                .toList();
    }

    /** Tries the connection, saved or not, and reports each problem instead of throwing. */
    public CheckReport test(Connection connection) {
        return new CheckReport(connection.name(), services.test(connection));
    }

    private YamlText read() {
        return YamlText.of(Files.exists(file) ? TextFiles.read(file) : "", file);
    }

    private Connection withoutSecrets(Connection connection, YamlText text) {
        Map<String, String> settings = new LinkedHashMap<>(connection.settings());
        for (FormItem item : connection.type().form()) {
            String key = item.key();
            String value = connection.setting(key);
            boolean secret = item.control() == FormItem.Control.GOOGLE_LOGIN
                    ? GoogleKeys.holdsKey(value)
                    : item.isSecret() && !value.isEmpty();
            if (secret && !Secret.isReference(value)) {
                settings.put(key, vault.keep(entryFor(connection.name(), key, text), value));
            }
        }
        return new Connection(connection.name(), connection.type(), settings);
    }

    /** A renamed connection keeps its entry, which a new connection of the old name must not overwrite. */
    private static String entryFor(String name, String key, YamlText text) {
        YamlText others = text.remove(List.of(name));
        return Stream.iterate(1, number -> number + 1)
                .map(number -> name + (number == 1 ? "" : "-" + number) + "." + key)
                .filter(entry -> !others.text().contains(Vault.reference(entry)))
                .findFirst()
                .orElseThrow();
    }

    /** Only entries that are named as {@link #entryFor} names them: any other is the user's own. */
    private void deleteUnusedSecrets(YamlText before, String name, YamlText after) {
        for (FormItem item :
                ConnectionText.read(before, name).map(old -> old.type().form()).orElse(List.of())) {
            before.get(ConnectionText.path(name, item))
                    .filter(value -> value.startsWith("${keychain:") && value.endsWith("." + item.key() + "}"))
                    .filter(reference -> !after.text().contains(reference))
                    .ifPresent(reference -> vault.delete(Vault.nameIn(reference)));
        }
    }

    private void repoint(Path export, String from, String to) {
        YamlText text = YamlText.of(exports.read(ExportRef.of(export)), export);
        for (List<String> place : placesNaming(export, from).toList()) {
            text = text.set(place, to);
        }
        SettingsFiles.replace(export, text.text());
    }

    private Stream<List<String>> placesNaming(Path export, String name) {
        try {
            YamlText text = YamlText.of(exports.read(ExportRef.of(export)), export);
            return Stream.concat(
                            Stream.of("source", "destination").map(section -> List.of(section, "connection")),
                            text.keys(List.of("overrides")).stream()
                                    .map(member -> List.of("overrides", member, "destination", "connection")))
                    .filter(place -> text.get(place).equals(Optional.of(name)));
        } catch (TidemarkException e) {
            return Stream.empty();
        }
    }
}
