package dev.tidemark.workbench.editing;

import com.google.common.base.Splitter;
import dev.tidemark.internal.document.ColumnType;
import dev.tidemark.internal.document.FieldPath;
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
 */
public record ExportText(YamlText yaml) {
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

    public static ExportText of(String text, ExportRef ref) {
        return new ExportText(YamlText.of(text, ref.file()));
    }

    public String text() {
        return yaml.text();
    }

    /** Any single setting, such as {@code ["destination", "mode"]}. A null or blank value removes it. */
    public ExportText with(List<String> path, @Nullable String value) {
        YamlText spelledOut = path.size() > 1 && path.get(0).equals("cursor")
                ? yaml.get(CURSOR)
                        .map(field -> yaml.set(List.of("cursor", "field"), field))
                        .orElse(yaml)
                : yaml;
        return new ExportText(value == null || value.isBlank() ? spelledOut.remove(path) : spelledOut.set(path, value));
    }

    /** What the field of a form shows. */
    public String valueOf(FormItem item) {
        List<String> path = spelled(item);
        List<String> values = yaml.list(path);
        return values.isEmpty() && item.isShorthand()
                ? yaml.get(path.subList(0, path.size() - 1)).orElse("")
                : String.join(", ", values);
    }

    /** A shorthand keeps the form in which it is written, and emptying it removes its section. */
    public ExportText with(FormItem item, String value) {
        List<String> path = spelled(item);
        List<String> section = path.subList(0, path.size() - 1);
        if (item.isList() && value.contains(",")) {
            return new ExportText(yaml.set(
                    path, Splitter.on(',').trimResults().omitEmptyStrings().splitToList(value)));
        }
        return with(
                item.isShorthand() && (value.isBlank() || yaml.keys(section).isEmpty()) ? section : path,
                value.strip());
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
        return field == null || field.isBlank() ? with(CURSOR, null) : with(List.of("cursor", "field"), field);
    }

    /** Excluded fields are absent from a preview, so a list of them comes from here. */
    public List<String> excluded() {
        return yaml.list(EXCLUDE);
    }

    public List<String> hashed() {
        return yaml.list(HASH);
    }

    /** The arrays and maps that have a view. */
    public List<String> viewed() {
        return yaml.list(CHILDREN);
    }

    public Optional<String> nameOf(String field) {
        return yaml.get(rule("rename", field));
    }

    public Optional<String> typeOf(String field) {
        return yaml.get(rule("types", field));
    }

    public ExportText withExcluded(String field, boolean excluded) {
        return new ExportText(listing(EXCLUDE, field, excluded));
    }

    /** @param hashKey from {@link Vault#hashKeyReference()}; written only if the export has no key yet */
    public ExportText withHashed(String field, String hashKey) {
        YamlText listed = listing(HASH, field, true);
        return new ExportText(listed.get(HASH_KEY).isPresent() ? listed : listed.set(HASH_KEY, hashKey));
    }

    public ExportText withoutHash(String field) {
        return new ExportText(listing(HASH, field, false));
    }

    public ExportText withView(String field, boolean viewed) {
        return new ExportText(listing(CHILDREN, field, viewed));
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

    private YamlText listing(List<String> path, String field, boolean listed) {
        if (!listed) {
            return yaml.removeItems(path, item -> same(item, field));
        }
        return yaml.list(path).stream().anyMatch(item -> same(item, field)) ? yaml : yaml.addItem(path, field);
    }

    private List<String> rule(String kind, String field) {
        String spelling = yaml.keys(List.of("fields", kind)).stream()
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
