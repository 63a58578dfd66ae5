package dev.tidemark.internal.settings.yaml;

import dev.tidemark.api.CommonCode;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.support.TextFiles;
import dev.tidemark.internal.support.Words;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import org.snakeyaml.engine.v2.common.Anchor;
import org.snakeyaml.engine.v2.events.AliasEvent;
import org.snakeyaml.engine.v2.events.CollectionEndEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.NodeEvent;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.parser.Parser;

/**
 * Measures YAML as it would be with every alias written out, and refuses it at the first event that passes a limit. That
 * is before the library merges keys, which it would do for ever in a map that merges itself.
 */
final class BoundedParser implements Parser {
    /** Leaves room for a query with the 65,536 terms that Elasticsearch takes. */
    static final int MOST_VALUES = 100_000;

    private static final int MOST_LEVELS = 100;

    private final Parser parser;
    private final Path file;
    private final Map<Anchor, Extent> anchors = new HashMap<>();
    private final Deque<Extent> open = new ArrayDeque<>();
    private long values;
    private long characters;

    /** The size of one value with all that it holds. */
    private static final class Extent {
        long values = 1;
        long characters;
        int levels;
    }

    BoundedParser(Parser parser, Path file) {
        this.parser = parser;
        this.file = file;
    }

    @Override
    public boolean checkEvent(Event.ID id) {
        return parser.checkEvent(id);
    }

    @Override
    public Event peekEvent() {
        return parser.peekEvent();
    }

    @Override
    public boolean hasNext() {
        return parser.hasNext();
    }

    @Override
    public Event next() {
        Event event = parser.next();
        if (event instanceof AliasEvent alias) {
            Extent target = anchors.getOrDefault(alias.getAlias(), new Extent());
            if (open.contains(target)) {
                throw refusal(
                        event,
                        "an alias stands inside its own anchor, so the settings nest more than 100 levels deep.",
                        "Remove the alias.");
            }
            count(target, event);
            addToParent(target);
        } else if (event instanceof NodeEvent node) {
            Extent extent = new Extent();
            extent.characters =
                    event instanceof ScalarEvent scalar ? scalar.getValue().length() : 0;
            node.getAnchor().ifPresent(anchor -> anchors.put(anchor, extent));
            count(extent, event);
            if (event instanceof ScalarEvent) {
                addToParent(extent);
            } else {
                open.push(extent);
            }
        } else if (event instanceof CollectionEndEvent) {
            addToParent(open.pop());
        }
        return event;
    }

    private void count(Extent extent, Event event) {
        values += extent.values;
        characters += extent.characters;
        if (open.size() + extent.levels > MOST_LEVELS) {
            throw refusal(event, "the settings nest more than 100 levels deep.", "Flatten them.");
        } else if (values > MOST_VALUES) {
            throw refusal(
                    event,
                    "the settings pass the limit of " + Words.count(MOST_VALUES, "value") + ", aliases written out.",
                    "Shorten the lists. In a path, * stands for any one name.");
        } else if (characters > TextFiles.SIZE_LIMIT) {
            throw refusal(event, "the settings pass the limit of 3 MB, aliases written out.", "Use fewer aliases.");
        }
    }

    private void addToParent(Extent child) {
        Extent parent = open.peek();
        if (parent != null) {
            parent.values += child.values;
            parent.characters += child.characters;
            parent.levels = Math.max(parent.levels, child.levels + 1);
        }
    }

    private TidemarkException refusal(Event event, String problem, String remedy) {
        int line = event.getStartMark().map(mark -> mark.getLine() + 1).orElse(1);
        return CommonCode.INVALID_SETTING.needsFix(file + ", line " + line + ": " + problem, remedy);
    }
}
