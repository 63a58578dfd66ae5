package dev.tidemark.internal.export.maintenance;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Sets;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.document.ColumnType;
import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.document.Value;
import dev.tidemark.internal.export.load.Upload;
import dev.tidemark.internal.schema.Field;
import dev.tidemark.internal.schema.Masker;
import dev.tidemark.internal.schema.OwnColumns;
import dev.tidemark.internal.schema.Schema;
import dev.tidemark.internal.schema.SchemaGrowth;
import dev.tidemark.internal.schema.Shape;
import dev.tidemark.internal.schema.TableFit;
import dev.tidemark.internal.settings.FieldRules;
import dev.tidemark.internal.spi.source.Source;
import dev.tidemark.internal.spi.warehouse.Protection;
import dev.tidemark.internal.spi.warehouse.TableInfo;
import dev.tidemark.internal.spi.warehouse.TableName;
import dev.tidemark.internal.spi.warehouse.Warehouse;
import dev.tidemark.internal.support.RunIds;
import dev.tidemark.internal.table.ManagedTable;
import dev.tidemark.internal.table.TableRules;
import dev.tidemark.internal.table.migration.MigrationCode;
import dev.tidemark.internal.table.migration.RebuildSql;
import dev.tidemark.internal.table.migration.RowPatcher;
import dev.tidemark.internal.table.migration.StoredTable;
import dev.tidemark.internal.table.migration.TablePlan;
import dev.tidemark.internal.table.state.Journal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Builds the table that is to take a table's place, beside it. Until the swap, nothing of it counts. */
record TableRebuild(ManagedTable table, TablePlan plan, Masker masker, Source.Traits traits, Upload upload) {

    /** @param columns the column map of the new table */
    record Built(Journal.Swap swap, Schema columns) {}

    /**
     * @param prefix of the names of the tables that it makes
     * @param versions old and new content hashes, if those are carried over
     */
    Built build(String prefix, @Nullable TableName versions) {
        Warehouse warehouse = table.warehouse();
        StoredTable old = plan.table();
        refuseUnknownTypes();
        // Policy tags are carried over with their columns.
        TableRules.refuseLosing(
                old.name(), Sets.difference(warehouse.protections(old.name()), Set.of(Protection.POLICY_TAGS)));

        TableName successor = warehouse.work(prefix + "_new");
        TableName copy = warehouse.work(prefix + "_copy");
        TableName extract = warehouse.work(prefix + "_extract");
        RowPatcher patcher = new RowPatcher(plan, masker, traits.multiValued());
        if (plan.readsValues()) {
            warehouse.execute(RebuildSql.copy(plan, copy));
            warehouse.execute(RebuildSql.extract(plan, copy, extract));
        }
        Schema schema = plan.growing().isEmpty() ? plan.shape() : grown(extract, patcher);
        RebuildSql sql = new RebuildSql(plan, schema);
        warehouse.createLike(successor, old.name(), sql.columns());
        RebuildSql.Patch patch = null;
        if (plan.readsValues()) {
            Function<Map<String, @Nullable Object>, Value.Struct> patching = patcher.into(schema);
            TableName cells =
                    upload.load(sql.patchColumns(), rows -> scan(extract, read -> rows.accept(patching.apply(read))));
            requireRows(cells, rows(extract));
            patch = new RebuildSql.Patch(copy, cells);
        }
        boolean hidesVersions = !traits.ownVersions()
                && plan.removesValues()
                && old.has(OwnColumns.VERSION)
                && old.has(OwnColumns.READ_AT);
        warehouse.transact(
                "tidemark_" + RunIds.next() + "_fill", List.of(sql.fill(successor, patch, versions, hidesVersions)));
        requireRows(successor, old.info().rows());
        warehouse.drop(extract);
        warehouse.drop(copy);
        return new Built(
                new Journal.Swap(
                        old.name().table(), successor.table(), old.info().rows()),
                old.isChangelog() ? old.map() : new Schema(filled(FieldPath.ROOT, schema.fields(), unfilled())));
    }

    /** With columns for the growing fields, and for no other field that waits in {@code _extra}. */
    private Schema grown(TableName extract, RowPatcher patcher) {
        Shape shape = Shape.of(List.of());
        scan(extract, cells -> shape.merge(Shape.of(List.of(patcher.row(cells)))));
        FieldRules rules = table.export().fields();
        FieldRules named = new FieldRules(
                List.of(), List.of(), List.of(), null, rules.rename(), rules.types(), FieldRules.NewFields.EXTRA);
        TableFit fit =
                new TableFit(plan.shape().columns(), named, table.warehouse().dialect()::stored);
        return new SchemaGrowth(fit, Map::of, traits.multiValued(), false, upload.events()::warn)
                .extend(plan.shape(), shape);
    }

    private void scan(TableName extract, Consumer<Map<String, @Nullable Object>> sink) {
        List<String> names =
                Stream.concat(Stream.of(RebuildSql.ROW), plan.inputs().stream()).toList();
        table.warehouse().scan(extract, row -> {
            if (Thread.currentThread().isInterrupted()) {
                throw TidemarkException.stopped();
            }
            Map<String, @Nullable Object> cells = new HashMap<>();
            for (int i = 0; i < names.size(); i++) {
                cells.put(names.get(i), row.get(i));
            }
            sink.accept(cells);
        });
    }

    /** Columns that no run has claimed stay out of the column map, since their fields are a guess. */
    private Set<FieldPath> unfilled() {
        return Sets.difference(paths(plan.fields().all()), paths(plan.table().map()))
                .immutableCopy();
    }

    private static List<Field> filled(FieldPath parent, List<Field> fields, Set<FieldPath> unfilled) {
        return fields.stream()
                .filter(field -> !unfilled.contains(parent.child(field.source())))
                .map(field -> new Field(
                        field.source(),
                        field.name(),
                        field.type(),
                        field.repeated(),
                        field.fixed(),
                        field.timeUnit(),
                        filled(parent.child(field.source()), field.fields(), unfilled)))
                .toList();
    }

    private static Set<FieldPath> paths(Schema schema) {
        return schema.entries().stream().map(Schema.Entry::source).collect(toSet());
    }

    private void refuseUnknownTypes() {
        plan.recoded().stream()
                .flatMap(source -> plan.fields().of(source).stream())
                .filter(field -> field.type() == ColumnType.OTHER)
                .findFirst()
                .ifPresent(field -> {
                    throw MigrationCode.CANNOT_MIGRATE.needsFix(
                            "The column " + field.name() + " of " + plan.table().name()
                                    + " has a type that Tidemark cannot write.",
                            "Exclude all of that field, or change the column by hand.");
                });
    }

    private long rows(TableName name) {
        return table.warehouse().describe(name).map(TableInfo::rows).orElse(-1L);
    }

    private void requireRows(TableName name, long expected) {
        if (rows(name) != expected) {
            throw MigrationCode.CANNOT_MIGRATE.unavailable(
                    "Not every row of " + plan.table().name() + " reached its new table, so it is left as it was.",
                    "Stop whatever else writes to it, and migrate again.",
                    null);
        }
    }
}
