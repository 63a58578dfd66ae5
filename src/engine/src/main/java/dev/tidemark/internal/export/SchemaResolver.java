package dev.tidemark.internal.export;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.google.common.base.Suppliers;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.document.ColumnType;
import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.schema.Cells;
import dev.tidemark.internal.schema.Column;
import dev.tidemark.internal.schema.Encoder;
import dev.tidemark.internal.schema.Findings;
import dev.tidemark.internal.schema.Schema;
import dev.tidemark.internal.schema.SchemaGrowth;
import dev.tidemark.internal.spi.source.Source;
import dev.tidemark.internal.spi.warehouse.TableInfo;
import dev.tidemark.internal.spi.warehouse.Warehouse;
import dev.tidemark.internal.support.Words;
import dev.tidemark.internal.table.Target;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Set;
import java.util.zip.GZIPInputStream;

/** Decides the schema once every row has been seen, and encodes the rows that waited for it. */
final class SchemaResolver {

    private final Session session;
    private final Baseline baseline;
    private final Plan plan;

    SchemaResolver(Session session, Baseline baseline, Plan plan) {
        this.session = session;
        this.baseline = baseline;
        this.plan = plan;
    }

    static SchemaGrowth growth(Session session, Baseline baseline, boolean foreignColumns) {
        return growth(session, baseline.columns(), foreignColumns);
    }

    static SchemaGrowth growth(Session session, List<Column> table, boolean foreignColumns) {
        Source source = session.source();
        return new SchemaGrowth(
                session.fit(table),
                Suppliers.memoize(source::declaredTypes),
                source.traits().multiValued(),
                foreignColumns,
                session.events()::warn);
    }

    /** @param known the plan's schema, with what a follower has added to it */
    Schema settle(Schema known, Findings findings) {
        Set<FieldPath> widened = findings.fractions().stream()
                .filter(path -> !findings.big().contains(path) && mayWiden(path))
                .collect(toSet());
        return growth(session, baseline, plan.foreignColumns()).extend(known.widened(widened), findings.unknown());
    }

    /** @param findings receives the misfits */
    List<StagedFile> encode(StagedFile spill, Schema schema, WorkFolder folder, Findings findings) {
        Encoder encoder = session.encoder(schema, plan.scan().cursor(), null);
        try (InputStream in = new GZIPInputStream(session.store().open(spill.name()), 1 << 16);
                RollingFiles files = new RollingFiles(session, folder, "rows", spill.batch())) {
            Spill.read(in, row -> {
                if (Thread.currentThread().isInterrupted()) {
                    throw TidemarkException.stopped();
                }
                files.write(requireNonNull(encoder.encode(row)));
            });
            synchronized (this) {
                findings.merge(encoder.findings());
            }
            return files.finish();
        } catch (IOException e) {
            throw TidemarkException.unavailable(
                    session.store().locate(spill.name()) + " could not be read: " + Words.sentence(e.getMessage()),
                    "Run the export again; if that fails too, with --restart.",
                    e);
        }
    }

    private boolean mayWiden(FieldPath path) {
        TableInfo table = baseline.table();
        List<Column> chain =
                session.fit(baseline.columns()).locate(plan.schema(), path).orElse(null);
        if (table == null || chain == null) {
            List<String> cluster =
                    table == null ? TableOptionRules.of(session.export()).cluster() : List.of();
            return plan.schema().fields().stream()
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
                && table.layoutColumns().stream().noneMatch(column.name()::equalsIgnoreCase)
                && !holdsBigValue(table, column);
    }

    private boolean holdsBigValue(TableInfo table, Column column) {
        Warehouse warehouse = session.warehouse();
        return Baseline.hasRow(
                warehouse,
                Target.plain(warehouse, table, null),
                "t." + warehouse.dialect().name(column.name()) + " NOT BETWEEN " + -Cells.EXACT_IN_A_DOUBLE + " AND "
                        + Cells.EXACT_IN_A_DOUBLE);
    }
}
