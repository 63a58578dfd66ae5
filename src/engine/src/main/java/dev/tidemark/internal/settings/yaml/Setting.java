package dev.tidemark.internal.settings.yaml;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import dev.tidemark.api.CommonCode;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.document.JsonValues;
import dev.tidemark.internal.document.Value;
import dev.tidemark.internal.secret.Secret;
import dev.tidemark.internal.support.FileNames;
import dev.tidemark.internal.support.Words;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.common.ScalarStyle;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import org.snakeyaml.engine.v2.nodes.Tag;

/** One value in a YAML file. It knows its file and line, so that every complaint can name them. */
public final class Setting {

    private static final int NO_LINE = 0;
    private static final Pattern TYPOGRAPHIC = Pattern.compile("(?s)[“„‘‚«].*[”“’‘»]");

    private final Path file;
    private final Map<String, String> environment;
    private final String name;
    private final int line;
    private final Node node;

    /** In place of the node's, for a value that was put together from several places in the file. */
    private final @Nullable Map<String, Setting> entries;

    private final @Nullable List<Setting> items;

    private Setting(Path file, Map<String, String> environment, String name, int line, Node node) {
        this(file, environment, name, line, node, null, null);
    }

    private Setting(
            Path file,
            Map<String, String> environment,
            String name,
            int line,
            Node node,
            @Nullable Map<String, Setting> entries,
            @Nullable List<Setting> items) {
        this.entries = entries;
        this.items = items;
        this.file = file;
        this.environment = environment;
        this.name = name;
        this.line = line;
        this.node = node;
    }

    /** Empty for a file with nothing but comments. */
    public static Optional<Setting> parse(String yaml, Path file, Map<String, String> environment) {
        return YamlNodes.parse(yaml, file).map(root -> new Setting(file, environment, "", 1, root));
    }

    /** A value that stands in no file, such as a default or the id of a collection. It is taken letter for letter. */
    public Setting literal(String key, String text) {
        return new Setting(file, environment, key, NO_LINE, new ScalarNode(Tag.STR, text, ScalarStyle.DOUBLE_QUOTED));
    }

    /** A map in this value's place. Its entries keep their own names and lines. */
    public Setting withEntries(Map<String, Setting> others) {
        return new Setting(
                file,
                environment,
                name,
                line,
                new MappingNode(Tag.MAP, List.of(), FlowStyle.AUTO),
                new LinkedHashMap<>(others),
                null);
    }

    /** A list in this value's place. */
    public Setting withItems(List<Setting> others) {
        return new Setting(
                file,
                environment,
                name,
                line,
                new SequenceNode(Tag.SEQ, List.of(), FlowStyle.AUTO),
                null,
                List.copyOf(others));
    }

    /** Other text in this value's place. */
    public Setting withText(String text) {
        return new Setting(file, environment, name, line, new ScalarNode(Tag.STR, text, ScalarStyle.DOUBLE_QUOTED));
    }

    /** As it stands in the file, to be copied into another. */
    public Node node() {
        return node;
    }

    public String name() {
        return name.isEmpty() ? "the file" : name;
    }

    public String place() {
        return file + ", line " + line;
    }

    /** An environment variable, or empty. */
    public String environment(String variable) {
        return environment.getOrDefault(variable, "");
    }

    public Path folder() {
        return requireNonNull(file.toAbsolutePath().normalize().getParent());
    }

    public TidemarkException error(String problem, String remedy) {
        return CommonCode.INVALID_SETTING.needsFix(
                (line == NO_LINE ? "" : place() + ": ") + name() + " " + problem, remedy);
    }

    public boolean isNull() {
        return node.getTag().equals(Tag.NULL);
    }

    public boolean isMap() {
        return node instanceof MappingNode;
    }

    public boolean isList() {
        return node instanceof SequenceNode;
    }

    /** The scalar as written, so that {@code 007} and {@code 1e3} stay what they look like. */
    public String raw() {
        if (!(node instanceof ScalarNode scalar)) {
            throw error("must be a single value.", "If it starts with a brace or a bracket, put it in quotes.");
        } else if (scalar.isPlain() && TYPOGRAPHIC.matcher(scalar.getValue()).matches()) {
            // YAML would keep them, and a rule for “email” would mask nothing.
            throw error("is in typographic quotes.", "Replace them with straight ones.");
        }
        return scalar.getValue();
    }

    /** The scalar, with each {@code ${env:NAME}} replaced by the variable's value. */
    public String text() {
        if (line == NO_LINE && !raw().isBlank()) {
            return raw();
        } else if (looksLikeReference() && !Secret.VARIABLE.matcher(raw()).find()) {
            throw error("can refer to a variable only.", "Write ${env:NAME}, or the value itself.");
        }
        String text = CharMatcher.whitespace()
                .trimFrom(Secret.VARIABLE
                        .matcher(raw())
                        .replaceAll(name -> Matcher.quoteReplacement(variable(name.group(1)))));
        if (text.isEmpty()) {
            throw error("is empty.", "Give it a value, or remove it.");
        }
        return text;
    }

