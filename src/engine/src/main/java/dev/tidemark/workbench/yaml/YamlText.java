package dev.tidemark.workbench.yaml;

import static java.util.stream.Collectors.joining;

import dev.tidemark.api.CommonCode;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.settings.yaml.YamlNodes;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import org.snakeyaml.engine.v2.nodes.Tag;

/**
 * YAML that is read and changed by paths of keys. A change replaces only the characters concerned, so comments, order,
 * spacing and line ends stay. Immutable, and touches no file.
 */
public final class YamlText {
    private final String text;
    private final Path file;
    private final @Nullable Node root;

    private YamlText(String text, Path file) {
        this.text = text;
        this.file = file;
        this.root = YamlNodes.parse(text, file).orElse(null);
    }

    /**
     * @param file for messages
     * @throws TidemarkException if the text is not YAML
     */
    public static YamlText of(String text, Path file) {
        return new YamlText(text, file);
    }

    public String text() {
        return text;
    }

    /** The single value at the path. */
    public Optional<String> get(List<String> path) {
        return node(path).flatMap(YamlText::scalar);
    }

    /** The values of the list at the path. A single value counts as a list of one. */
    public List<String> list(List<String> path) {
        return node(path).stream()
                .flatMap(node -> node instanceof SequenceNode list ? list.getValue().stream() : Stream.of(node))
                .flatMap(item -> scalar(item).stream())
                .toList();
    }

    /** Whether a map or a list is at the path. */
    public boolean isCollection(List<String> path) {
        return node(path).filter(node -> !(node instanceof ScalarNode)).isPresent();
    }

    /** The keys of the map at the path. */
    public List<String> keys(List<String> path) {
        return node(path).stream()
                .flatMap(YamlText::entries)
                .flatMap(entry -> scalar(entry.getKeyNode()).stream())
                .toList();
    }

    /** Adds the maps on the way, as needed. A value of several lines keeps them, wherever YAML allows that. */
    public YamlText set(List<String> path, String value) {
        YamlText quoted = put(path, flow -> YamlScalars.write(value, flow));
        return value.contains("\n") ? quoted.asBlock(path, value) : quoted;
    }

    /** An empty list removes the key. */
    public YamlText set(List<String> path, List<String> values) {
        return values.isEmpty()
                ? remove(path)
                : put(
                        path,
                        flow -> values.stream()
                                .map(value -> YamlScalars.write(value, true))
                                .collect(joining(", ", "[", "]")));
    }

    /** Also removes the maps that this leaves empty. Their comments stay, on lines of their own. */
    public YamlText remove(List<String> path) {
        NodeTuple entry = entry(path).orElse(null);
        if (entry == null) {
            return this;
        }
        MappingNode map = (MappingNode) node(parent(path)).orElseThrow();
        return map.getValue().size() == 1 && path.size() > 1
                ? remove(parent(path))
                : edited(path, splices -> splices.remove(map, entry));
    }

    /** Appends to the list at the path. */
    public YamlText addItem(List<String> path, String value) {
        if (node(path).orElse(null) instanceof SequenceNode list
                && !list.getValue().isEmpty()) {
            return edited(path, splices -> splices.append(list, value));
        }
        return set(path, Stream.concat(list(path).stream(), Stream.of(value)).toList());
    }

    /** Removes the items that match, and the key with the last of them. */
    public YamlText removeItems(List<String> path, Predicate<String> unwanted) {
        List<String> items = list(path);
        if (items.stream().noneMatch(unwanted)) {
            return this;
        } else if (items.stream().allMatch(unwanted)) {
            return remove(path);
        }
        SequenceNode list = (SequenceNode) node(path).orElseThrow();
        Node item = list.getValue().stream()
                .filter(node -> scalar(node).filter(unwanted).isPresent())
                .findFirst()
                .orElseThrow();
        return edited(path, splices -> splices.remove(list, item)).removeItems(path, unwanted);
    }

    public YamlText rename(List<String> path, String key) {
        return entry(path)
                .filter(entry -> !key.equals(path.get(path.size() - 1)))
                .map(entry -> edited(parent(path), splices -> splices.replaceKey(entry, key)))
                .orElse(this);
    }

    /** Braces, a comment behind the value or an odd character rule a block out, and the parser is the judge of that. */
    private YamlText asBlock(List<String> path, String value) {
        int column = entry(path)
                .flatMap(entry -> entry.getKeyNode().getStartMark())
                .orElseThrow()
                .getColumn();
        String block = ("|-\n" + value.indent(column + 2).stripTrailing())
                .replace("\n", text.contains("\r\n") ? "\r\n" : "\n");
        try {
            YamlText lines = put(path, flow -> flow ? YamlScalars.write(value, true) : block);
            return lines.get(path).equals(Optional.of(value)) ? lines : this;
        } catch (TidemarkException e) {
            return this;
        }
    }

    private YamlText put(List<String> path, YamlSplices.Writer value) {
        int known = path.size();
        while (known > 0 && entry(path.subList(0, known)).isEmpty()) {
            known--;
        }
        List<String> found = path.subList(0, known);
        List<String> missing = path.subList(known, path.size());
        Node node = node(found).orElse(null);
        if (node instanceof MappingNode map && !missing.isEmpty()) {
            return edited(found, splices -> splices.add(map, missing, value));
        } else if (found.isEmpty()) {
            return edited(found, splices -> splices.start(missing, value));
        }
        MappingNode map = (MappingNode) node(parent(found)).orElseThrow();
        return edited(found, splices -> splices.replace(map, entry(found).orElseThrow(), missing, value));
    }

    /** Refuses what an anchor shares, since a change there would show in other places too. */
    private YamlText edited(List<String> path, Function<YamlSplices, String> edit) {
        for (int length = 1; length <= path.size(); length++) {
            Node node = node(path.subList(0, length)).orElseThrow();
            if (node.getAnchor().isPresent() || (length == path.size() && YamlSplices.endsInAnchor(node))) {
                throw CommonCode.INVALID_SETTING.needsFix(
                        file + ": " + String.join(".", path) + " uses a YAML anchor or alias.",
                        "Make this change in the text of the file.");
            }
        }
        return new YamlText(edit.apply(new YamlSplices(text)), file);
    }

    private Optional<Node> node(List<String> path) {
        return path.isEmpty() ? Optional.ofNullable(root) : entry(path).map(NodeTuple::getValueNode);
    }

    private Optional<NodeTuple> entry(List<String> path) {
        Optional<String> key = Optional.of(path.get(path.size() - 1));
        return node(parent(path)).stream()
                .flatMap(YamlText::entries)
                .filter(entry -> scalar(entry.getKeyNode()).equals(key))
                .findFirst();
    }

    private static List<String> parent(List<String> path) {
        return path.subList(0, path.size() - 1);
    }

    private static Stream<NodeTuple> entries(Node node) {
        return node instanceof MappingNode map ? map.getValue().stream() : Stream.empty();
    }

    private static Optional<String> scalar(Node node) {
        return node instanceof ScalarNode scalar && !scalar.getTag().equals(Tag.NULL)
                ? Optional.of(scalar.getValue())
                : Optional.empty();
    }
}
