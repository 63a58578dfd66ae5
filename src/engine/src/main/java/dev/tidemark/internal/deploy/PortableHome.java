package dev.tidemark.internal.deploy;

import static java.util.Objects.requireNonNull;

import com.google.common.io.BaseEncoding;
import dev.tidemark.api.CommonCode;
import dev.tidemark.internal.exportfile.FileKeys;
import dev.tidemark.internal.exportfile.ScheduleReader;
import dev.tidemark.internal.exportfile.SetKeys;
import dev.tidemark.internal.settings.Cadence;
import dev.tidemark.internal.settings.key.Key;
import dev.tidemark.internal.settings.key.Keys;
import dev.tidemark.internal.settings.key.Syntax;
import dev.tidemark.internal.settings.yaml.Setting;
import dev.tidemark.internal.support.TextFiles;
import dev.tidemark.internal.support.Words;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.snakeyaml.engine.v2.api.DumpSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Present;
import org.snakeyaml.engine.v2.api.lowlevel.Serialize;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.common.ScalarStyle;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.Tag;
import org.snakeyaml.engine.v2.schema.CoreSchema;

/**
 * A home for another machine: some export files and the connections that they name. Every secret becomes a variable, and
 * Google's credentials are left to that machine. Comments stay behind, since people keep old passwords in them.
 */
final class PortableHome {
    private static final DumpSettings YAML = DumpSettings.builder()
            .setSchema(new CoreSchema())
            .setSplitLines(false)
            .build();

    /** @param keys those of the sections that use it */
    private record UsedConnection(Path file, Keys keys) {}

    /**
     * @param connections the files that a connection named here may be in
     * @param owner names the secrets that are written here
     * @param home the way to the home from the copy
     */
    private record Place(List<Path> connections, String owner, String home) {}

    private final Map<String, String> environment;
    private final ImageVariables variables;
    private final Map<String, String> files = new TreeMap<>();
    private final Map<String, UsedConnection> connections = new TreeMap<>();

    PortableHome(Workload workload, Map<String, String> environment) {
        this.environment = environment;
        variables = new ImageVariables(environment, workload.isSingle());
        workload.parts().forEach(part -> addExport(part, workload.isStartedByName(part)));
        List<NodeTuple> used = new ArrayList<>();
        new TreeMap<>(connections).forEach((name, connection) -> {
            Setting settings = requireNonNull(read(connection.file()).entries().get(name));
            used.add(entry(
                    name, portable(settings, connection.keys(), new Place(List.of(connection.file()), name, ""))));
        });
        if (!used.isEmpty()) {
            files.put("connections.yaml", text(used));
        }
    }

    /** Their text by their path in the home. */
    Map<String, String> files() {
        return files;
    }

    ImageVariables variables() {
        return variables;
    }

    /** An unload's source takes its keys in any spelling. */
    static Syntax<?> syntax(Keys keys, String key) {
        return keys.all().stream()
                .filter(known -> Setting.loose(known.name()).equals(Setting.loose(key)))
                .<Syntax<?>>map(Key::syntax)
                .findFirst()
                .orElseGet(Syntax::text);
    }

    /** @param paused for one that a trigger of its own starts */
    private void addExport(Workload.Part part, boolean paused) {
        String name = part.job().name();
        Map<String, Node> copy =
                entries(read(part.file()), FileKeys.of(part.job()), new Place(part.connections(), name, "../"));
        if (part.lacksSchedule()) {
            Cadence run = part.defaultSchedule().run();
            copy.put("schedule", scalar(run == null ? ScheduleReader.FOLLOW : run.text()));
        }
        if (paused) {
            copy.put("paused", new ScalarNode(Tag.BOOL, "true", ScalarStyle.PLAIN));
        }
        if (files.put("exports/" + name + ".yaml", text(tuples(copy))) != null) {
            throw DeployCode.NOT_DEPLOYABLE.needsFix("Two of the files are named " + name + ".", "Rename one.");
        }
    }

    private Node portable(Setting section, Keys keys, Place place) {
        return new MappingNode(Tag.MAP, tuples(entries(section, keys, place)), FlowStyle.BLOCK);
    }

    private Map<String, Node> entries(Setting section, Keys keys, Place place) {
        Map<String, Node> copy = new LinkedHashMap<>();
        section.entries()
                .forEach((key, value) -> portable(key, value, keys, place).ifPresent(node -> copy.put(key, node)));
        return copy;
    }

