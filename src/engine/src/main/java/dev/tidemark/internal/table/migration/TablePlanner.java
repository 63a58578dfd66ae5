package dev.tidemark.internal.table.migration;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.tidemark.api.Migration;
import dev.tidemark.api.Migration.Kind;
import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.document.JsonValues;
import dev.tidemark.internal.document.PathMatcher;
import dev.tidemark.internal.document.Value;
import dev.tidemark.internal.schema.ExtraPlace;
import dev.tidemark.internal.schema.Field;
import dev.tidemark.internal.schema.MaskPosition;
import dev.tidemark.internal.schema.OwnColumns;
import dev.tidemark.internal.schema.Reshaping;
import dev.tidemark.internal.schema.Schema;
import dev.tidemark.internal.schema.StoredFields;
import dev.tidemark.internal.schema.StoredValues;
import dev.tidemark.internal.settings.Export;
import dev.tidemark.internal.settings.FieldRules;
import dev.tidemark.internal.settings.Masks;
import dev.tidemark.internal.spi.warehouse.Warehouse;
import dev.tidemark.internal.support.Words;
import dev.tidemark.internal.table.ManagedTable;
import dev.tidemark.internal.table.state.Fingerprint;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the steps for one table. It counts their rows with one query. */
public final class TablePlanner {
    private static final int EXTRAS_TRIED = 500;

    /** @param always even if no row is concerned, since a column changes */
    private record Draft(Kind kind, String field, String condition, boolean always, Function<String, String> words) {}

    private final Warehouse warehouse;
    private final StoredTable table;
    private final FieldRules rules;
    private final StoredFields fields;
    private final JsonTexts texts;
    private final MaskChange masks;
    private final boolean transformed;
    private final FieldRules added;
    private final KeyChange keys;
    private final ValueSearch search;
    private final boolean clearsCursor;
    private final Reshaping reshaping;

    public TablePlanner(ManagedTable managed, StoredTable table) {
        Export export = managed.export();
        this.warehouse = managed.warehouse();
        this.table = table;
        this.rules = table.isBackup() ? FieldRules.NONE : export.fields();
        this.fields = StoredFields.of(table.dataColumns(), table.map(), export.fields(), warehouse.dialect()::stored);
        this.texts = JsonTexts.of(table, fields);
        this.masks =
                MaskChange.of(hasMasksAsStated(export, table.filledBy()) ? table.filledBy() : null, export.fields());
        Fingerprint filledBy = table.filledBy();
        this.transformed = (filledBy == null || filledBy.transformed() == null)
                ? export.transform() != null
                : filledBy.transformed();
        this.added = sparingOthers(transformed ? sparingTransformed(masks, fields) : masks.added(), fields);
        this.keys = KeyChange.of(export, table, masks);
        this.search = new ValueSearch(table, fields);
        String cursor = table.filledBy() == null ? "" : table.filledBy().cursor();
        this.clearsCursor = !cursor.isEmpty()
                && table.has(OwnColumns.CURSOR)
                && Masks.of(export).on(FieldPath.parse(cursor)) != Masks.Mask.NONE;
        this.reshaping = new Reshaping(fields, table.map(), rules, position(added));
    }

    /** Format 1 left some keys in the clear that the same rules mask today. */
    public static boolean hasMasksAsStated(Export export, @Nullable Fingerprint filledBy) {
        return filledBy != null
                && (filledBy.masksKeysBeyondFormatOne()
                        || !Masks.of(export)
                                .under(MaskChange.of(filledBy, export.fields()).old(), filledBy.keyFields())
                                .exceedFormatOne());
    }

    /** Whether a column gets another name or type. It takes no query. */
    public boolean changesColumns() {
        return !reshaping.changes().isEmpty();
    }

