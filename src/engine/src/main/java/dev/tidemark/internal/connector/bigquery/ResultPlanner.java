package dev.tidemark.internal.connector.bigquery;

import static java.util.Objects.requireNonNullElse;

import com.google.cloud.bigquery.Dataset;
import com.google.cloud.bigquery.Field;
import com.google.cloud.bigquery.Table;
import com.google.cloud.bigquery.TableDefinition;
import com.google.cloud.bigquery.TableId;
import com.google.cloud.bigquery.storage.v1.ReadSession;
import com.google.common.base.Splitter;
import com.google.common.math.LongMath;
import dev.tidemark.api.CommonCode;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.settings.Unload;
import dev.tidemark.internal.spi.result.ResultField;
import dev.tidemark.internal.spi.result.Results.Plan;
import dev.tidemark.internal.spi.store.StoreCode;
import dev.tidemark.internal.spi.warehouse.TableName;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Decides, by calls that are free, whether rows are read where they are or a query has to run first. */
final class ResultPlanner {
    private static final long STREAM_BYTES = 400_000_000;
    private static final int MOST_STREAMS = 1000;

    /** A dry run names no more tables than this. */
    private static final int MOST_TABLES_NAMED = 50;

    private static final Set<String> READABLE = Set.of("TABLE", "SNAPSHOT");

    private final Unload.Source source;
    private final Api api;
    private final Tables tables;
    private final ResultQueries queries;
    private final ReadClient reads;

    ResultPlanner(Unload.Source source, Api api, Tables tables, ResultQueries queries, ReadClient reads) {
        this.source = source;
        this.api = api;
        this.tables = tables;
        this.queries = queries;
        this.reads = reads;
    }

    Plan plan(LocalDate date) {
        if (source.selection() instanceof Unload.Query query) {
            return materialised(query.sql(), List.of(), date);
        }
        Unload.Table wanted = (Unload.Table) source.selection();
        TableName name = ResultSql.name(wanted);
        Table table = tables.require(name);
        String kind = table.<TableDefinition>getDefinition().getType().name();
        if (kind.endsWith("VIEW") && !source.viewsEnabled()) {
            throw CommonCode.INVALID_SETTING.needsFix(
                    name + " is a view, which takes a query to read, and viewsEnabled is false.",
                    "Remove viewsEnabled, or name a table.");
        }
        return READABLE.contains(kind) && !selectsCast(table, wanted)
                ? direct(table, wanted, date)
                : materialised(ResultSql.select(wanted), wanted.fields(), date);
    }

    int streams(long bytes) {
        long bySize = LongMath.divide(Math.max(1, bytes), STREAM_BYTES, RoundingMode.UP);
        return requireNonNullElse(source.maxParallelism(), (int) Math.min(MOST_STREAMS, bySize));
    }

    /** A read session that nobody reads is free. It has BigQuery judge the filter, and estimate the bytes. */
    private Plan direct(Table table, Unload.Table wanted, LocalDate date) {
        List<ResultField> fields = selected(ResultSchemas.of(table), wanted.fields());
        ReadSession trial = reads.open(ReadClient.Wanted.of(wanted, date), 1);
        String location = location(trial);
        requireStated("The table " + ResultSql.name(wanted), location);
        long bytes = trial.getEstimatedTotalBytesScanned();
        long counted = wanted.filter() == null ? 0 : countBytes(wanted, date, location);
        return new Plan(
                date,
                fields,
                null,
                location,
                counted,
                bytes,
                table.getNumBytes(),
                trial.getEstimatedRowCount(),
                streams(bytes));
    }

    /** Zero if the rows cannot be counted, of which the run warns. */
    private long countBytes(Unload.Table wanted, LocalDate date, String location) {
        try {
            return queries.dryRun(ResultSql.count(wanted), date, location).bytes();
        } catch (TidemarkException e) {
            if (e.kind() != TidemarkException.Kind.NEEDS_FIX) {
                throw e;
            }
            return 0;
        }
    }

