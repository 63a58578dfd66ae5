package dev.tidemark.workbench.yaml;

import static java.util.stream.Collectors.joining;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Parse;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.nodes.CollectionNode;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.SequenceNode;

/** Cuts and inserts characters where the parser found a node. Each method returns the new text. */
final class YamlSplices {
    private static final int INDENT = 2;
    private static final Pattern COMMENT = Pattern.compile("(?<!\\S)#[^\\r\\n]*");

    /** A value as YAML, for a place inside or outside braces. */
    interface Writer {
        String write(boolean flow);
    }

    private final String text;
    private final String lineEnd;

    YamlSplices(String text) {
        this.text = text;
        this.lineEnd = text.contains("\r\n") ? "\r\n" : "\n";
    }

    /** An alias has the place of its anchor, so a node that ends in one has no known end. */
    static boolean endsInAnchor(Node node) {
        return node.getAnchor().isPresent()
                || lastOfBlock(node).filter(YamlSplices::endsInAnchor).isPresent();
    }

    /** The first entry of a file that holds only comments. */
    String start(List<String> keys, Writer value) {
        return text + (text.isEmpty() || text.endsWith("\n") ? "" : lineEnd) + block(keys, value, 0) + lineEnd;
    }

    String add(MappingNode map, List<String> keys, Writer value) {
        if (!isFlow(map)) {
            int column = column(map.getValue().get(0).getKeyNode());
            return insert(endOfLine(end(map)), lineEnd + block(keys, value, column));
        }
        return map.getValue().isEmpty()
                ? insert(end(map) - 1, flow(keys, value))
                : insert(end(last(map).getValueNode()), ", " + flow(keys, value));
    }

    /** Gives the entry a new value, inside a map for each of the keys. */
    String replace(MappingNode map, NodeTuple entry, List<String> keys, Writer value) {
        Node old = entry.getValueNode();
        int afterColon = text.indexOf(':', end(entry.getKeyNode())) + 1;
        if (!keys.isEmpty() && !isFlow(map)) {
            int from = Math.max(afterColon, end(old));
            String rest = text.substring(from, endOfLine(from));
            return splice(
                    afterColon,
                    endOfLine(from),
                    rest + lineEnd + block(keys, value, column(entry.getKeyNode()) + INDENT));
        }
        String written = keys.isEmpty() ? value.write(isFlow(map)) : "{" + flow(keys, value) + "}";
        boolean inPlace = start(old) < end(old) && lastOfBlock(old).isEmpty();
        return inPlace
                ? splice(start(old), end(old), written)
                : splice(afterColon, Math.max(afterColon, end(old)), " " + written);
    }

    String replaceKey(NodeTuple entry, String key) {
        return splice(start(entry.getKeyNode()), end(entry.getKeyNode()), YamlScalars.write(key, true));
    }

    String append(SequenceNode list, String value) {
        int end = end(last(list));
        if (isFlow(list)) {
            return insert(end, ", " + YamlScalars.write(value, true));
        }
        return insert(endOfLine(end), lineEnd + " ".repeat(column(list)) + "- " + YamlScalars.write(value, false));
    }

    String remove(MappingNode map, NodeTuple entry) {
        return remove(map, start(entry.getKeyNode()), end(entry.getValueNode()));
    }

    String remove(SequenceNode list, Node item) {
        return remove(list, start(item), end(item));
    }

    private String remove(CollectionNode<?> parent, int from, int to) {
        if (!isFlow(parent)) {
            int next = text.indexOf('\n', to);
            int first = text.lastIndexOf('\n', from - 1) + 1;
            int last = next < 0 ? text.length() : next + 1;
            // Indented any deeper, a comment could become a line of a block of text above it.
            String indent = " ".repeat(column(parent));
            return splice(
                    first,
                    last,
                    comments(first, last)
                            .map(comment -> indent + comment + lineEnd)
                            .collect(joining()));
        }
        String before = text.substring(0, from);
        String after = text.substring(to);
        return after.stripLeading().startsWith(",")
                ? before + after.stripLeading().substring(1).stripLeading()
                : before.replaceFirst(",\\s*\\z", "") + after;
    }

    /** Values are blanked first, since a # inside one starts no comment. */
    private Stream<String> comments(int from, int to) {
        char[] rest = text.toCharArray();
        LoadSettings settings =
                LoadSettings.builder().setBufferSize(text.length() + 1).build();
        for (Event event : new Parse(settings).parseString(text)) {
            if (event instanceof ScalarEvent) {
                Arrays.fill(
                        rest,
                        offset(event.getStartMark().orElseThrow()),
                        offset(event.getEndMark().orElseThrow()),
                        ' ');
            }
        }
        return COMMENT.matcher(new String(rest, from, to - from)).results().map(MatchResult::group);
    }

    private String block(List<String> keys, Writer value, int column) {
        String key = " ".repeat(column) + YamlScalars.write(keys.get(0), true) + ":";
        return keys.size() == 1
                ? key + " " + value.write(false)
                : key + lineEnd + block(keys.subList(1, keys.size()), value, column + INDENT);
    }

    private static String flow(List<String> keys, Writer value) {
        return YamlScalars.write(keys.get(0), true) + ": "
                + (keys.size() == 1 ? value.write(true) : "{" + flow(keys.subList(1, keys.size()), value) + "}");
    }

    private static boolean isFlow(CollectionNode<?> node) {
        return node.getFlowStyle() == FlowStyle.FLOW;
    }

    private static Optional<Node> lastOfBlock(Node node) {
        if (node instanceof MappingNode map && !isFlow(map)) {
            return Optional.of(last(map).getValueNode());
        }
        return node instanceof SequenceNode list && !isFlow(list) ? Optional.of(last(list)) : Optional.empty();
    }

    private static <T> T last(CollectionNode<T> node) {
        return node.getValue().get(node.getValue().size() - 1);
    }

    private static int column(Node node) {
        return node.getStartMark().orElseThrow().getColumn();
    }

    private int start(Node node) {
        return offset(node.getStartMark().orElseThrow());
    }

    /** The parser lets a block end where the next begins, after any comments; this is the end of its last value. */
    private int end(Node node) {
        return lastOfBlock(node)
                .map(this::end)
                .orElseGet(() -> text.substring(0, offset(node.getEndMark().orElseThrow()))
                        .stripTrailing()
                        .length());
    }

    private int offset(Mark mark) {
        return text.offsetByCodePoints(0, mark.getIndex());
    }

    private int endOfLine(int from) {
        int at = from;
        while (at < text.length() && text.charAt(at) != '\n' && text.charAt(at) != '\r') {
            at++;
        }
        return at;
    }

    private String insert(int at, String inserted) {
        return splice(at, at, inserted);
    }

    private String splice(int from, int to, String inserted) {
        return text.substring(0, from) + inserted + text.substring(to);
    }
}
