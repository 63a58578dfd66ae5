package dev.tidemark.internal.table.migration;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Splitter;
import com.google.common.collect.Streams;
import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.document.PathMatcher;
import dev.tidemark.internal.settings.FieldRules;
import dev.tidemark.internal.settings.Masks;
import dev.tidemark.internal.table.state.Fingerprint;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How an export's masks differ from those that a table was filled under.
 *
 * @param before null where that is not known, so that every rule counts as new
 */
public record MaskChange(@Nullable FieldRules before, FieldRules after) {

    public static MaskChange of(@Nullable Fingerprint filledBy, FieldRules after) {
        return new MaskChange(
                filledBy == null
                        ? null
                        : rules(after, filledBy.masked("include"), filledBy.masked("exclude"), filledBy.masked("hash")),
                after);
    }

    /** The rules that may cover values which are stored in the clear. */
    public FieldRules added() {
        FieldRules old = old();
        List<FieldPath> included = old.include().isEmpty() ? List.of(FieldPath.ROOT) : old.include();
        boolean narrowed = !outside(included, new PathMatcher(after.include())).isEmpty();
        return rules(
                after,
                narrowed ? after.include() : List.of(),
                outside(after.exclude(), Masks.excluded(old.exclude())),
                outside(outside(after.hash(), Masks.hashed(old.hash())), Masks.excluded(old.exclude())));
    }

    /**
     * The fields that the old {@code include} listed and the new one has nothing of. Empty if that is not all that is left
     * out now, since there was no old one, or a part of one of its fields stays.
     */
    Optional<List<FieldPath>> unlisted() {
        List<FieldPath> dropped = outside(old().include(), new PathMatcher(after.include()));
        boolean whole = !old().include().isEmpty()
                && dropped.stream().noneMatch(path -> after.include().stream().anyMatch(kept -> overlap(path, kept)));
        return whole ? Optional.of(dropped) : Optional.empty();
    }

    private static boolean overlap(FieldPath one, FieldPath other) {
        return Streams.zip(
                        Splitter.on('.').splitToStream(one.dotted()),
                        Splitter.on('.').splitToStream(other.dotted()),
                        (a, b) -> a.equals(b) || a.equals("*") || b.equals("*"))
                .allMatch(same -> same);
    }

    /** Rules that leave out whatever the old ones masked and the new ones do not. */
    public FieldRules lifted() {
        FieldRules old = old();
        List<FieldPath> included = after.include().isEmpty() ? List.of(FieldPath.ROOT) : after.include();
        boolean widened = !outside(included, new PathMatcher(old.include())).isEmpty();
        List<FieldPath> paths = Stream.concat(
                        old.exclude().stream(), outside(old.hash(), Masks.hashed(after.hash())).stream())
                .toList();
        return rules(
                after, widened ? old.include() : List.of(), outside(paths, Masks.excluded(after.exclude())), List.of());
    }

    public FieldRules old() {
        return requireNonNullElse(before, FieldRules.NONE);
    }

    public static boolean masksAnything(FieldRules rules) {
        return !rules.include().isEmpty()
                || !rules.exclude().isEmpty()
                || !rules.hash().isEmpty();
    }

    /** Masks alone, under the hash key of the first. */
    static FieldRules rules(FieldRules keyed, List<FieldPath> include, List<FieldPath> exclude, List<FieldPath> hash) {
        return new FieldRules(
                include, exclude, hash, hash.isEmpty() ? null : keyed.hashKey(), Map.of(), Map.of(), keyed.newFields());
    }

    private static List<FieldPath> outside(List<FieldPath> paths, PathMatcher rules) {
        return paths.stream()
                .filter(path -> !rules.enter(path).matched())
                .distinct()
                .toList();
    }
}
