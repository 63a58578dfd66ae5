package dev.tidemark.internal.document;

import com.google.common.base.Splitter;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Follows a document's names through a list of paths, in which {@code *} is any name. */
public record PathMatcher(List<FieldPath> rest) {

    /** A path has ended, so the field and all within it match. */
    public boolean matched() {
        for (FieldPath path : rest) {
            if (path.segments().isEmpty()) {
                return true;
            }
        }
        return false;
    }

    public boolean exhausted() {
        return rest.isEmpty();
    }

    /** Flattened logs write {@code a.b} as one name. A rule that missed that spelling would leak the value. */
    public PathMatcher enter(String name) {
        PathMatcher whole = step(name);
        if (rest.isEmpty() || name.indexOf('.') < 0) {
            return whole;
        }
        PathMatcher byParts = this;
        for (String part : Splitter.on('.').split(name)) {
            byParts = byParts.step(part);
        }
        return new PathMatcher(Stream.concat(whole.rest.stream(), byParts.rest.stream())
                .distinct()
                .toList());
    }

    /** Where the matcher stands at a field, in each of the spellings that {@link FieldPath#find} accepts. */
    public PathMatcher enter(FieldPath field) {
        List<String> names = field.segments();
        List<FieldPath> reached = new ArrayList<>();
        PathMatcher outer = this;
        for (int i = 0; i < names.size(); i++) {
            reached.addAll(outer.enter(String.join(".", names.subList(i, names.size()))).rest);
            outer = outer.enter(names.get(i));
        }
        return new PathMatcher(reached);
    }

    private PathMatcher step(String name) {
        if (rest.isEmpty()) {
            return this;
        }
        List<FieldPath> next = new ArrayList<>(0);
        for (FieldPath path : rest) {
            List<String> segments = path.segments();
            if (segments.isEmpty()) {
                next.add(path);
            } else if (segments.get(0).equals(name) || segments.get(0).equals("*")) {
                next.add(new FieldPath(segments.subList(1, segments.size())));
            }
        }
        return new PathMatcher(next);
    }

    public boolean occursIn(Value value) {
        if (matched() || exhausted()) {
            return !exhausted();
        } else if (value instanceof Value.Array array) {
            return array.items().stream().anyMatch(this::occursIn);
        }
        return value instanceof Value.Struct struct
                && struct.fields().entrySet().stream()
                        .anyMatch(field -> enter(field.getKey()).occursIn(field.getValue()));
    }
}
