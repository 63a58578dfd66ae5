package dev.tidemark.internal.exportfile;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import dev.tidemark.internal.settings.key.Section;
import dev.tidemark.internal.settings.yaml.Setting;
import dev.tidemark.internal.spi.CatalogType;
import dev.tidemark.internal.spi.source.Catalog;
import dev.tidemark.internal.support.Globs;
import dev.tidemark.internal.support.Json;
import dev.tidemark.internal.support.Words;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Which collections a file takes, what it calls them, and which of its overrides are theirs. It makes no call. */
public final class MemberSelection {
    private static final CharMatcher PATTERN_SIGNS = CharMatcher.anyOf("*{/,");

    /** What a reindex or a copy usually adds to a name. */
    private static final Pattern EDITION =
            Pattern.compile("(?i)(?:[-_.]?v?\\d{1,14}|[-_.](?:new|old|copy|backup|reindexed)){1,4}$");

    private final CatalogType<?> type;
    private final List<String> patterns;
    private final List<Rule> exceptions;
    private final List<Rule> overrides;

    /** The overrides that give a name, with that name. */
    private final Map<Rule, String> givenNames = new LinkedHashMap<>();

    /** Every rule is held against every path. */
    private final Map<String, String> derivedNames = new ConcurrentHashMap<>();

    /**
     * An item of {@code except} or a key of {@code overrides}.
     *
     * @param text a member's name, or a path or pattern. With a slash in front it is never a name
     */
    public record Rule(String text, Setting setting) {
        private String path() {
            return text.startsWith("/") ? text.substring(1) : text;
        }
    }

    MemberSelection(CatalogType<?> type, Section source, Map<String, Setting> overrides) {
        this.type = type;
        this.patterns = source.get(type.membersKey()).stream().distinct().toList();
        this.exceptions = source.written(SetKeys.EXCEPT).stream()
                .flatMap(list -> list.items().stream())
                .map(item -> new Rule(item.text(), item))
                .toList();
        this.overrides = overrides.entrySet().stream()
                .map(entry -> new Rule(entry.getKey().strip(), entry.getValue()))
                .toList();
        this.overrides.forEach(rule -> givenName(rule).ifPresent(name -> givenNames.put(rule, name)));
        if (patterns.isEmpty()) {
            throw source.error(type.membersKey(), "is empty.", "Name some, or write \"*\" for all.");
        }
    }

    public List<String> patterns() {
        return patterns;
    }

    /** Whether some of the members can only be found by a search. */
    public boolean needsSearch() {
        return patterns.stream().anyMatch(type::needsSearch);
    }

    /** Whether a listing without a search has the path if it exists. */
    public boolean isAlwaysListed(String path) {
        return !path.contains("/")
                || patterns.stream().anyMatch(pattern -> !type.needsSearch(pattern) && type.matches(pattern, path));
    }

    public boolean takes(String path) {
        return patterns.stream().anyMatch(pattern -> yields(pattern, path)) && !excepts(path);
    }

    public boolean excepts(String path) {
        return exceptions.stream().anyMatch(rule -> covers(rule, path));
    }

    /** The path as the file spells it, if the file names it and does not merely match it. */
    public Optional<String> named(String path) {
        String shape = MemberNames.shape(path);
        return patterns.stream()
                .filter(pattern -> MemberNames.shape(pattern).equals(shape))
                .findFirst();
    }

    public String nameOf(String path) {
        return givenNames.entrySet().stream()
                .filter(given -> fits(given.getKey(), path))
                .map(Map.Entry::getValue)
                .reduce((first, later) -> later)
                .orElseGet(() -> derivedName(path));
    }

    /** Changes with the patterns and the exceptions. */
    public String digest() {
        return Words.digest(
                Json.write(List.of(patterns, exceptions.stream().map(Rule::text).toList())), 12);
    }

    public boolean hasMatch(Rule rule, String path) {
        return exceptions.contains(rule) ? covers(rule, path) : applies(rule, path);
    }

    /** The paths that an exception leaves out by their name, although it is also the very path of another. */
    public Map<String, Rule> exceptedByNamesake(Collection<String> paths) {
        Map<String, Rule> found = new TreeMap<>();
        for (Rule rule :
                exceptions.stream().filter(rule -> paths.contains(rule.text())).toList()) {
            paths.stream()
                    .filter(path -> rule.text().equals(nameOf(path)))
                    .filter(path -> exceptions.stream().noneMatch(any -> type.covers(any.path(), path)))
                    .forEach(path -> found.put(path, rule));
        }
        return found;
    }