    public Secret secret() {
        if (raw().isBlank()) {
            throw error("is empty.", "Give it a value, or remove it.");
        } else if (looksLikeReference() && !Secret.isReference(raw())) {
            throw error("is no reference that Tidemark knows.", "Write ${env:NAME}, ${file:PATH} or ${keychain:NAME}.");
        }
        return Secret.parse(raw(), this::resolve);
    }

    public Path path() {
        return resolve(text());
    }

    /** @param parser throws {@link IllegalArgumentException} with the remedy as its message */
    public <T> T as(Function<String, T> parser) {
        String text = text();
        try {
            return parser.apply(text);
        } catch (IllegalArgumentException e) {
            throw error("cannot be \"" + Ascii.truncate(raw(), 200, "…") + "\".", Words.sentence(e.getMessage()));
        }
    }

    /** For the key of a map whose keys are fields. */
    public FieldPath asPath(String key) {
        try {
            return FieldPath.parse(key);
        } catch (IllegalArgumentException e) {
            throw error("is not a field's path.", Words.sentence(e.getMessage()));
        }
    }

    /** Letter case, dashes and underscores do not matter. */
    public <T> T choice(List<T> choices, Function<T, String> spelling) {
        return as(text -> choices.stream()
                .filter(choice -> loose(spelling.apply(choice)).equals(loose(text)))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(
                        "Write one of: " + choices.stream().map(spelling).collect(joining(", ")))));
    }

    /** A single value counts as a list of one. */
    public List<Setting> items() {
        if (items != null) {
            return items;
        } else if (node instanceof SequenceNode sequence) {
            return sequence.getValue().stream()
                    .map(item -> child(name, item, item))
                    .toList();
        }
        return List.of(this);
    }

    public Map<String, Setting> entries() {
        if (entries != null) {
            return Collections.unmodifiableMap(entries);
        }
        if (!(node instanceof MappingNode mapping)) {
            throw error(
                    "must hold keys with values.",
                    "Write each as \"key: value\", with a space after the colon, indented below it.");
        }
        Map<String, Setting> found = new LinkedHashMap<>();
        for (NodeTuple entry : mapping.getValue()) {
            String key = child(name, entry.getKeyNode(), entry.getKeyNode()).raw();
            Setting value = child(name.isEmpty() ? key : name + "." + key, entry.getKeyNode(), entry.getValueNode());
            if (found.put(key, value) != null) {
                throw value.error("is given twice.", "Keep one.");
            }
        }
        return found;
    }

    /** With YAML's types: unquoted, {@code 5} is a number and {@code true} a boolean. Keys are sorted. */
    public Value value() {
        if (isMap()) {
            Map<String, Value> fields = new TreeMap<>();
            entries().forEach((key, value) -> fields.put(key, value.value()));
            return new Value.Struct(fields);
        } else if (isList()) {
            return new Value.Array(items().stream().map(Setting::value).toList());
        } else if (isNull()) {
            return Value.NULL;
        } else if (node.getTag().equals(Tag.BOOL)) {
            return new Value.Bool(Boolean.parseBoolean(raw()));
        }
        boolean numeric = node.getTag().equals(Tag.INT) || node.getTag().equals(Tag.FLOAT);
        return numeric && raw().matches("-?(0|[1-9]\\d*)(\\.\\d+)?([eE][+-]?\\d+)?")
                ? JsonValues.parse(raw())
                : new Value.Text(raw());
    }

    public static String loose(String word) {
        return word.replaceAll("[-_ ]", "").toLowerCase(Locale.ROOT);
    }

    private boolean looksLikeReference() {
        return raw().startsWith("${");
    }

    private String variable(String variable) {
        String value = environment(variable);
        if (value.isEmpty()) {
            throw error(
                    "needs the environment variable " + variable + ", which is not set.",
                    "Set it where Tidemark runs.");
        }
        return value;
    }

    private Setting child(String childName, Node start, Node value) {
        int childLine = start.getStartMark().map(mark -> mark.getLine() + 1).orElse(line);
        return new Setting(file, environment, childName, childLine, value);
    }

    private Path resolve(String path) {
        try {
            return folder().resolve(FileNames.expandTilde(path)).normalize();
        } catch (InvalidPathException e) {
            throw error(
                    "is no path on this system: " + Words.sentence(e.getReason()),
                    "Correct it, or run Tidemark in a UTF-8 locale.");
        }
    }
}
