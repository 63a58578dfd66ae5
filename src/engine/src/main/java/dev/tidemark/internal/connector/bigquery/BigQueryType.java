package dev.tidemark.internal.connector.bigquery;

import dev.tidemark.internal.secret.Secrets;
import dev.tidemark.internal.settings.Addresses;
import dev.tidemark.internal.settings.Destination;
import dev.tidemark.internal.settings.Export;
import dev.tidemark.internal.settings.Unload;
import dev.tidemark.internal.settings.key.GoogleKeys;
import dev.tidemark.internal.settings.key.Input;
import dev.tidemark.internal.settings.key.Key;
import dev.tidemark.internal.settings.key.Keys;
import dev.tidemark.internal.settings.key.Section;
import dev.tidemark.internal.settings.key.Syntax;
import dev.tidemark.internal.settings.yaml.Setting;
import dev.tidemark.internal.spi.DestinationType;
import dev.tidemark.internal.spi.ResultType;
import dev.tidemark.internal.spi.result.ResultCatalog;
import dev.tidemark.internal.spi.result.Results;
import dev.tidemark.internal.spi.warehouse.Warehouse;
import dev.tidemark.internal.support.Retries;
import java.net.URI;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** {@code type: bigquery}. */
public final class BigQueryType implements DestinationType<BigQuerySettings>, ResultType {
    private static final Pattern QUALIFIED = Pattern.compile("(?:(.+)[.:])?([^.:]+)\\.([^.]+)");
    private static final String PRIVATE_SERVER = "For a local or private server only";

    private static final Key<String> COLUMN = Key.of("column", Syntax.text(), "The column's name.")
            .required()
            .shown(Input.export("Partition by").hint("For a new table.").prompt("Automatic"));
    private static final Key<String> UNIT = Key.of(
                    "by", Syntax.choice("hour", "day", "month", "year"), "The length of a partition.")
            .orElse("day")
            .shown(Input.export("Length of a partition")
                    .choices("An hour", "A day", "A month", "A year")
                    .onlyFor(Export.class, export -> export.destination().partition() != null));

    private static final Key<String> TABLE = Key.of(
                    "table", Syntax.text(), "project.dataset.table, or less where project and dataset are given.")
            .shown(Input.export("Table"));
    private static final Key<String> PROJECT = Key.of(
                    "project", GoogleKeys.PROJECT_ID, "The project, where table has none.")
            .shown(Input.connection("Project")
                    .hint("The id of the Google Cloud project.")
                    .needed("Write the project's id, such as shop-dwh."));
    private static final Key<String> DATASET = Key.of(
                    "dataset", Syntax.text(Addresses::dataset), "The dataset, where table has none.")
            .shown(Input.connection("Dataset")
                    .hint("Where the tables go. It must exist.")
                    .needed("Write the dataset that takes the tables, such as raw."));
    private static final Key<String> LOCATION = Key.of(
                    "location", Syntax.text(), "Where a missing dataset is created, such as EU.")
            .shown(Input.connection("Location").prompt("That of the dataset"));
    private static final Key<String> BILLING_PROJECT = Key.of(
                    "billingProject", GoogleKeys.PROJECT_ID, "The project that runs the jobs. Left out: the table's.")
            .shown(Input.connection("Billing project").prompt("Optional"));
    private static final Key<String> WORK_DATASET = Key.of(
                    "workDataset",
                    Syntax.text(),
                    "The dataset for the state and staging tables. Left out: the table's.")
            .shown(Input.export("Work dataset")
                    .hint("For the state and staging tables.")
                    .prompt("The table’s"));
    private static final Key<Destination.Partitioning> PARTITION = Key.of(
            "partition",
            Syntax.section(Keys.of(COLUMN, UNIT).orJust(COLUMN), BigQueryType::partition),
            "The partitioning of a new table.");
    private static final Key<List<String>> CLUSTER = Key.of(
                    "cluster",
                    Syntax.text()
                            .list()
                            .unless(
                                    columns -> columns.size() > 4,
                                    "names more than four columns.",
                                    "BigQuery clusters by four at most."),
                    "Up to four columns by which a new table is clustered.")
            .shown(Input.export("Cluster by")
                    .hint("Up to four columns, for a new table.")
                    .prompt("Automatic"));
    private static final Key<Long> MOST_BILLED = Key.of(
                    "maxBytesBilled", Syntax.size(), "The most that one query may bill, such as 100GB.")
            .shown(Input.export("Most bytes billed")
                    .hint("For one query, such as 100GB.")
                    .prompt("No limit"));
    private static final Key<URI> ENDPOINT = Key.of(
                    "endpoint", Syntax.url(), "Another address for BigQuery and the staging bucket.")
            .shown(Input.connection("Endpoint").prompt(PRIVATE_SERVER));
    private static final Key<URI> STORAGE_ENDPOINT = Key.of(
                    "storageEndpoint",
                    GoogleKeys.GRPC_ADDRESS,
                    "Another address for the Storage API, through which a follower streams.")
            .shown(Input.connection("Storage API endpoint").prompt(PRIVATE_SERVER));