    public TablePlan plan() {
        List<Draft> drafts = Stream.of(maskDrafts(), changeDrafts(), waitingDrafts())
                .flatMap(all -> all)
                .toList();
        List<Long> counts = count(drafts);
        Set<String> recoded = new LinkedHashSet<>(reshaping.recoded());
        List<FieldPath> growing = new ArrayList<>();
        List<Migration.Step> steps = new ArrayList<>();
        for (int i = 0; i < drafts.size(); i++) {
            Draft draft = drafts.get(i);
            long rows = counts.get(i);
            if (draft.kind == Kind.TAKE_IN
                    ? rows > 0 && waits(FieldPath.parse(draft.field))
                    : rows > 0 || (draft.always && !table.isBackup())) {
                steps.add(new Migration.Step(
                        draft.kind,
                        table.name().toString(),
                        draft.field,
                        rows,
                        draft.words.apply(Words.count(rows, "row"))));
                if (draft.kind == Kind.TAKE_IN || draft.kind == Kind.RETYPE) {
                    FieldPath path = FieldPath.parse(draft.field);
                    recoded.add(path.segments().get(0));
                    Optional.of(path).filter(wanted -> field(wanted).isEmpty()).ifPresent(growing::add);
                }
            }
        }
        return new TablePlan(
                table,
                fields,
                masks,
                added,
                transformed,
                keys,
                reshaping.result(),
                recoded,
                growing,
                clearsCursor,
                steps);
    }

    private Stream<Draft> maskDrafts() {
        List<Draft> drafts = new ArrayList<>();
        if (!added.include().isEmpty()) {
            drafts.add(mask(
                    Kind.EXCLUDE,
                    "",
                    MaskChange.rules(added, added.include(), List.of(), List.of()),
                    Optional.empty(),
                    rows -> "Remove what fields.include leaves out from " + rows + " of " + table.name() + "."
                            + (transformed ? " That can include what the transform added." : "")));
        }
        for (FieldPath rule : added.exclude()) {
            drafts.add(mask(
                    Kind.EXCLUDE,
                    rule.toString(),
                    MaskChange.rules(added, List.of(), List.of(rule), List.of()),
                    ValueSearch.name(rule),
                    rows -> "Remove " + rule + " from " + rows + " of " + table.name() + "."));
        }
        for (FieldPath rule : added.hash()) {
            drafts.add(mask(
                    Kind.HASH,
                    rule.toString(),
                    MaskChange.rules(added, List.of(), List.of(), List.of(rule)),
                    ValueSearch.name(rule),
                    rows -> "Hash " + rule + " in " + rows + " of " + table.name() + "."));
        }
        List<String> named = keys.columnsOf(table);
        if (!named.isEmpty()) {
            String condition =
                    named.stream().map(column -> "t." + column + " IS NOT NULL").collect(joining(" OR "));
            drafts.add(new Draft(
                    Kind.HASH,
                    OwnColumns.KEY,
                    condition,
                    false,
                    rows -> "Mask the same in " + String.join(" and ", named) + ", in " + rows + " of " + table.name()
                            + "."));
        }
        if (clearsCursor) {
            drafts.add(new Draft(
                    Kind.EXCLUDE,
                    OwnColumns.CURSOR,
                    "t._cursor IS NOT NULL",
                    false,
                    rows -> "Empty _cursor, which repeats a masked field, in " + rows + " of " + table.name() + "."));
        }
        return drafts.stream();
    }

    private Draft mask(
            Kind kind, String field, FieldRules rule, Optional<String> name, Function<String, String> words) {
        MaskPosition position = position(rule);
        boolean reshapes = !new Reshaping(fields, Schema.EMPTY, FieldRules.NONE, position)
                .result()
                .columns()
                .equals(new Reshaping(fields, Schema.EMPTY, FieldRules.NONE, position(FieldRules.NONE))
                        .result()
                        .columns());
        return new Draft(kind, field, search.covered(position, name, masks.before() == null), reshapes, words);
    }

    private Stream<Draft> changeDrafts() {
        return reshaping.changes().stream().mapMulti((change, drafts) -> {
            String column = String.join(".", change.columns());
            String held = search.held(change.path());
            if (change.renames()) {
                drafts.accept(new Draft(
                        Kind.RENAME,
                        change.path().toString(),
                        held,
                        true,
                        rows -> "Rename the column " + column + " to "
                                + change.after().name() + "."));
            }
            if (change.retypes()) {
                drafts.accept(new Draft(
                        Kind.RETYPE,
                        change.path().toString(),
                        held,
                        true,
                        rows -> "Change " + column + " from " + Reshaping.type(change.before()) + " to "
                                + Reshaping.type(change.after()) + " in " + rows
                                + ". What fits comes in from _extra, and what does not goes there."));
            }
        });
    }

