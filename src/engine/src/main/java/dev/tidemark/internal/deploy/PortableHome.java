package dev.tidemark.internal.deploy;

import static com.google.common.base.CaseFormat.LOWER_CAMEL;
import static com.google.common.base.CaseFormat.UPPER_UNDERSCORE;

import com.google.common.io.BaseEncoding;
import dev.tidemark.api.CommonCode;
import dev.tidemark.internal.exportfile.ConnectionsReader;
import dev.tidemark.internal.exportfile.FileKeys;
import dev.tidemark.internal.home.Home;
import dev.tidemark.internal.secret.Secret;
import dev.tidemark.internal.settings.Job;
import dev.tidemark.internal.settings.key.Key;
import dev.tidemark.internal.settings.key.Keys;
import dev.tidemark.internal.settings.key.Section;
import dev.tidemark.internal.settings.key.Syntax;
import dev.tidemark.internal.settings.yaml.Setting;
import dev.tidemark.internal.settings.yaml.YamlNodes;
import dev.tidemark.internal.support.TextFiles;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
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
 * A home for another machine: one export and the connections that it names. Every secret becomes a variable, and Google's
 * credentials are left to that machine. Comments stay behind, since people keep old passwords in them.
 */
final class PortableHome {

    private static final DumpSettings YAML = DumpSettings.builder()
            .setSchema(new CoreSchema())
            .setSplitLines(false)
            .build();

    private final Map<String, String> environment;
    private final Map<String, String> files = new TreeMap<>();

    /** Those that the export names, each with the keys of the sections that use it. */
    private final Map<String, Keys> connections = new HashMap<>();

    /** @param job what the file holds */
    PortableHome(Job job, Path file, Home home, Map<String, String> environment) {
        this.environment = environment;

        Keys keys = FileKeys.of(job);
        files.put("exports/" + job.name() + ".yaml", text(portable(parse(file), keys, "../")));
        if (!connections.isEmpty()) {
            List<NodeTuple> used = parse(home.connections()).getValue().stream()
                    .filter(entry -> connections.containsKey(key(entry)))
                    .map(entry -> new NodeTuple(
                            entry.getKeyNode(),
                            portable(
                                    (MappingNode) entry.getValueNode(),
                                    connections.getOrDefault(key(entry), Keys.NONE),
                                    "")))
                    .toList();
            files.put("connections.yaml", text(new MappingNode(Tag.MAP, used, FlowStyle.BLOCK)));
        }
        addCertificates(
                Setting.parse(TextFiles.read(file), file, environment).orElseThrow(),
                keys,
                new ConnectionsReader(home.connections(), environment));
    }

    /** Their text by their path in the home. */
    Map<String, String> files() {
        return files;
    }

    /** All that the files refer to. Any of them may be a secret, such as a token in an address. */
    List<String> variables() {
        List<String> names = files.values().stream()
                .flatMap(text -> Secret.VARIABLE.matcher(text).results())
                .map(match -> match.group(1))
                .distinct()
                .sorted()
                .toList();
        for (String name : names) {
            if (!name.matches("[A-Za-z_]\\w*")) {
                throw DeployCode.NOT_DEPLOYABLE.needsFix(
                        "A cloud job cannot have the variable " + name + ".", "Name it with letters, digits and _.");
            }
        }
        return names;
    }

    /** @param home the way to the home from the file */
    private MappingNode portable(MappingNode section, Keys keys, String home) {
        List<NodeTuple> entries = new ArrayList<>();
        for (NodeTuple entry : section.getValue()) {
            String key = key(entry);
            Node value = entry.getValueNode();
            // An unload's source takes its keys in any spelling.
            Syntax<?> syntax = keys.all().stream()
                    .filter(known -> Setting.loose(known.name()).equals(Setting.loose(key)))
                    .<Syntax<?>>map(Key::syntax)
                    .findFirst()
                    .orElseGet(Syntax::text);
            if (value.getTag().equals(Tag.NULL)) {
                // It stays, since an empty key cancels the connection's value.
                value = new ScalarNode(Tag.NULL, "null", ScalarStyle.PLAIN);
            } else if (syntax.kind() == Syntax.Kind.GOOGLE_LOGIN && !isNone(value)) {
                continue;
            } else if (syntax.kind().isSecret()) {
                value = scalar("${env:TIDEMARK_" + LOWER_CAMEL.to(UPPER_UNDERSCORE, key) + "}");
            } else if (syntax.kind() == Syntax.Kind.CERTIFICATE) {
                value = scalar(home + certificateFile(key));
            } else if (key.equals("connection")) {
                String name = Secret.VARIABLE
                        .matcher(((ScalarNode) value).getValue())
                        .replaceAll(match -> Matcher.quoteReplacement(environment.getOrDefault(match.group(1), "")))
                        .strip();
                connections.merge(name, keys, Keys::and);
                value = scalar(name);
            } else if (syntax.kind() == Syntax.Kind.SECTION && value instanceof MappingNode inner) {
                value = portable(inner, syntax.members(), home);
            }
            entries.add(new NodeTuple(entry.getKeyNode(), value));
        }
        return new MappingNode(Tag.MAP, entries, FlowStyle.BLOCK);
    }

    private static boolean isNone(Node login) {
        return login instanceof ScalarNode word && word.getValue().equalsIgnoreCase("none");
    }

    private void addCertificates(Setting map, Keys keys, ConnectionsReader reader) {
        Section section = reader.resolve(map);
        for (Key<?> key : keys.all()) {
            section.written(key).ifPresent(setting -> {
                if (key.syntax().kind() == Syntax.Kind.CERTIFICATE) {
                    files.put(certificateFile(key.name()), certificates(setting.path()));
                } else if (key.syntax().kind() == Syntax.Kind.SECTION && setting.isMap()) {
                    addCertificates(setting, key.syntax().members(), reader);
                }
            });
        }
    }

    private static String certificateFile(String key) {
        return key.replace("Certificate", "") + ".crt";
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

    private static MappingNode parse(Path file) {
        return (MappingNode) YamlNodes.parse(TextFiles.read(file), file).orElseThrow();
    }

    private static String text(Node node) {
        return new Present(YAML)
                .emitToString(new Serialize(YAML).serializeOne(node).iterator());
    }

    private static String key(NodeTuple entry) {
        return ((ScalarNode) entry.getKeyNode()).getValue();
    }

    private static Node scalar(String text) {
        return new ScalarNode(Tag.STR, text, ScalarStyle.PLAIN);
    }
}
