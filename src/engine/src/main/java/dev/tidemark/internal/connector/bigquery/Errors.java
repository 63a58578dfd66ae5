package dev.tidemark.internal.connector.bigquery;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.google.cloud.bigquery.BigQueryError;
import com.google.cloud.bigquery.Job;
import dev.tidemark.api.CommonCode;
import dev.tidemark.api.Remedy;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.connector.google.Refusal;
import dev.tidemark.internal.spi.store.StoreCode;
import dev.tidemark.internal.spi.warehouse.Warehouse;
import dev.tidemark.internal.spi.warehouse.WarehouseCode;
import dev.tidemark.internal.support.Words;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Sorts BigQuery's errors by who can end them, and adds a remedy to its own words. */
final class Errors {
    private static final String GRANT =
            "Grant roles/bigquery.jobUser on the billing project, and roles/bigquery.dataEditor on the dataset.";

    static final String GRANT_READING =
            "Grant roles/bigquery.jobUser and roles/bigquery.readSessionUser on parentProject, roles/bigquery.dataViewer on"
                    + " what is read, and roles/bigquery.dataEditor on materializationDataset.";

    private static final String AGAIN = "Run the export again.";

    /** These come with reasons that otherwise mean a mistake in the SQL. */
    private static final Pattern CONTENTION =
            Pattern.compile("due to concurrent update|Too many DML statements outstanding");

    private static final Pattern STREAMING = Pattern.compile("(?i)\\bstreaming (buffer|data|is in use)");

    private static final Pattern STAGED = Pattern.compile("Not found: (?i:URIs?) |" + Warehouse.STAGING_PREFIX);

    private Errors() {}

    /** A job failed exactly when it has an error result. Its other errors only add detail. */
    static Optional<Refusal> refusal(Job done) {
        BigQueryError error = done.getStatus().getError();
        if (error == null) {
            return Optional.empty();
        }
        List<BigQueryError> details = requireNonNullElse(done.getStatus().getExecutionErrors(), List.of());
        String message = Stream.concat(Stream.of(error), details.stream())
                .map(detail -> Words.sentence(detail.getMessage()))
                .distinct()
                .limit(3)
                .collect(joining(" "));
        return Optional.of(new Refusal(0, requireNonNullElse(error.getReason(), ""), message));
    }

    static TidemarkException explain(Refusal refusal) {
        String message = refusal.message();
        String said = "BigQuery says: " + Words.sentence(message);
        if (isOverLimit(refusal)) {
            return BigQueryCode.BYTES_BILLED_LIMIT.needsFix(
                    said, "Raise or remove maxBytesBilled in the export's destination.");
        } else if (CONTENTION.matcher(message).find()) {
            return WarehouseCode.CONCURRENT_CHANGE.transientFailure(said, null);
        } else if (STREAMING.matcher(message).find()) {
            return WriteChecks.streamedInto("Rows were streamed into the table not long ago. " + said);
        } else if (message.contains("Too many partitions")) {
            return BigQueryCode.TOO_MANY_PARTITIONS
                    .needsFix(said, "Choose a coarser destination.partition.by, and reload the table.")
                    .offering(Remedy.RELOAD);
        } else if (refusal.status() == 412) {
            return WarehouseCode.CONCURRENT_CHANGE.transientFailure(
                    "Someone else changed the table at the same moment.", null);
        }
        return switch (refusal.reason()) {
            case "backendError", "internalError", "badGateway", "rateLimitExceeded", "tableUnavailable" ->
                CommonCode.SERVICE_ERROR.transientFailure(said, null);
            case "jobBackendError", "jobInternalError", "jobRateLimitExceeded" ->
                CommonCode.SERVICE_ERROR.transientFailure(said, null);
            case "quotaExceeded" ->
                CommonCode.QUOTA_EXCEEDED.unavailable(
                        said, "Run the export again when the quota has refilled, or have it raised.", null);
            case "stopped" -> CommonCode.REQUEST_REFUSED.unavailable("The job was cancelled. " + said, AGAIN, null);
            case "notFound" ->
                STAGED.matcher(message).find()
                        ? CommonCode.NOT_FOUND.unavailable(said, "Run the export again.", null)
                        : (message.contains("not found in location")
                                        ? StoreCode.LOCATION_MISMATCH
                                        : CommonCode.NOT_FOUND)
                                .needsFix(said, "Check the names of project, dataset and table, and the location.");
            default ->
                refusal.hasTransientStatus()
                        ? CommonCode.SERVICE_ERROR.transientFailure(said, null)
                        : needsFix(refusal, said);
        };
    }

    /** The same for an unload, whose settings and needs are other ones. */
    static TidemarkException explainReading(Refusal refusal) {
        TidemarkException usual = explain(refusal);
        String remedy =
                switch (refusal.reason()) {
                    case "accessDenied" -> GRANT_READING;
                    case "billingNotEnabled" -> "Link a billing account to parentProject.";
                    case "resourcesExceeded", "timeout" -> "Give the query less to do, or the project more slots.";
                    default -> isOverLimit(refusal) ? "Select less, or raise maxBytesBilled." : usual.remedy();
                };
        return new TidemarkException(usual.kind(), usual.code(), usual.problem(), remedy, List.of(), null);
    }

    private static boolean isOverLimit(Refusal refusal) {
        return refusal.reason().equals("bytesBilledLimitExceeded")
                || refusal.message().contains("limit for bytes billed");
    }

    private static TidemarkException needsFix(Refusal refusal, String said) {
        return switch (refusal.reason()) {
            case "accessDenied" ->
                CommonCode.PERMISSION_DENIED.needsFix(
                        said,
                        refusal.message().contains("bigquery.datasets.create")
                                ? "Have the dataset created, or grant roles/bigquery.user on its project."
                                : GRANT);
            case "accessNotConfigured" ->
                CommonCode.REQUEST_REFUSED.needsFix(said, "Enable the BigQuery API in the project.");
            case "billingNotEnabled" ->
                BigQueryCode.BILLING_NOT_ENABLED.needsFix(
                        said,
                        "Link a billing account to the project: a sandbox cannot run the statements that publish rows.");
            case "resourcesExceeded", "timeout" ->
                BigQueryCode.RESOURCES_EXCEEDED
                        .needsFix(
                                said,
                                "Give the job less to do, with a later start or with fields.exclude, or give the project more slots.")
                        .offering(Remedy.SINCE);
            case "responseTooLarge" -> BigQueryCode.RESOURCES_EXCEEDED.needsFix(said, "Select fewer rows or columns.");
            case "" ->
                CommonCode.REQUEST_REFUSED.needsFix(
                        said, "Check endpoint, and any proxy between this machine and BigQuery.");
            default ->
                (refusal.reason().equals("invalidQuery") ? WarehouseCode.INVALID_SQL : CommonCode.REQUEST_REFUSED)
                        .needsFix(said, "Correct the SQL, setting or column that it names, and try again.");
        };
    }
}
