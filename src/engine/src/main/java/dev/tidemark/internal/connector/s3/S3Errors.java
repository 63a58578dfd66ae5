package dev.tidemark.internal.connector.s3;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Throwables;
import dev.tidemark.api.CommonCode;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.connector.google.NetworkErrors;
import dev.tidemark.internal.settings.Unload;
import dev.tidemark.internal.support.Words;
import java.io.IOException;
import java.util.Set;
import software.amazon.awssdk.awscore.exception.AwsServiceException;

/** Sorts S3's failures by who can end them, and adds a remedy to its own words. */
final class S3Errors {
    static final String GRANT = "Allow s3:PutObject, s3:GetObject, s3:DeleteObject and s3:AbortMultipartUpload on the"
            + " folder, and s3:ListBucket and s3:ListBucketMultipartUploads on the bucket. A directory bucket needs s3express:CreateSession in place of these.";

    private static final Set<Integer> PASSING_STATUSES = Set.of(408, 429, 500, 502, 503, 504);
    private static final Set<String> PASSING_CODES =
            Set.of("InternalError", "SlowDown", "RequestTimeout", "BadDigest", "IncompleteBody", "OperationAborted");

    private final String bucket;
    private final NetworkErrors network;

    S3Errors(Unload.S3 place) {
        this.bucket = "s3://" + place.bucket();
        this.network = new NetworkErrors(place.endpoint() == null ? "S3" : "S3 at " + place.endpoint());
    }

    /** Such as {@code NoSuchKey}; empty if S3 gave none. */
    static String code(RuntimeException failure) {
        return failure instanceof AwsServiceException refusal && refusal.awsErrorDetails() != null
                ? requireNonNullElse(refusal.awsErrorDetails().errorCode(), "")
                : "";
    }

    void reached() {
        network.reached();
    }

    TidemarkException explain(RuntimeException failure) {
        if (!(failure instanceof AwsServiceException refusal)) {
            return network.of(Throwables.getCausalChain(failure).stream()
                    .filter(IOException.class::isInstance)
                    .findFirst()
                    .orElse(failure));
        }
        reached();
        String code = code(refusal);
        String said = code.isEmpty()
                ? "S3 answered with status " + refusal.statusCode() + "."
                : "S3 says: "
                        + Words.sentence(
                                requireNonNullElse(refusal.awsErrorDetails().errorMessage(), code));
        if (PASSING_STATUSES.contains(refusal.statusCode()) || PASSING_CODES.contains(code)) {
            return CommonCode.SERVICE_ERROR.transientFailure(said, null);
        }
        return switch (code) {
            case "NoSuchBucket" ->
                CommonCode.NOT_FOUND.needsFix(
                        "The bucket " + bucket + " does not exist.", "Create it, or correct uri.");
            case "AccessDenied", "AllAccessDisabled" -> CommonCode.PERMISSION_DENIED.needsFix(said, GRANT);
            case "InvalidAccessKeyId", "SignatureDoesNotMatch", "ExpiredToken", "InvalidToken" ->
                CommonCode.UNAUTHENTICATED.needsFix(
                        "S3 does not accept the credentials (" + code + ").", "Check the keys, or sign in again.");
            case "RequestTimeTooSkewed" -> CommonCode.UNAUTHENTICATED.needsFix(said, "Set this machine's clock.");
            case "NoSuchUpload" ->
                CommonCode.SERVICE_ERROR.unavailable(
                        "An upload to " + bucket + " was aborted by someone else.", "Run the unload again.", null);
            default -> CommonCode.REQUEST_REFUSED.needsFix(said, "Check uri, region and endpoint, and any proxy.");
        };
    }
}
