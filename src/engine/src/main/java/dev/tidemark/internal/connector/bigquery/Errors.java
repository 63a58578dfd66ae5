package dev.tidemark.internal.connector.bigquery;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.google.cloud.bigquery.BigQueryError;
import com.google.cloud.bigquery.Job;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.connector.google.Refusal;
import dev.tidemark.internal.spi.warehouse.Warehouse;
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
            return TidemarkException.needsFix(said, "Raise or remove maxBytesBilled in the export's destination.");
        } else if (CONTENTION.matcher(message).find()) {
            return TidemarkException.transientFault(said, null);
        } else if (STREAMING.matcher(message).find()) {
            return WriteChecks.streamedInto("Rows were streamed into the table not long ago. " + said);
        } else if (refusal.status() == 412) {
            return TidemarkException.transientFault("Someone else changed the table at the same moment.", null);
        }
        return switch (refusal.reason()) {
            case "backendError", "internalError", "badGateway", "rateLimitExceeded", "tableUnavailable" ->
                TidemarkException.transientFault(said, null);
            case "jobBackendError", "jobInternalError", "jobRateLimitExceeded" ->
                TidemarkException.transientFault(said, null);
            case "quotaExceeded" ->
                TidemarkException.unavailable(
                        said, "Run the export again when the quota has refilled, or have it raised.", null);
            case "stopped" -> TidemarkException.unavailable("The job was cancelled. " + said, AGAIN, null);
            case "notFound" ->
                STAGED.matcher(message).find()
                        ? TidemarkException.unavailable(said, "Run the export again.", null)
                        : TidemarkException.needsFix(
                                said, "Check the names of project, dataset and table, and the location.");
            default ->
                refusal.hasPassingStatus()
                        ? TidemarkException.transientFault(said, null)
                        : TidemarkException.needsFix(said, remedy(refusal));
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
        return new TidemarkException(usual.kind(), usual.problem(), remedy, null);
    }

    private static boolean isOverLimit(Refusal refusal) {
        return refusal.reason().equals("bytesBilledLimitExceeded")
                || refusal.message().contains("limit for bytes billed");
    }

    private static String remedy(Refusal refusal) {
        return switch (refusal.reason()) {
            case "accessDenied" ->
                refusal.message().contains("bigquery.datasets.create")
                        ? "Have the dataset created, or grant roles/bigquery.user on its project."
                        : GRANT;
            case "accessNotConfigured" -> "Enable the BigQuery API in the project.";
            case "billingNotEnabled" ->
                "Link a billing account to the project: a sandbox cannot run the statements that publish rows.";
            case "resourcesExceeded", "timeout" ->
                "Give the job less to do, for example with --since or fields.exclude, or give the project more slots.";
            case "responseTooLarge" -> "Select fewer rows or columns.";
            case "" -> "Check endpoint, and any proxy between this machine and BigQuery.";
            default -> "Correct the SQL, setting or column that it names, and try again.";
        };
    }
}
