package dev.tidemark.internal.table.migration;

import dev.tidemark.api.Migration;
import dev.tidemark.internal.document.ColumnType;
import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.schema.Field;
import dev.tidemark.internal.schema.OwnColumns;
import dev.tidemark.internal.schema.Reshaping;
import dev.tidemark.internal.schema.Schema;
import dev.tidemark.internal.schema.StoredFields;
import dev.tidemark.internal.settings.FieldRules;
import dev.tidemark.internal.table.sql.Adoption;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a migration does to one table.
 *
 * @param added the masks that are applied
 * @param transformed the rows have been through a transform
 * @param shape the columns afterwards, but for those of the growing fields
 * @param recoded the top-level fields whose values are read out and encoded anew
 * @param growing the fields that get a column whose shape only their values tell
 * @param clearsCursor {@code _cursor} repeats a field that is masked now, which only a backup's can
 */
public record TablePlan(
        StoredTable table,
        StoredFields fields,
        MaskChange masks,
        FieldRules added,
        boolean transformed,
        KeyChange keys,
        Schema shape,
        Set<String> recoded,
        List<FieldPath> growing,
        boolean clearsCursor,
        List<Migration.Step> steps) {

    public boolean removesValues() {
        return steps.stream().anyMatch(Migration.Step::removesValues);
    }

    public boolean changesKeys() {
        return !table.isChangelog() && keys.changesAnything();
    }

    /** Whether values pass through Tidemark. Otherwise the warehouse does all the work. */
    public boolean readsValues() {
        return !recoded.isEmpty() || removesValues();
    }

    /** The columns that are read out. */
    public List<String> inputs() {
        return Stream.of(
                        keyColumns().stream(),
                        Stream.of(RebuildSql.KEYED).filter(column -> hasKeysOfTwoKinds()),
                        recoded.stream()
                                .flatMap(source -> fields.of(source).stream())
                                .map(Field::name),
                        table.jsonColumns().stream())
                .flatMap(names -> names)
                .toList();
    }

    /** Those that change. */
    public List<String> keyColumns() {
        return keys.columnsOf(table);
    }

    /** Whether a key may be made of fields or be a name, so that {@link RebuildSql#KEYED} is read out too. */
    boolean hasKeysOfTwoKinds() {
        return keyColumns().contains(OwnColumns.KEY) && !keys.optionalFields().isEmpty();
    }

    public List<String> jsonColumns() {
        return table.jsonColumns();
    }

    /** In words, what only a reload can do. */
    public List<String> obstacles() {
        List<String> obstacles = new ArrayList<>();
        if (keys.liftsAnything()) {
            obstacles.add("a part of the key or the id was masked, and no longer is");
        }
        if (transformed
                && steps.stream()
                        .anyMatch(step -> step.kind() == Migration.Kind.EXCLUDE
                                && step.field().isEmpty()
                                && step.rows() > 0)) {
            obstacles.add(
                    "fields.include is narrower, and what it leaves out cannot be told from what the transform added"
                            + " (fields.exclude can name those fields instead)");
        }
        Adoption adoption = adoption();
        if (adoption != null && !adoption.key().isEmpty() && changesKeys()) {
            obstacles.add("the key is masked now, by which another tool's rows are matched");
        } else if (adoption != null
                && Stream.concat(adoption.key().stream(), Stream.ofNullable(adoption.cursor()))
                        .anyMatch(column -> moved(column).isEmpty())) {
            obstacles.add("a column changes that holds the key or the cursor of another tool's rows");
        }
        for (Schema.Entry entry : fields.all().entries()) {
            if (Reshaping.type(entry.field()).seconds()
                    && shape.entries().stream()
                            .anyMatch(now -> now.source().equals(entry.source())
                                    && now.field().type() == ColumnType.TIMESTAMP
                                    && !Reshaping.type(now.field()).seconds())) {
                obstacles.add(entry.source() + " was read as seconds");
            }
        }
        return obstacles;
    }

    /** With the names that its columns have afterwards. */
    public @Nullable Adoption adoptionAfterwards() {
        Adoption adoption = adoption();
        return adoption == null
                ? null
                : new Adoption(
                        adoption.key().stream()
                                .map(column -> moved(column).orElseThrow())
                                .toList(),
                        adoption.cursor() == null
                                ? null
                                : moved(adoption.cursor()).orElseThrow(),
                        adoption.unit(),
                        adoption.floor(),
                        adoption.clock());
    }

    private @Nullable Adoption adoption() {
        return table.filledBy() == null ? null : table.filledBy().adoption();
    }

    private Optional<Adoption.OldColumn> moved(Adoption.OldColumn column) {
        return fields.all().entries().stream()
                .filter(entry -> entry.column().equals(column.path()))
                .flatMap(entry ->
                        shape.entries().stream().filter(now -> now.source().equals(entry.source())))
                .filter(now ->
                        now.field().type() == column.type() && !now.field().repeated())
                .map(now -> new Adoption.OldColumn(now.column(), column.type()))
                .findFirst();
    }

    /** A copy with row numbers, the part that is read out, and the join. */
    public long bytesBilled() {
        return (readsValues() ? 3 : 1) * table.info().bytes();
    }
}
