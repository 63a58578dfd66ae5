package dev.tidemark.internal.export.load;

import static java.util.stream.Collectors.toSet;

import dev.tidemark.internal.document.ColumnType;
import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.export.convert.Conversion;
import dev.tidemark.internal.schema.Cells;
import dev.tidemark.internal.schema.Column;
import dev.tidemark.internal.schema.Encoder;
import dev.tidemark.internal.schema.Findings;
import dev.tidemark.internal.schema.Row;
import dev.tidemark.internal.schema.Schema;
import dev.tidemark.internal.spi.warehouse.TableInfo;
import dev.tidemark.internal.table.Baseline;
import dev.tidemark.internal.table.Blueprint;
import dev.tidemark.internal.table.ManagedTable;
import dev.tidemark.internal.table.TableOptionRules;
import java.util.List;
import java.util.Set;

/** Decides the schema once every row has been seen. */
public final class SchemaResolver {
    private final ManagedTable table;
    private final Conversion conversion;
    private final Baseline baseline;
    private final Blueprint blueprint;

    public SchemaResolver(ManagedTable table, Conversion conversion, Baseline baseline, Blueprint blueprint) {
        this.table = table;
        this.conversion = conversion;
        this.baseline = baseline;
        this.blueprint = blueprint;
    }

    /** As a run would, if these rows were all that it read. */
    public Schema resolve(List<Row> sample) {
        Encoder frozen = conversion.frozenEncoder(blueprint, baseline.columns());
        sample.forEach(frozen::encode);
        return resolve(blueprint.schema(), frozen.findings());
    }

    /** @param known the blueprint's schema, with what a follower has added to it */
    public Schema resolve(Schema known, Findings findings) {
        Set<FieldPath> widened = findings.fractions().stream()
                .filter(path -> !findings.big().contains(path) && mayWiden(path))
                .collect(toSet());
        return conversion
                .growth(baseline.columns(), blueprint.foreignColumns())
                .extend(known.widened(widened), findings.unknown());
    }

    private boolean mayWiden(FieldPath path) {
        TableInfo info = baseline.table();
        List<Column> chain =
                table.fit(baseline.columns()).locate(blueprint.schema(), path).orElse(null);
        if (info == null || chain == null) {
            List<String> cluster =
                    info == null ? TableOptionRules.of(table.export()).cluster() : List.of();
            return blueprint.schema().fields().stream()
                    .noneMatch(field -> FieldPath.of(field.source()).equals(path)
                            && cluster.stream().anyMatch(field.name()::equalsIgnoreCase));
        }
        Column column = chain.get(chain.size() - 1);
        if (column.type() == ColumnType.FLOAT64) {
            // An earlier attempt at this plan got that far.
            return true;
        }
        // BigQuery cannot alter the items of an array.
        return chain.size() == 1
                && !column.repeated()
                && info.layoutColumns().stream().noneMatch(column.name()::equalsIgnoreCase)
                && !holdsBigValue(info, column);
    }

    private boolean holdsBigValue(TableInfo info, Column column) {
        return table.hasRow(
                table.target(info, null),
                "t." + table.warehouse().dialect().name(column.name()) + " NOT BETWEEN " + -Cells.EXACT_IN_A_DOUBLE
                        + " AND " + Cells.EXACT_IN_A_DOUBLE);
    }
}
