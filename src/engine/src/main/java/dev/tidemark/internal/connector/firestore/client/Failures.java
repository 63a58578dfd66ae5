package dev.tidemark.internal.connector.firestore.client;

import static java.util.Objects.requireNonNullElse;

import com.google.api.client.http.HttpResponseException;
import com.google.common.base.Throwables;
import dev.tidemark.api.CommonCode;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.api.TidemarkException.Kind;
import dev.tidemark.internal.connector.firestore.FirestoreSettings;
import dev.tidemark.internal.connector.google.GoogleAuth;
import dev.tidemark.internal.connector.google.TokenFaults;
import dev.tidemark.internal.support.Retries;
import dev.tidemark.internal.support.Words;
import io.grpc.Status;
import java.io.IOException;
import java.net.ConnectException;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Puts Firestore's statuses in words, and tells those that pass from those that someone has to fix. */
public final class Failures {
    private static final Pattern INDEX_LINK = Pattern.compile("https://console\\.\\S+/(?:indexes|firestore)\\S*");
    private static final String CHECK_ADDRESS =
            "Start the emulator, or correct source.emulator or FIRESTORE_EMULATOR_HOST.";

    private final FirestoreSettings.Server server;

    public Failures(FirestoreSettings.Server server) {
        this.server = server;
    }

    /** Whether Firestore found fault with the request itself, for a reason other than an index. */
    public static boolean isRejection(TidemarkException failure) {
        Status status = Status.fromThrowable(failure);
        return switch (status.getCode()) {
            case INVALID_ARGUMENT, OUT_OF_RANGE, FAILED_PRECONDITION ->
                indexLink(status).isEmpty();
            default -> false;
        };
    }

    /** @param answered this address has answered before, so it is the right one */
    public TidemarkException explain(Status status, boolean answered) {
        Throwable cause = status.asRuntimeException();
        String reason = Words.sentence(status.getDescription());
        Optional<Integer> tokens = tokenServerStatus(cause);
        // These two leave out the cause because it can quote the exchange with the token server.
        if (tokens.filter(Retries::isTransientStatus).isPresent()) {
            return CommonCode.SERVICE_ERROR.transientFailure(
                    "Google's sign-in service answered with status " + tokens.get() + ".", null);
        } else if (tokens.isPresent() || (status.getCode() == Status.Code.UNAUTHENTICATED && !isNetworkFault(cause))) {
            return TokenFaults.transientFault(cause)
                    .orElseGet(() -> CommonCode.UNAUTHENTICATED.needsFix(
                            "Google does not accept the credentials for Firestore: the sign-in has expired, or the key was revoked.",
                            GoogleAuth.SIGN_IN_AGAIN));
        } else if (status.getCause() != null) {
            return unreachable(cause, answered);
        }
        return switch (status.getCode()) {
            case UNAVAILABLE, INTERNAL, UNKNOWN, ABORTED, CANCELLED, DEADLINE_EXCEEDED ->
                (status.getCode() == Status.Code.DEADLINE_EXCEEDED ? CommonCode.TIMED_OUT : CommonCode.SERVICE_ERROR)
                        .transientFailure(name() + " answered " + status.getCode() + ": " + reason, cause);
            case RESOURCE_EXHAUSTED ->
                CommonCode.QUOTA_EXCEEDED.failure(
                        Kind.PASSING,
                        name() + " is over a quota or overloaded: " + reason,
                        "Try again later or with fewer readers; staged work is kept. A project without billing has a daily limit of reads.",
                        cause);
            case PERMISSION_DENIED ->
                CommonCode.PERMISSION_DENIED.needsFix(
                        name() + " refused to let this account read project " + server.project() + ": " + reason,
                        "Check source.project, and give the account the role roles/datastore.viewer there, which has the permissions datastore.entities.get, datastore.entities.list and datastore.schemas.list.",
                        cause);
            case NOT_FOUND ->
                CommonCode.NOT_FOUND.needsFix(
                        name() + " has no database " + server.database() + " in project " + server.project() + ".",
                        "Check source.project and source.database.",
                        cause);
            case UNIMPLEMENTED ->
                CommonCode.REQUEST_REFUSED.needsFix(
                        name() + " does not serve this request: " + reason,
                        server.emulator() == null ? "Check that the database is in Native mode." : CHECK_ADDRESS,
                        cause);
            default ->
                indexLink(status)
                        .map(link -> missingIndex(reason, link, cause))
                        .orElseGet(() -> CommonCode.REQUEST_REFUSED.needsFix(
                                name() + " refused the query: " + reason,
                                "Check the source's collection, where and cursor, and that the database is in Native mode.",
                                cause));
        };
    }

