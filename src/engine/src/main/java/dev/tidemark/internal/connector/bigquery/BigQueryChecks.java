package dev.tidemark.internal.connector.bigquery;

import com.google.cloud.bigquery.BigQuery.TableListOption;
import com.google.cloud.bigquery.Dataset;
import com.google.cloud.bigquery.Table;
import com.google.cloud.bigquery.TableId;
import com.google.common.collect.Streams;
import dev.tidemark.api.CheckReport.Finding;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.settings.Destination;
import dev.tidemark.internal.spi.warehouse.Dialect;
import dev.tidemark.internal.spi.warehouse.TableName;
import dev.tidemark.internal.spi.warehouse.Warehouse;
import dev.tidemark.internal.support.Words;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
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
    private final Destination.BigQuery destination;
    private final List<Finding> findings = new ArrayList<>();

    BigQueryChecks(Api api, Datasets datasets, Queries queries, Destination.BigQuery destination) {
        this.api = api;
        this.datasets = datasets;
        this.queries = queries;
        this.destination = destination;
    }

    List<Finding> run(@Nullable String stagingLocation) {
        // Everything else needs the datasets' location, and would only repeat this failure.
        if (passes("BigQuery", () -> datasets.both().forEach(datasets::find))) {
            boolean runsJobs = passes(PERMISSIONS, () -> queries.dryRun("SELECT 1"));
            if (runsJobs) {
                findings.add(
                        Finding.ok("BigQuery", "Signed in, and may run jobs in " + destination.billingProject() + "."));
            }
            for (Datasets.Name name : datasets.both()) {
                passes(DATASET, () -> dataset(name, runsJobs));
            }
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
            expiry(name, dataset);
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

    private void expiry(Datasets.Name name, Dataset dataset) {
        Stream.of(dataset.getDefaultTableLifetime(), dataset.getDefaultPartitionExpirationMs())
                .filter(millis -> millis != null && millis > 0)
                .findFirst()
                .ifPresent(millis -> findings.add(Finding.warning(
                        DATASET,
                        "New tables or partitions in " + name + " are deleted after "
                                + Words.count(Duration.ofMillis(millis).toDays(), "day") + ".",
                        "Remove the dataset's default expiration. In a sandbox, link a billing account first.")));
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
