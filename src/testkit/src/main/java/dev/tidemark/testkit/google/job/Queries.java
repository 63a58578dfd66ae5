package dev.tidemark.testkit.google.job;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tidemark.testkit.google.http.ApiError;
import dev.tidemark.testkit.google.http.Json;
import dev.tidemark.testkit.google.sql.QuerySettings;
import dev.tidemark.testkit.google.sql.Result;
import dev.tidemark.testkit.google.sql.Session;
import dev.tidemark.testkit.google.table.Catalog;
import dev.tidemark.testkit.google.table.Datasets;
import dev.tidemark.testkit.google.table.Field;
import dev.tidemark.testkit.google.table.Schemas;
import dev.tidemark.testkit.google.table.Segment;
import dev.tidemark.testkit.google.table.Sql;
import dev.tidemark.testkit.google.table.Stored;
import dev.tidemark.testkit.google.table.Table;
import dev.tidemark.testkit.google.table.TableName;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Runs query jobs, and keeps their rows in a destination table: the one named, or a hidden one that lasts a day. */
public final class Queries {
    private final Catalog catalog;

    public Queries(Catalog catalog) {
        this.catalog = catalog;
    }

    /** That of the first dataset that the query names. */
    Optional<String> location(String project, Query query) {
        try {
            Stream<TableName> named = query.script()
                    .names()
                    .filter(path -> String.join(".", path).contains("."))
                    .map(path -> TableName.parse(path, project, null));
            Stream<TableName> implied = Stream.concat(
                    Stream.ofNullable(query.configuration().get("destinationTable"))
                            .map(TableName::read),
                    Stream.ofNullable(query.defaultDataset(project))
                            .map(name -> TableName.parse(List.of("any"), project, name)));
            return Stream.concat(named, implied)
                    .flatMap(name -> catalog.datasets().find(name.project(), name.dataset()).stream())
                    .map(Datasets.Dataset::location)
                    .findFirst();
        } catch (ApiError e) {
            // The job meets the same error when it runs.
            return Optional.empty();
        }
    }

    Job.Outcome dryRun(Job job, Query query) {
        Result result = catalog.using(() -> Session.run(catalog, query.script(), settings(job, query, true, () -> {})));
        ObjectNode statistics = statistics(result).put("totalBytesBilled", "0");
        result.rows().ifPresent(rows -> statistics.set("schema", Schemas.write(rows.schema())));
        return new Job.Outcome(statistics, null);
    }

    Job.Outcome run(Job job, Query query, Runnable beforeCommit) {
        boolean named = query.configuration().has("destinationTable");
        if (named && (query.script().statements().size() > 1 || query.script().writes())) {
            throw ApiError.invalid("Cannot set destination table in jobs with scripts, DML or DDL statements");
        }
        return catalog.using(() -> {
            Result result = Session.run(catalog, query.script(), settings(job, query, false, beforeCommit));
            Optional<TableName> table = result.rows().map(rows -> named ? write(job, query, rows) : hide(job, rows));
            return new Job.Outcome(
                    statistics(result),
                    table.orElse(null),
                    result.cost().tables().stream().anyMatch(catalog::hasRowAccessPolicy));
        });
    }

    private TableName write(Job job, Query query, Segment rows) {
        Destination destination = new Destination(catalog, job, query.configuration(), "WRITE_EMPTY");
        List<Field> schema = destination.schemaFor(rows.schema());
        destination.write(
                schema,
                catalog.duck()
                        .storeChecked(
                                "SELECT "
                                        + Sql.each(
                                                schema,
                                                (field, i) -> Stored.byName(field, rows.schema(), n -> "given.c" + n)
                                                        + " AS c" + i)
                                        + " FROM " + rows.id() + " AS given",
                                schema));
        return destination.name();
    }

    private TableName hide(Job job, Segment rows) {
        Datasets.Dataset dataset = catalog.datasets()
                .hidden(job.reference().project(), job.reference().location());
        TableName name = new TableName(dataset.project(), dataset.name(), Sql.freshName("anon"));
        Instant now = catalog.controls().now();
        ObjectNode settings = Json.object()
                .put(
                        "expirationTime",
                        Long.toString(now.plus(Duration.ofDays(1)).toEpochMilli()));
        catalog.change(
                name, none -> Table.empty(name, rows.schema(), settings, now).appended(List.of(rows)));
        return name;
    }

    private static QuerySettings settings(Job job, Query query, boolean dryRun, Runnable beforeCommit) {
        String project = job.reference().project();
        long limit = query.configuration().path("maximumBytesBilled").asLong();
        return new QuerySettings(
                project,
                job.reference().location(),
                query.defaultDataset(project),
                query.parameters(),
                limit > 0 ? limit : Long.MAX_VALUE,
                dryRun,
                () -> job.proceedAfter(Duration.ZERO),
                beforeCommit);
    }

    private static ObjectNode statistics(Result result) {
        ObjectNode statistics = Json.object()
                .put("statementType", result.type())
                .put("cacheHit", false)
                .put("totalBytesProcessed", Long.toString(result.cost().processed()))
                .put("totalBytesBilled", Long.toString(result.cost().billed()));
        result.affected().ifPresent(rows -> statistics.put("numDmlAffectedRows", Long.toString(rows)));
        result.cost().tables().stream()
                .filter(table -> !table.project().isEmpty())
                .forEach(table ->
                        statistics.withArrayProperty("referencedTables").add(table.reference()));
        return statistics;
    }
}