    /** The overrides and exceptions that fit none of these paths. */
    public List<Rule> unmatched(Collection<String> paths) {
        List<Rule> idle = exceptions.stream()
                .filter(rule -> paths.stream().noneMatch(path -> covers(rule, path)))
                .toList();
        return Stream.concat(
                        // Nothing is looked for below a collection that is left out.
                        idle.stream()
                                .filter(rule -> exceptions.stream()
                                        .noneMatch(other -> !idle.contains(other) && covers(other, rule.path()))),
                        overrides.stream().filter(rule -> paths.stream().noneMatch(path -> applies(rule, path))))
                .toList();
    }

    /**
     * Whether the path takes in indices of one of the others, and a rule for that one misses it. A dated series gets
     * another pattern, and so another name, when an index that starts like it comes or goes. The same holds for
     * the masks of one that the path looks like an edition of, as {@code users_v2} does of {@code users}.
     */
    public boolean escapesRules(String path, Collection<String> others) {
        String stem = stem(path);
        return others.stream()
                        .filter(other -> stem(other).equals(stem))
                        .anyMatch(other -> overrides.stream()
                                .anyMatch(rule -> masks(rule) && applies(rule, other) && !applies(rule, path)))
                || others.stream()
                        .filter(other -> (other.contains("*") && Globs.matches(other, path))
                                || (path.contains("*") && Globs.matches(path, other)))
                        .anyMatch(other -> Stream.concat(exceptions.stream(), overrides.stream())
                                .anyMatch(rule -> hasMatch(rule, other) && !hasMatch(rule, path)));
    }

    /** The overrides that fit none of these paths, although they mask something. */
    public List<Rule> unusedMasks(Collection<String> paths) {
        return overrides.stream()
                .filter(MemberSelection::masks)
                .filter(rule -> paths.stream().noneMatch(path -> applies(rule, path)))
                .toList();
    }

    List<Rule> overrides() {
        return overrides;
    }

    /** In the order of the file, but those for this member alone come last, and so have the last word. */
    List<Setting> overridesOf(String path) {
        return overrides.stream()
                .filter(rule -> applies(rule, path))
                .sorted(Comparator.comparing(rule -> !rule.text().contains("*")))
                .map(Rule::setting)
                .toList();
    }

    /** The name that the path gives still counts after a member was given another, so that renaming loses no mask. */
    private boolean applies(Rule rule, String path) {
        return rule.text().equals(derivedName(path))
                || fits(rule, path)
                || (givenNames.containsValue(rule.text()) && rule.text().equals(nameOf(path)));
    }

    /** A file that the window has edited may have an override for each of hundreds of members, and most are plain. */
    private boolean fits(Rule rule, String path) {
        return PATTERN_SIGNS.matchesAnyOf(rule.path())
                ? type.matches(rule.path(), path)
                : rule.path().equals(path);
    }

    /** A pattern of indices is itself one member, and not one for each index. */
    private boolean yields(String pattern, String path) {
        return (type.hasChildren() || Catalog.isEverything(pattern))
                ? type.matches(pattern, path)
                : pattern.equals(path);
    }

    private String derivedName(String path) {
        return derivedNames.computeIfAbsent(path, MemberNames::of);
    }

    private boolean covers(Rule rule, String path) {
        if (type.covers(rule.path(), path)) {
            return true;
        }
        List<String> segments = Splitter.on('/').splitToList(path);
        return IntStream.iterate(1, length -> length <= segments.size(), length -> length + 2)
                .mapToObj(length -> String.join("/", segments.subList(0, length)))
                .anyMatch(above -> rule.text().equals(nameOf(above)));
    }

    private static String stem(String path) {
        return EDITION.matcher(path).replaceFirst("");
    }

    private static Optional<String> givenName(Rule override) {
        return override.setting().isNull() ? Optional.empty() : new Section(override.setting()).find(SetKeys.NAME);
    }

    private static boolean masks(Rule override) {
        Setting fields = Layers.written(override.setting()).get(ExportKeys.FIELDS.name());
        return fields != null && Stream.of("include", "exclude", "hash").anyMatch(Layers.written(fields)::containsKey);
    }
}
