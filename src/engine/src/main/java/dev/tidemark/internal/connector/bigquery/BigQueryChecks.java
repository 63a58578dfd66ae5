package dev.tidemark.internal.connector.bigquery;

import com.google.cloud.bigquery.BigQuery.TableListOption;
import com.google.cloud.bigquery.Dataset;
import com.google.cloud.bigquery.Table;
import com.google.cloud.bigquery.TableId;
import com.google.common.collect.Streams;
import dev.tidemark.api.CheckReport.Finding;
import dev.tidemark.api.CommonCode;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.spi.store.StoreCode;
import dev.tidemark.internal.spi.warehouse.Dialect;
import dev.tidemark.internal.spi.warehouse.TableName;
import dev.tidemark.internal.spi.warehouse.Warehouse;
import dev.tidemark.internal.support.Words;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds, without writing, what a run would be refused. */
final class BigQueryChecks {
    private static final String PERMISSIONS = "BigQuery permissions";
    private static final String DATASET = "BigQuery dataset";
    private static final String LOCATIONS = "Locations";
    private static final List<String> ON_TABLES = List.of(
            "bigquery.tables.get", "bigquery.tables.getData", "bigquery.tables.update", "bigquery.tables.updateData");

    private final Api api;
    private final Datasets datasets;
    private final Queries queries;
    private final WriteChecks writes;
    private final BigQuerySettings destination;
    private final List<Finding> findings = new ArrayList<>();

    BigQueryChecks(Api api, Datasets datasets, Queries queries, WriteChecks writes, BigQuerySettings destination) {
        this.api = api;
        this.datasets = datasets;
        this.queries = queries;
        this.writes = writes;
        this.destination = destination;
    }

    List<Finding> run(@Nullable String stagingLocation) {
        // Everything else needs the datasets' location, and would only repeat this failure.
        if (passes("BigQuery", () -> datasets.both().forEach(datasets::find))) {
            boolean runsJobs = passes(PERMISSIONS, () -> queries.dryRun("SELECT 1"));
            if (runsJobs && passes("BigQuery", writes::requireDml)) {
                findings.add(
                        Finding.ok("BigQuery", "Signed in, and may run jobs in " + destination.billingProject() + "."));
            }
            for (Datasets.Name name : datasets.both()) {
                passes(DATASET, () -> dataset(name, runsJobs));
            }
            passes(DATASET, this::expiry);
            if (stagingLocation != null) {
                passes(LOCATIONS, () -> locations(stagingLocation));
            }
        }
        return findings;
    }

    private void dataset(Datasets.Name name, boolean runsJobs) {
        boolean usable = passes(DATASET, () -> datasets.requireUsable(name));
        Dataset dataset = datasets.find(name).orElse(null);
        if (usable && dataset == null) {
            if (!runsJobs || passes(PERMISSIONS, () -> queries.dryRun(creation(name)))) {
                findings.add(Finding.ok(
                        DATASET,
                        name + " will be created in " + destination.location()
                                + ", which needs bigquery.datasets.create."));
            }
        } else if (usable && dataset != null) {
            findings.add(Finding.ok(DATASET, name + " is in " + dataset.getLocation() + "."));
            TableName unmade = new TableName(name.project(), name.dataset(), Warehouse.STAGING_PREFIX + "check");
            if (runsJobs) {
                passes(
                        PERMISSIONS,
                        () -> queries.dryRun("CREATE TABLE " + Dialect.BIGQUERY.table(unmade) + " (n INT64)"));
            }
            tablePermissions(name);
        }
    }

    /** A run creates the dataset through the API, which has no dry run. The statement needs the same permission. */
    private static String creation(Datasets.Name name) {
        return "CREATE SCHEMA " + Dialect.BIGQUERY.name(name.toString());
    }

