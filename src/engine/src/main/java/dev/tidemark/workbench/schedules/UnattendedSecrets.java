package dev.tidemark.workbench.schedules;

import dev.tidemark.internal.service.Variables;
import dev.tidemark.workbench.connections.Connection;
import dev.tidemark.workbench.connections.Connections;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.editing.Exports;
import dev.tidemark.workbench.secrets.Vault;
import dev.tidemark.workbench.yaml.YamlText;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the secrets that the window can get and the installed scheduler cannot. It reads none but to see that it is there. */
public final class UnattendedSecrets {
    private static final Pattern REFERENCE = Pattern.compile("(?i)\\$\\{(keychain|env):\\s*([^{}\\s]+)\\s*}");

    /** @param variable whether it is an environment variable, and no entry of the keychain */
    public record Missing(String name, boolean variable) {}

    private final Exports exports;
    private final Connections connections;
    private final Vault vault;
    private final Map<String, String> environment;

    public UnattendedSecrets(Exports exports, Connections connections, Vault vault, Map<String, String> environment) {
        this.exports = exports;
        this.connections = connections;
        this.vault = vault;
        this.environment = environment;
    }

    public List<Missing> of(List<ExportRef> refs) {
        List<Connection> saved = connections.list();
        return missing(refs.stream()
                .map(ref -> ExportRef.of(ref.file()))
                .distinct()
                .flatMap(file -> settings(exports.read(file), file, saved)));
    }

    /** For a file that is not saved yet. */
    public List<Missing> of(ExportRef file, String text) {
        return missing(settings(text, file, connections.list()));
    }

    private static Stream<String> settings(String text, ExportRef file, List<Connection> saved) {
        YamlText yaml = YamlText.of(text, file.file());
        List<String> used = Stream.of("source", "destination")
                .flatMap(end -> yaml.get(List.of(end, "connection")).stream())
                .toList();
        return Stream.concat(
                Stream.of(text.replaceAll("(?m)(^|\\s)#.*", "")),
                saved.stream()
                        .filter(connection -> used.contains(connection.name()))
                        .flatMap(connection -> connection.settings().values().stream()));
    }

    private List<Missing> missing(Stream<String> settings) {
        return settings.flatMap(setting -> REFERENCE.matcher(setting).results())
                .map(found -> new Missing(found.group(2), found.group(1).equalsIgnoreCase("env")))
                .distinct()
                .filter(secret -> secret.variable() ? !Variables.isGiven(secret.name()) : !isInKeychain(secret.name()))
                .toList();
    }

    private boolean isInKeychain(String name) {
        return vault.hasKeychain()
                && !environment.containsKey(Vault.variableFor(name))
                && vault.holds(Vault.reference(name));
    }
}