    @Override
    public String name() {
        return "bigquery";
    }

    @Override
    public String label() {
        return "BigQuery";
    }

    @Override
    public Keys keys() {
        return Keys.of(
                TABLE,
                PROJECT,
                DATASET,
                GoogleKeys.CREDENTIALS,
                LOCATION,
                BILLING_PROJECT,
                WORK_DATASET,
                PARTITION,
                CLUSTER,
                MOST_BILLED,
                ENDPOINT,
                STORAGE_ENDPOINT);
    }

    @Override
    public Class<BigQuerySettings> settingsClass() {
        return BigQuerySettings.class;
    }

    @Override
    public Key<?> tableKey() {
        return TABLE;
    }

    @Override
    public BigQuerySettings read(Section destination, Destination.Mode mode) {
        String project = destination.orNull(PROJECT);
        // It is judged as a part of the table's name, so it may bring its project.
        String dataset = destination.written(DATASET).map(Setting::text).orElse(null);
        List<String> table = destination.setting(TABLE).as(text -> qualify(text, project, dataset));
        List<String> work = destination
                .written(WORK_DATASET)
                .map(name -> name.as(text -> qualify(text + ".state", table.get(0), null)))
                .orElse(table);
        return new BigQuerySettings(
                table.get(0),
                table.get(1),
                table.get(2),
                mode,
                destination.orNull(LOCATION),
                destination.find(BILLING_PROJECT).orElse(table.get(0)),
                work.get(0),
                work.get(1),
                destination.orNull(PARTITION),
                destination.orNull(CLUSTER),
                destination.orNull(MOST_BILLED),
                GoogleKeys.login(destination),
                destination.orNull(ENDPOINT),
                destination.orNull(STORAGE_ENDPOINT));
    }

    @Override
    public Warehouse open(BigQuerySettings settings, String export, Secrets secrets, Retries retries) {
        return new BigQueryWarehouse(settings, export, secrets, retries);
    }

    @Override
    public Results results(Unload.Source source, String export, Secrets secrets, Retries retries) {
        return new BigQueryResults(source, export, secrets, retries);
    }

    @Override
    public ResultCatalog catalog(Unload.Server server, Secrets secrets, Retries retries) {
        return new BigQueryCatalog(server, secrets, retries);
    }

    /** Project, dataset and table, from any of the ways in which the console and the bq tool spell them. */
    private static List<String> qualify(String text, @Nullable String defaultProject, @Nullable String defaultDataset) {
        String name = text.replaceFirst("^`(.*)`$", "$1");
        Matcher parts =
                QUALIFIED.matcher(name.contains(".") || defaultDataset == null ? name : defaultDataset + "." + name);
        String project = parts.matches() && parts.group(1) != null ? parts.group(1) : defaultProject;
        if (!parts.matches() || project == null) {
            throw new IllegalArgumentException("Write project.dataset.table.");
        }
        return List.of(Addresses.project(project), Addresses.dataset(parts.group(2)), Addresses.table(parts.group(3)));
    }

    private static Destination.Partitioning partition(Section section) {
        return new Destination.Partitioning(
                section.get(COLUMN), section.get(UNIT).toUpperCase(Locale.ROOT));
    }
}