    /** Empty for what that machine has to supply by itself. */
    private Optional<Node> portable(String key, Setting value, Keys keys, Place place) {
        Syntax<?> syntax = syntax(keys, key);
        if (value.isNull()) {
            // It stays, since an empty key cancels the connection's value.
            return Optional.of(new ScalarNode(Tag.NULL, "null", ScalarStyle.PLAIN));
        } else if ((syntax.kind() == Syntax.Kind.GOOGLE_LOGIN && !value.raw().equalsIgnoreCase("none"))
                || (key.equals("staging") && !value.text().regionMatches(true, 0, "gs:", 0, 3))) {
            return Optional.empty();
        } else if (syntax.kind().isSecret()) {
            return Optional.of(scalar("${env:" + variables.forSecret(place.owner(), key, value.secret()) + "}"));
        } else if (syntax.kind() == Syntax.Kind.CERTIFICATE) {
            String certificates = certificates(value.path());
            String file = "certificates/" + Words.digest(certificates, 12) + ".crt";
            files.put(file, certificates);
            return Optional.of(scalar(place.home() + file));
        } else if (key.equals("connection")) {
            use(value.text(), keys, place.connections());
            return Optional.of(scalar(value.text()));
        } else if (key.equals(SetKeys.OVERRIDES.name())) {
            return Optional.of(overrides(value, keys, place));
        } else if (syntax.kind() == Syntax.Kind.SECTION && value.isMap()) {
            return Optional.of(portable(value, syntax.members(), place));
        }
        // A function's address often has its token in the path.
        noteVariables(value, value.name().matches("(?s)(.*\\.)?transform(\\.url)?"));
        return Optional.of(value.node());
    }

    private Node overrides(Setting overrides, Keys keys, Place file) {
        List<NodeTuple> copy = new ArrayList<>();
        overrides
                .entries()
                .forEach((member, override) -> copy.add(entry(
                        member,
                        override.isMap()
                                ? portable(
                                        override,
                                        keys,
                                        new Place(file.connections(), file.owner() + "." + member, file.home()))
                                : override.node())));
        return new MappingNode(Tag.MAP, copy, FlowStyle.BLOCK);
    }

    private void noteVariables(Setting value, boolean mayHoldToken) {
        if (value.isMap() || value.isList()) {
            (value.isMap() ? value.entries().values() : value.items())
                    .forEach(inner -> noteVariables(inner, mayHoldToken));
        } else {
            variables.note(value.raw(), mayHoldToken);
        }
    }

    private void use(String name, Keys keys, List<Path> candidates) {
        Path file = candidates.stream()
                .filter(candidate -> Files.exists(candidate)
                        && Setting.parse(TextFiles.read(candidate), candidate, environment)
                                .filter(all -> all.entries().containsKey(name))
                                .isPresent())
                .findFirst()
                .orElseThrow();
        connections.merge(name, new UsedConnection(file, keys), (earlier, later) -> {
            if (!earlier.file().equals(file)) {
                throw DeployCode.NOT_DEPLOYABLE.needsFix(
                        "Both " + earlier.file() + " and " + file + " have a connection " + name + ".",
                        "Deploy each folder by itself, or rename one connection.");
            }
            return new UsedConnection(file, earlier.keys().and(keys));
        });
    }

    /** Without the private key that such a file may hold too. */
    private static String certificates(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            StringBuilder text = new StringBuilder();
            for (Certificate certificate :
                    CertificateFactory.getInstance("X.509").generateCertificates(in)) {
                text.append("-----BEGIN CERTIFICATE-----\n")
                        .append(BaseEncoding.base64().withSeparator("\n", 64).encode(certificate.getEncoded()))
                        .append("\n-----END CERTIFICATE-----\n");
            }
            return text.toString();
        } catch (IOException | CertificateException e) {
            throw CommonCode.FILE_ERROR.needsFix(
                    file + " cannot be read as a certificate.", "Give the authority's certificate alone.", e);
        }
    }

    private Setting read(Path file) {
        return Setting.parse(TextFiles.read(file), file, environment).orElseThrow();
    }

    private static String text(List<NodeTuple> entries) {
        return new Present(YAML)
                .emitToString(new Serialize(YAML)
                        .serializeOne(new MappingNode(Tag.MAP, entries, FlowStyle.BLOCK))
                        .iterator());
    }

    private static List<NodeTuple> tuples(Map<String, Node> entries) {
        return entries.entrySet().stream()
                .map(each -> entry(each.getKey(), each.getValue()))
                .toList();
    }

    private static NodeTuple entry(String key, Node value) {
        return new NodeTuple(scalar(key), value);
    }

    private static Node scalar(String text) {
        return new ScalarNode(Tag.STR, text, ScalarStyle.PLAIN);
    }
}
