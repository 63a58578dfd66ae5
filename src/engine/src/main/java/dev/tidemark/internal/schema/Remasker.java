package dev.tidemark.internal.schema;

import static java.util.Objects.requireNonNull;

import dev.tidemark.internal.document.PathMatcher;
import dev.tidemark.internal.document.Value;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Applies further masks to values that are stored already, and hashes none twice.
 *
 * @param masker with the rules that are new
 * @param hashedBefore null where nothing tells which rules the values were written under
 */
public record Remasker(Masker masker, @Nullable PathMatcher hashedBefore) {
    /** What a hash looks like, in Java's syntax and in RE2's. */
    public static final String HASH = "^[0-9a-f]{64}$";

    private static final Predicate<String> IS_HASH = Pattern.compile(HASH).asMatchPredicate();

    public Value.Struct apply(Value.Struct stored) {
        return (Value.Struct) keepingHashes(masker.apply(stored), stored, hashedBefore);
    }

    public String hash(String text) {
        return hashedBefore == null && IS_HASH.test(text) ? text : masker.hash(text);
    }

    private static Value keepingHashes(Value masked, Value stored, @Nullable PathMatcher hashed) {
        if (hashed != null && hashed.exhausted()) {
            return masked;
        } else if (masked instanceof Value.Struct after && stored instanceof Value.Struct before) {
            Map<String, Value> fields = new LinkedHashMap<>();
            after.fields()
                    .forEach((name, value) -> fields.put(
                            name,
                            keepingHashes(
                                    value,
                                    requireNonNull(before.fields().get(name)),
                                    hashed == null ? null : hashed.enter(name))));
            return new Value.Struct(fields);
        } else if (masked instanceof Value.Array after && stored instanceof Value.Array before) {
            return new Value.Array(IntStream.range(0, after.items().size())
                    .mapToObj(i ->
                            keepingHashes(after.items().get(i), before.items().get(i), hashed))
                    .toList());
        }
        boolean isHash =
                stored instanceof Value.Text text && IS_HASH.test(text.value()) && (hashed == null || hashed.matched());
        return isHash && masked instanceof Value.Text ? stored : masked;
    }
}
