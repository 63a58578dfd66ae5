package dev.tidemark.workbench.editing;

import com.google.common.base.Splitter;
import dev.tidemark.api.CommonCode;
import dev.tidemark.internal.document.ColumnType;
import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.exportfile.SetKeys;
import dev.tidemark.internal.settings.FieldRules;
import dev.tidemark.internal.settings.Units;
import dev.tidemark.workbench.form.FormItem;
import dev.tidemark.workbench.operations.Operations;
import dev.tidemark.workbench.secrets.Vault;
import dev.tidemark.workbench.yaml.YamlText;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The edits that the window makes to an export's text. A field is named as in a preview's {@code source}. Immutable, and
 * touches no file: give the result to {@link Exports#save} or {@link Operations#preview}, which judge the values.
 *
 * <p>For a member of a file of many, it reads the member's override and then the file, and writes the override.
 *
 * @param yaml the whole file
 * @param own the path of the member's override; empty for the file itself
 */
public record ExportText(YamlText yaml, List<String> own) {
    /** What {@link #withType} takes, alone or after {@code REPEATED}. */
    public static final List<String> TYPES = Stream.concat(
                    Stream.of(ColumnType.values())
                            .filter(type -> type != ColumnType.OTHER)
                            .map(ColumnType::name),
                    Stream.of(FieldRules.TypeOverride.SECONDS))
            .toList();

    private static final List<String> CURSOR = List.of("cursor");
    private static final List<String> EXCLUDE = List.of("fields", "exclude");
    private static final List<String> HASH = List.of("fields", "hash");
    private static final List<String> CHILDREN = List.of("views", "children");
    private static final List<String> HASH_KEY = List.of("fields", "hashKey");

    private static final List<String> EXCEPT = List.of("source", SetKeys.EXCEPT.name());

    public ExportText(YamlText yaml) {
        this(yaml, List.of());
    }

    public static ExportText of(String text, ExportRef ref) {
        YamlText yaml = YamlText.of(text, ref.file());
        String member = ref.member();
        return new ExportText(yaml, member == null ? List.of() : TextLayer.placeOf(member, yaml));
    }

    /** The single value that holds at the path, such as {@code ["schedule", "run"]}, even if it is written in short. */
    public Optional<String> get(List<String> path) {
        return list(path).stream().findFirst();
    }

    /** The values that hold at the path. A single value counts as a list of one. */
    public List<String> list(List<String> path) {
        return layer().list(path);
    }

    /** The keys of the map at the path. */
    public List<String> keys(List<String> path) {
        return Stream.concat(yaml.keys(path).stream(), yaml.keys(at(path)).stream())
                .distinct()
                .toList();
    }

    public String text() {
        return yaml.text();
    }

    /**
     * Any single setting, such as {@code ["destination", "mode"]}. A null or blank value removes it, so that a member has
     * the file's again.
     */
    public ExportText with(List<String> path, @Nullable String value) {
        boolean removes = value == null || value.isBlank();
        if (!own.isEmpty() && !layer().has(path) && (removes || list(path).equals(List.of(value)))) {
            // A form writes all its fields, and those that nobody changed should keep following the file.
            return removes ? changed(yaml.remove(at(path))) : this;
        }
        YamlText spelledOut = path.size() > 1 ? layer().spelledOut(path.get(0)) : yaml;
        return changed(value == null || removes ? spelledOut.remove(at(path)) : spelledOut.set(at(path), value));
    }

    /** What the field of a form shows. */
    public String valueOf(FormItem item) {
        List<String> path = spelled(item);
        List<String> values = list(path);
        return values.isEmpty() && item.isShorthand()
                ? get(path.subList(0, path.size() - 1)).orElse("")
                : String.join(", ", values);
    }

    /** A shorthand keeps the form in which it is written, and emptying it removes its section. */
    public ExportText with(FormItem item, String value) {
        List<String> path = spelled(item);
        List<String> section = path.subList(0, path.size() - 1);
        if (!own.isEmpty() && value.strip().equals(valueOf(item))) {
            return this;
        } else if (item.isList() && value.contains(",")) {
            return changed(yaml.set(
                    at(path), Splitter.on(',').trimResults().omitEmptyStrings().splitToList(value)));
        }
        return with(
                item.isShorthand() && (value.isBlank() || yaml.keys(at(section)).isEmpty()) ? section : path,
                value.strip());
    }

    /** Whether the file has a map or a list where the field holds one value, so that typing there would discard it. */
    public boolean isBeyond(FormItem item) {
        List<String> path = spelled(item);
        return !item.isList() && Stream.of(path, at(path)).anyMatch(yaml::isCollection);
    }

    /** Leaves a collection out of a file of many. */
    public ExportText withExcepted(String path) {
        return yaml.list(EXCEPT).contains(path) ? this : changed(yaml.addItem(EXCEPT, path));
    }

    public ExportText withBatchBytes(long bytes) {
        return with(List.of("batch", "size"), Units.writeBytes(bytes));
    }

    public ExportText withBatchDocuments(long documents) {
        return with(List.of("batch", "documents"), Long.toString(documents));
    }

    public ExportText withLookback(Duration lookback) {
        return with(List.of("cursor", "lookback"), Units.writeDuration(lookback));
    }

    public ExportText withMode(String mode) {
        return with(List.of("destination", "mode"), mode);
    }

    /** @param field null for full scans */
    public ExportText withCursor(@Nullable String field) {
        return field == null || field.isBlank()
                ? with(CURSOR, own.isEmpty() ? null : SetKeys.NO_CURSOR)
                : with(List.of("cursor", "field"), field);
    }

    /** Excluded fields are absent from a preview, so a list of them comes from here. */
    public List<String> excluded() {
        return list(EXCLUDE);
    }

    public List<String> hashed() {
        return list(HASH);
    }

    /** The arrays and maps that have a view. */
    public List<String> viewed() {
        return list(CHILDREN);
    }

    public Optional<String> nameOf(String field) {
        return get(rule("rename", field));
    }

    public Optional<String> typeOf(String field) {
        return get(rule("types", field));
    }

    public ExportText withExcluded(String field, boolean excluded) {
        return changed(listing(EXCLUDE, field, excluded));
    }

    /** @param hashKey from {@link Vault#hashKeyReference()}; written only if the export has no key yet */
    public ExportText withHashed(String field, String hashKey) {
        YamlText listed = listing(HASH, field, true);
        return changed(get(HASH_KEY).isPresent() ? listed : listed.set(at(HASH_KEY), hashKey));
    }

    public ExportText withoutHash(String field) {
        return changed(listing(HASH, field, false));
    }

    public ExportText withView(String field, boolean viewed) {
        return changed(listing(CHILDREN, field, viewed));
    }

    /** @param column null for the name that Tidemark derives */
    public ExportText withName(String field, @Nullable String column) {
        return with(rule("rename", field), column);
    }

    /** @param type null for the type that Tidemark finds */
    public ExportText withType(String field, @Nullable String type) {
        return with(rule("types", field), type);
    }

    /** An unload's source takes its keys in any letter case, and refuses one that it finds twice. */
    private List<String> spelled(FormItem item) {
        List<String> path = item.path();
        if (path.size() != 2 || !path.get(0).equals("source")) {
            return path;
        }
        return List.of(
                path.get(0),
                yaml.keys(path.subList(0, 1)).stream()
                        .filter(path.get(1)::equalsIgnoreCase)
                        .findFirst()
                        .orElse(path.get(1)));
    }

    /** A member's masks add to the file's, and its other lists take the place of the file's. */
    private YamlText listing(List<String> path, String field, boolean listed) {
        List<String> items = list(path);
        List<String> others = items.stream().filter(item -> !same(item, field)).toList();
        if (listed == (others.size() < items.size())) {
            return yaml;
        }
        boolean adds = TextLayer.addsUp(path);
        boolean inherits = !own.isEmpty() && !yaml.list(path).isEmpty();
        if (!listed
                && inherits
                && (adds ? yaml.list(path).stream().anyMatch(item -> same(item, field)) : others.isEmpty())) {
            throw CommonCode.INVALID_SETTING.needsFix(
                    String.join(".", path) + " of the whole file applies to this member, which cannot take it back.",
                    "Change it for the whole file, and give it to the members that need it.");
        } else if (inherits && !adds) {
            return yaml.set(
                    at(path),
                    listed ? Stream.concat(items.stream(), Stream.of(field)).toList() : others);
        }
        return listed ? yaml.addItem(at(path), field) : yaml.removeItems(at(path), item -> same(item, field));
    }

    private List<String> at(List<String> path) {
        return layer().at(path);
    }

    private TextLayer layer() {
        return new TextLayer(yaml, own);
    }

    private ExportText changed(YamlText other) {
        return new ExportText(other, own);
    }

    private List<String> rule(String kind, String field) {
        String spelling = keys(List.of("fields", kind)).stream()
                .filter(key -> same(key, field))
                .findFirst()
                .orElse(field);
        return List.of("fields", kind, spelling);
    }

    /** A name may be written with or without backticks. */
    private static boolean same(String one, String other) {
        try {
            return FieldPath.parse(one).equals(FieldPath.parse(other));
        } catch (IllegalArgumentException e) {
            return one.equals(other);
        }
    }
}
