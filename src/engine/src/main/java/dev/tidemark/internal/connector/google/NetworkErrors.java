package dev.tidemark.internal.connector.google;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.google.api.client.http.HttpResponseException;
import com.google.common.base.Ascii;
import com.google.common.base.Throwables;
import dev.tidemark.api.CommonCode;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.support.Words;
import java.io.IOException;
import java.net.ConnectException;
import java.net.NoRouteToHostException;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.security.cert.CertificateException;
import java.util.List;

/** Puts in plain words what can go wrong before a service has its say. */
public final class NetworkErrors {
    private final String service;
    private volatile boolean reached;

    public NetworkErrors(String service) {
        this.service = service;
    }

    public void reached() {
        reached = true;
    }

    public TidemarkException of(Throwable failure) {
        return of(service, failure);
    }

    TidemarkException ofSignIn(IOException failure) {
        String tokens = "Google's sign-in service";
        for (Throwable cause : Throwables.getCausalChain(failure)) {
            if (cause instanceof HttpResponseException reply
                    && Refusal.parse(reply.getStatusCode(), null).hasTransientStatus()) {
                return CommonCode.SERVICE_ERROR.transientFailure(
                        tokens + " answered with status " + reply.getStatusCode() + ".", null);
            } else if (cause instanceof SocketException
                    || cause instanceof SocketTimeoutException
                    || cause instanceof UnknownHostException
                    || cause instanceof CertificateException) {
                return of(tokens, cause);
            }
        }
        return TokenFaults.transientFault(failure)
                .orElseGet(() -> CommonCode.UNAUTHENTICATED.needsFix(
                        "Google gave no access for these credentials: the sign-in has expired, or the key was revoked.",
                        GoogleAuth.SIGN_IN_AGAIN));
    }

    public TidemarkException notSignedIn() {
        return CommonCode.UNAUTHENTICATED.needsFix(
                service + " does not accept the credentials.", GoogleAuth.SIGN_IN_AGAIN);
    }

    /** The client failed on a reply that is JSON, but not the service's. */
    TidemarkException notUnderstood(Throwable failure) {
        return CommonCode.SERVICE_ERROR.unavailable(
                service + " sent a reply that cannot be understood.", "Check endpoint, and any proxy.", failure);
    }

    TidemarkException silence() {
        return CommonCode.TIMED_OUT.transientFailure(service + " did not answer in time.", null);
    }

    private TidemarkException of(String who, Throwable failure) {
        List<Throwable> causes = Throwables.getCausalChain(failure);
        String reason = failure instanceof UnknownHostException
                ? "its name is not known."
                : Words.sentence(failure.getMessage());
        if (failure instanceof JsonProcessingException) {
            String problem = who + " sent a reply that is cut short or not JSON.";
            return CommonCode.SERVICE_ERROR.failure(
                    TidemarkException.Kind.PASSING, problem, "Check endpoint and any proxy, and try again.", null);
        } else if (causes.stream().anyMatch(CertificateException.class::isInstance)) {
            return CommonCode.UNREACHABLE.needsFix(
                    "The certificate of " + who + " is not trusted.",
                    "If a proxy inspects TLS here, add its certificate to Java's trust store.",
                    failure);
        } else if (!reached && causes.stream().anyMatch(NetworkErrors::isUnreachable)) {
            // What has never answered is more likely a wrong address, or no network, than a transient fault.
            return CommonCode.UNREACHABLE.unavailable(
                    who + " cannot be reached: " + reason, "Check the network, any proxy, and endpoint.", failure);
        }
        return CommonCode.UNREACHABLE.transientFailure("The connection to " + who + " failed: " + reason, failure);
    }

    private static boolean isUnreachable(Throwable failure) {
        return failure instanceof ConnectException
                || failure instanceof UnknownHostException
                || failure instanceof NoRouteToHostException
                || Ascii.toLowerCase(String.valueOf(failure.getMessage()))
                        .matches("connect timed out|network is unreachable.*");
    }
}