    private Stream<Draft> waitingDrafts() {
        return rules.types().keySet().stream()
                .filter(path -> table.has(OwnColumns.EXTRA)
                        && reshaping.changes().stream()
                                .noneMatch(change ->
                                        change.retypes() && change.path().equals(path)))
                .map(path -> new Draft(
                        Kind.TAKE_IN,
                        path.toString(),
                        search.inJsonColumns(ValueSearch.name(path)),
                        false,
                        rows -> "Move " + path + " from _extra to its column in up to " + rows + "."));
    }

    /** Whether its column would take any of the values in {@code _extra}. Some never fit, and must not call for a migration each time. */
    private boolean waits(FieldPath path) {
        String sql = "SELECT DISTINCT " + warehouse.dialect().jsonText("t._extra") + " AS extra FROM "
                + table.target().from() + " AND " + search.inJsonColumns(ValueSearch.name(path));
        List<List<@Nullable Object>> tried = warehouse.query(sql, EXTRAS_TRIED).values();
        return tried.size() == EXTRAS_TRIED
                || tried.stream()
                        .map(row -> JsonValues.parse(String.valueOf(row.get(0))))
                        .flatMap(extra -> extra instanceof Value.Struct struct
                                ? struct.fields().entrySet().stream()
                                : Stream.empty())
                        .anyMatch(entry -> {
                            FieldPath place = ExtraPlace.parse(entry.getKey()).path();
                            return field(path)
                                    .map(field -> place.equals(path) && StoredValues.fits(field, entry.getValue()))
                                    .orElse(place.equals(path)
                                            || (path.startsWith(place)
                                                    && field(place).isEmpty()));
                        });
    }

    private Optional<Field> field(FieldPath path) {
        return reshaping.result().entries().stream()
                .filter(entry -> entry.source().equals(path))
                .map(Schema.Entry::field)
                .findFirst();
    }

    private List<Long> count(List<Draft> drafts) {
        if (drafts.isEmpty()) {
            return List.of();
        }
        String sql = IntStream.range(0, drafts.size())
                .mapToObj(i -> "COUNT(CASE WHEN " + drafts.get(i).condition + " THEN 1 END) AS step_" + i)
                .collect(joining(",\n", "SELECT ", "\nFROM " + table.target().from()));
        return warehouse.query(sql, 1).values().get(0).stream()
                .map(count -> (Long) requireNonNull(count))
                .toList();
    }

    private MaskPosition position(FieldRules applied) {
        return MaskPosition.of(applied, masks.old().hash(), texts.paths());
    }

    /**
     * A transform runs after {@code include}, and adds fields that it does not list. So only what the old one listed may go.
     * An {@code include} remains in the result only where the two cannot be told apart.
     */
    private static FieldRules sparingTransformed(MaskChange masks, StoredFields fields) {
        FieldRules fresh = masks.added();
        if (fresh.include().isEmpty() || masks.before() == null) {
            return MaskChange.rules(fresh, List.of(), fresh.exclude(), fresh.hash());
        }
        Optional<List<FieldPath>> unlisted = masks.unlisted();
        if (unlisted.isPresent()) {
            Stream<FieldPath> dropped = unlisted.get().stream().filter(path -> !isOfTheName(path.dotted()));
            return MaskChange.rules(
                    fresh,
                    List.of(),
                    Stream.concat(fresh.exclude().stream(), dropped).distinct().toList(),
                    fresh.hash());
        }
        PathMatcher listed = new PathMatcher(masks.old().include());
        Stream<FieldPath> spared = fields.all().entries().stream()
                .map(Schema.Entry::source)
                .filter(path -> !listed.exhausted() && listed.enter(path).exhausted());
        return MaskChange.rules(
                fresh, Stream.concat(fresh.include().stream(), spared).toList(), fresh.exclude(), fresh.hash());
    }

    private static boolean isOfTheName(String field) {
        return field.matches("_id|\\{.*}");
    }

    /** {@code include} lists fields of the documents, and so says nothing of the path's parts, the id or another tool's columns. */
    private static FieldRules sparingOthers(FieldRules rules, StoredFields fields) {
        Stream<FieldPath> spared = fields.all().fields().stream()
                .map(Field::source)
                .filter(source -> fields.foreign().contains(source) || isOfTheName(source))
                .map(FieldPath::of);
        return rules.include().isEmpty()
                ? rules
                : MaskChange.rules(
                        rules, Stream.concat(rules.include().stream(), spared).toList(), rules.exclude(), rules.hash());
    }
}