    public static boolean lacksIndex(TidemarkException failure) {
        return failure.is(FirestoreCode.INDEX_MISSING) || failure.is(FirestoreCode.INDEX_BUILDING);
    }

    /** Whether this server or this account has no such call. */
    static boolean isWithheld(TidemarkException failure) {
        Status.Code code = Status.fromThrowable(failure).getCode();
        return code == Status.Code.PERMISSION_DENIED || code == Status.Code.UNIMPLEMENTED;
    }

    TidemarkException wouldScan(NeededIndex index, boolean building) {
        return building
                ? FirestoreCode.INDEX_BUILDING.unavailable(
                        "Firestore is still building an index that this export needs.",
                        "Run the export again when it is ready.",
                        null)
                : FirestoreCode.INDEX_MISSING.needsFix(
                        "This database of the Enterprise edition lacks an index that the export needs, so Firestore would scan and bill the whole collection for every query.",
                        "Create the index, and wait until it is built: "
                                + index.command(server.project(), server.database()));
    }

    static TidemarkException garbled(IOException cause) {
        return CommonCode.SERVICE_ERROR.unavailable(
                "Firestore sent a document that cannot be decoded.", "Check any proxy, and try again.", cause);
    }

    TidemarkException silence(Duration waited) {
        return CommonCode.TIMED_OUT.failure(
                Kind.PASSING,
                name() + " sent nothing for " + Words.count(waited.toSeconds(), "second") + ".",
                networkRemedy(),
                null);
    }

    private TidemarkException unreachable(Throwable failure, boolean answered) {
        List<Throwable> causes = Throwables.getCausalChain(failure);
        Throwable root = Throwables.getRootCause(failure);
        if (causes.stream().anyMatch(CertificateException.class::isInstance)) {
            return CommonCode.UNREACHABLE.needsFix(
                    "The certificate that came for " + name() + " is not trusted.",
                    "If a proxy inspects TLS here, add its certificate to Java's trust store.",
                    failure);
        }
        // What has never answered is more likely a wrong address, or no network, than a transient fault.
        boolean absent = !answered
                && (server.emulator() != null
                        || causes.stream()
                                .anyMatch(cause ->
                                        cause instanceof ConnectException || cause instanceof UnknownHostException));
        return CommonCode.UNREACHABLE.failure(
                absent ? Kind.UNAVAILABLE : Kind.PASSING,
                name() + " cannot be reached: " + Words.sentence(root.getMessage()),
                networkRemedy(),
                failure);
    }

    private String networkRemedy() {
        return server.emulator() == null
                ? "Check the network, and any proxy or firewall before firestore.googleapis.com:443; staged work is kept."
                : CHECK_ADDRESS;
    }

    private String name() {
        return server.emulator() == null ? "Firestore" : "Firestore at " + server.emulator();
    }

    private static TidemarkException missingIndex(String reason, String link, Throwable cause) {
        if (reason.contains("currently building") || reason.contains("not ready")) {
            return FirestoreCode.INDEX_BUILDING.unavailable(
                    "Firestore is still building an index that this export needs.",
                    "Run the export again when it is ready: " + link,
                    cause);
        }
        return FirestoreCode.INDEX_MISSING.needsFix(
                "Firestore lacks an index that this export needs; tidemark check lists all that are missing.",
                "Create it here, and wait until it is built: " + link,
                cause);
    }

    private static Optional<String> indexLink(Status status) {
        Matcher link = INDEX_LINK.matcher(requireNonNullElse(status.getDescription(), ""));
        return link.find() && link.group().contains("create_") ? Optional.of(link.group()) : Optional.empty();
    }

    private static boolean isNetworkFault(Throwable failure) {
        return Throwables.getCausalChain(failure).stream()
                .anyMatch(cause -> cause instanceof SocketException
                        || cause instanceof SocketTimeoutException
                        || cause instanceof UnknownHostException);
    }

    /** gRPC can report a token server's refusal as UNAVAILABLE, and its outage as UNAUTHENTICATED. */
    private static Optional<Integer> tokenServerStatus(Throwable failure) {
        return Throwables.getCausalChain(failure).stream()
                .filter(HttpResponseException.class::isInstance)
                .map(reply -> ((HttpResponseException) reply).getStatusCode())
                .findFirst();
    }
}
