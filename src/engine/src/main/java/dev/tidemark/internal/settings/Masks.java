package dev.tidemark.internal.settings;

import com.google.common.base.Splitter;
import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.document.PathMatcher;
import java.util.List;
import java.util.stream.Stream;

/**
 * Decides what an export's {@code exclude} and {@code hash} rules cover. Whatever copies a value from a document to any
 * other place than its column asks here. It needs no secret, so a contradiction is refused when the file is read.
 */
public final class Masks {

    public enum Mask {
        NONE,
        HASHED,
        EXCLUDED
    }

    private final FieldRules rules;
    private final List<FieldPath> key;
    private final boolean named;
    private final List<FieldPath> wildcards;
    private final List<FieldPath> edgeFields;

    /**
     * @param wildcards the fields, such as <code>{uid}</code>, that the source takes from a document's name
     * @param edgeFields the fields, beside the cursor, whose values the source writes into the edges of batches;
     *     {@link FieldPath#ID} stands for the name
     */
    private Masks(Export export, List<FieldPath> wildcards, List<FieldPath> edgeFields) {
        this.rules = export.fields();
        this.key = export.key();
        this.named = !export.source().isFiles();
        this.wildcards = wildcards;
        this.edgeFields = edgeFields;
    }

    private Masks(Masks other, FieldRules rules, List<FieldPath> key) {
        this.rules = rules;
        this.key = key;
        this.named = other.named;
        this.wildcards = other.wildcards;
        this.edgeFields = other.edgeFields;
    }

    /** For the same source under other settings, such as those that filled a table. */
    public Masks under(FieldRules otherRules, List<FieldPath> otherKey) {
        return new Masks(this, otherRules, otherKey);
    }

    public static Masks of(Export export) {
        return export.source()
                .paths()
                .map(paths -> new Masks(
                        export,
                        paths.wildcards().stream().map(FieldPath::of).toList(),
                        Stream.concat(Stream.of(FieldPath.ID), paths.orderedBy().stream())
                                .toList()))
                .orElseGet(() -> new Masks(export, List.of(), List.of()));
    }

    public static PathMatcher excluded(List<FieldPath> rules) {
        return new PathMatcher(rules.stream().flatMap(Masks::spellings).toList());
    }

    /**
     * A wildcard can be hashed under the name of its column. That does not hold for {@code exclude}, where the bare name
     * drops a stored copy of the wildcard's value.
     */
    public static PathMatcher hashed(List<FieldPath> rules) {
        return new PathMatcher(rules.stream()
                .flatMap(rule -> Stream.concat(spellings(rule), Stream.of(rule.asWildcard())))
                .toList());
    }

    public List<FieldPath> wildcards() {
        return wildcards;
    }

    /** By a rule for the field, or for an object around it. */
    public Mask on(FieldPath field) {
        if (excluded(rules.exclude()).enter(field).matched()) {
            return Mask.EXCLUDED;
        }
        return hashed(rules.hash()).enter(field).matched() ? Mask.HASHED : Mask.NONE;
    }

    /** For a document's own id. */
    public Mask onId() {
        return on(FieldPath.ID);
    }

    /**
     * For a document's whole name, which is masked when any part is. Its hash shows no part, so it may stand for a name
     * with an excluded part too, if the export has a hash key.
     */
    public Mask onName() {
        if (nameParts().allMatch(part -> on(part) == Mask.NONE)) {
            return Mask.NONE;
        }
        return rules.hashKey() == null ? Mask.EXCLUDED : Mask.HASHED;
    }

    /** For the edges of batches, which plans store. {@link Mask#HASHED} says that there is a key to seal them with. */
    public Mask onEdges() {
        boolean masked = edgeFields.stream()
                .anyMatch(field -> field.equals(FieldPath.ID)
                        ? onName() != Mask.NONE
                        : !excluded(rules.exclude()).enter(field).exhausted()
                                || !hashed(rules.hash()).enter(field).exhausted());
        return !masked ? Mask.NONE : rules.hashKey() == null ? Mask.EXCLUDED : Mask.HASHED;
    }

    /**
     * Whether {@code _key}, {@code _id} or a wildcard is masked otherwise than in format 1, which only hashed what a rule
     * spelt out. Rows of that format then have other keys, or show what is masked.
     */
    public boolean exceedFormatOne() {
        PathMatcher spelt = new PathMatcher(rules.hash());
        return key.stream()
                        .anyMatch(field ->
                                on(field) == Mask.HASHED && !spelt.enter(field).matched())
                || (named
                        && nameParts()
                                .anyMatch(part -> on(part) != (rules.hash().contains(part) ? Mask.HASHED : Mask.NONE)));
    }

    /** A collection group has no wildcards, and a rule that names one still says that the path is not to show. */
    private Stream<FieldPath> nameParts() {
        return Stream.of(List.of(FieldPath.ID), wildcards, rules.hash(), rules.exclude())
                .flatMap(List::stream)
                .filter(path -> path.equals(FieldPath.ID) || isWildcard(path));
    }

    private static boolean isWildcard(FieldPath path) {
        return path.dotted().matches("\\{[^{}]+}");
    }

    /** Elasticsearch takes the dots in a name as nesting, so a rule for the name has to cover that as well. */
    private static Stream<FieldPath> spellings(FieldPath rule) {
        return Stream.of(rule, new FieldPath(Splitter.on('.').splitToList(rule.dotted())))
                .distinct();
    }
}
