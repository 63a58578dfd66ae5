package dev.tidemark.internal.connector.bigquery;

import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.spi.warehouse.TableChange;
import dev.tidemark.internal.spi.warehouse.TableInfo;
import dev.tidemark.internal.spi.warehouse.TableName;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Finds, free of charge, the writes that BigQuery would refuse although the permissions are there. */
final class WriteChecks {
    /** Every dataset of a sandbox has a default expiration, and none a longer one than this. */
    private static final Duration SANDBOX_LIFE = Duration.ofDays(60);

    private final Datasets datasets;
    private final Tables tables;
    private final Queries queries;
    private final String billingProject;
    private volatile boolean runsDml;

    WriteChecks(Datasets datasets, Tables tables, Queries queries, String billingProject) {
        this.datasets = datasets;
        this.tables = tables;
        this.queries = queries;
        this.billingProject = billingProject;
    }

    void require(TableName target, Set<TableChange> changes) {
        List<String> refused = changes.stream()
                .sorted()
                .flatMap(WriteChecks::barredByStreaming)
                .toList();
        if (!refused.isEmpty()
                && tables.describe(target).filter(TableInfo::streamed).isPresent()) {
            throw streamedInto(
                    target + " is being streamed into, so BigQuery will not " + String.join(" or ", refused) + ".");
        }
        if (!runsDml && mayBeSandbox()) {
            requireDml();
        }
    }

    /** A dry run passes in a sandbox. This statement is real, but reads no byte and leaves nothing behind. */
    void requireDml() {
        queries.probe("CREATE TEMP TABLE probe (n INT64);\nINSERT INTO probe (n) VALUES (1);");
        runsDml = true;
    }

    static TidemarkException streamedInto(String problem) {
        return BigQueryCode.TABLE_STREAMED.unavailable(
                problem,
                "Stop what streams into the table, such as the Firebase extension or a follower of a table in its layout, and run the export again later, or"
                        + " export to another table. After the last streamed row, BigQuery takes up to 90 minutes to allow"
                        + " changes to rows, and 5 hours or sometimes days to allow a rename or a wider column.",
                null);
    }

    private boolean mayBeSandbox() {
        Datasets.Name dataset = datasets.target();
        return !dataset.project().equals(billingProject)
                || datasets.find(dataset).isEmpty()
                || datasets.defaultExpiration(dataset)
                        .filter(life -> life.compareTo(SANDBOX_LIFE) <= 0)
                        .isPresent();
    }

    private static Stream<String> barredByStreaming(TableChange change) {
        return switch (change) {
            case INSERT -> Stream.empty();
            case REWRITE -> Stream.of("update or delete its newest rows");
            case WIDEN -> Stream.of("widen its columns");
            case RENAME -> Stream.of("rename it");
        };
    }
}