    /** Tidemark's own tables are made not to expire, but the target may be older, or have been given an expiration. */
    private void expiry() {
        TableName target = new TableName(destination.project(), destination.dataset(), destination.table());
        Optional<Duration> usual = datasets.defaultExpiration(datasets.target());
        api.rest(
                        rest -> rest.tables().get(target.project(), target.dataset(), target.table()),
                        Api.MISSING,
                        Api.FORBIDDEN)
                .ifPresent(table -> {
                    if (TableInfos.partitionsExpire(table)) {
                        long days = Duration.ofMillis(
                                        table.getTimePartitioning().getExpirationMs())
                                .toDays();
                        findings.add(Finding.warning(
                                BigQueryCode.TABLE_EXPIRES,
                                DATASET,
                                "BigQuery deletes the partitions of " + target + " after " + Words.count(days, "day")
                                        + ".",
                                "To keep those rows, set the table's option partition_expiration_days to NULL."));
                    }
                    if (table.getExpirationTime() != null
                            && usual.filter(life -> TableInfos.expiresAfter(table, life))
                                    .isEmpty()) {
                        findings.add(Finding.warning(
                                BigQueryCode.TABLE_EXPIRES,
                                DATASET,
                                "BigQuery deletes " + target + " at " + Instant.ofEpochMilli(table.getExpirationTime())
                                        + ".",
                                "To keep it, set the table's option expiration_timestamp to NULL."));
                    }
                });
    }

    /** BigQuery answers this for a table only. Any table will do, since grants on the dataset reach them all. */
    private void tablePermissions(Datasets.Name name) {
        List<String> needed = new ArrayList<>(ON_TABLES);
        if (name.equals(datasets.work())) {
            needed.add("bigquery.tables.delete");
        }
        Optional<TableId> table = someTable(name);
        if (table.isEmpty()) {
            findings.add(Finding.ok(
                    PERMISSIONS, "Not tested until " + name + " has a table: " + String.join(", ", needed) + "."));
            return;
        }
        List<String> granted = api.send(bigquery -> bigquery.testIamPermissions(table.get(), needed))
                .orElse(List.of());
        needed.stream()
                .filter(permission -> !granted.contains(permission))
                .forEach(permission -> findings.add(Finding.failed(
                        CommonCode.PERMISSION_DENIED,
                        PERMISSIONS,
                        "The permission " + permission + " is missing on " + name + ".",
                        "Grant roles/bigquery.dataEditor on the dataset.")));
        if (granted.containsAll(needed)) {
            findings.add(Finding.ok(PERMISSIONS, "Tables in " + name + " can be read and changed."));
        }
    }

    private Optional<TableId> someTable(Datasets.Name name) {
        TableId target = TableId.of(name.project(), name.dataset(), destination.table());
        return api.send(bigquery -> bigquery.getTable(target), Api.FORBIDDEN)
                .or(() -> api.send(
                                bigquery -> bigquery.listTables(name.id(), TableListOption.pageSize(1)), Api.FORBIDDEN)
                        .flatMap(page -> Streams.stream(page.getValues()).findFirst()))
                .map(Table::getTableId);
    }

    private void locations(String bucket) {
        String dataset = datasets.location();
        if (bucket.equalsIgnoreCase(dataset)) {
            findings.add(Finding.ok(LOCATIONS, "The dataset and the staging bucket are both in " + dataset + "."));
        } else {
            findings.add(Finding.warning(
                    StoreCode.LOCATION_MISMATCH,
                    LOCATIONS,
                    "The dataset is in " + dataset + " and the staging bucket in " + bucket
                            + ", so data leaves its location and Google may charge for the transfer.",
                    "Use a bucket in " + dataset + "."));
        }
    }

    private boolean passes(String subject, Runnable step) {
        try {
            step.run();
            return true;
        } catch (TidemarkException e) {
            if (e.kind() == TidemarkException.Kind.STOPPED) {
                throw e;
            }
            findings.add(Finding.failed(subject, e));
            return false;
        }
    }
}