    private Plan materialised(String sql, List<String> paths, LocalDate date) {
        Datasets.Name scratch = new Datasets.Name(
                source.materialization().project(), source.materialization().dataset());
        String location = api.send(bigquery -> bigquery.getDataset(scratch.id(), Datasets.METADATA))
                .map(Dataset::getLocation)
                .orElseThrow(() -> CommonCode.NOT_FOUND.needsFix(
                        "The dataset " + scratch + " does not exist.",
                        "Create it where the data is, or correct materializationDataset."));
        ResultQueries.DryRun found = dryRun(sql, date, scratch, location);
        requireStated("The dataset " + scratch, location);
        return new Plan(
                date,
                selected(found.fields(), paths),
                readable(sql, found.fields(), date, location),
                location,
                found.bytes(),
                found.bytes(),
                wholeSize(found.tables()),
                0,
                streams(found.bytes()));
    }

    /** A column without a name gets one in a result, but none by which a query around it could select it. */
    private String readable(String sql, List<Field> fields, LocalDate date, String location) {
        String readable = ResultSql.readable(sql, fields);
        try {
            if (!readable.equals(sql)) {
                queries.dryRun(readable, date, location);
            }
            return readable;
        } catch (TidemarkException e) {
            throw e.kind() == TidemarkException.Kind.NEEDS_FIX
                    ? CommonCode.REQUEST_REFUSED.needsFix(
                            "The result has a column that must be read as text, such as an INTERVAL, and the query that casts it failed. "
                                    + e.problem(),
                            "Name every column and STRUCT field with AS, or cast that column to STRING yourself.",
                            e)
                    : e;
        }
    }

    /** BigQuery calls a dataset in another location missing, so it is asked where the query would run by itself. */
    private ResultQueries.DryRun dryRun(String sql, LocalDate date, Datasets.Name scratch, String location) {
        try {
            return queries.dryRun(sql, date, location);
        } catch (TidemarkException e) {
            String actual = e.is(StoreCode.LOCATION_MISMATCH)
                    ? queries.dryRun(sql, date, null).location()
                    : location;
            throw actual.equalsIgnoreCase(location)
                    ? e
                    : StoreCode.LOCATION_MISMATCH.needsFix(
                            "The data is in " + actual + ", but the materialization dataset " + scratch + " is in "
                                    + location + ".",
                            "Set materializationDataset to a dataset in " + actual + ".");
        }
    }

    private void requireStated(String what, String location) {
        String stated = source.location();
        if (stated != null && !stated.equalsIgnoreCase(location)) {
            throw StoreCode.LOCATION_MISMATCH.needsFix(
                    what + " is in " + location + ", but location says " + stated + ".",
                    "Correct location or leave it out.");
        }
    }

    /** Whoever reads through an authorised view may not see the tables behind it. */
    private @Nullable Long wholeSize(List<TableId> read) {
        if (read.isEmpty() || read.size() >= MOST_TABLES_NAMED) {
            return null;
        }
        long sum = 0;
        for (TableId id : read) {
            Optional<Long> bytes = id.getTable().matches(".*[*.].*")
                    ? Optional.empty()
                    : api.send(bigquery -> bigquery.getTable(id), Api.FORBIDDEN).map(Table::getNumBytes);
            if (bytes.isEmpty()) {
                return null;
            }
            sum += bytes.get();
        }
        return sum;
    }

    /** A session is named {@code projects/P/locations/L/sessions/S}, with small letters also for US and EU. */
    private static String location(ReadSession session) {
        String location = Splitter.on('/').splitToList(session.getName()).get(3);
        return location.contains("-") ? location : location.toUpperCase(Locale.ROOT);
    }

    private static boolean selectsCast(Table table, Unload.Table wanted) {
        List<Field> all = ResultSchemas.of(table);
        List<String> names =
                selected(all, wanted.fields()).stream().map(ResultField::name).toList();
        return all.stream().anyMatch(field -> names.contains(field.getName()) && ResultSchemas.needsCast(field));
    }

    private static List<ResultField> selected(List<Field> all, List<String> paths) {
        return ResultSchemas.select(ResultSchemas.fields(all), paths);
    }
}
