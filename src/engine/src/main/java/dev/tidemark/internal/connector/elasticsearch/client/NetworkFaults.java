package dev.tidemark.internal.connector.elasticsearch.client;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Throwables;
import dev.tidemark.api.CommonCode;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.support.Words;
import java.net.ConnectException;
import java.net.NoRouteToHostException;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.net.UnknownHostException;
import java.security.cert.CertificateException;
import java.util.List;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLPeerUnverifiedException;
import org.apache.http.ConnectionClosedException;

/** Puts a call that got no reply into words. */
public final class NetworkFaults {
    private NetworkFaults() {}

    /** @param answered whether the cluster has ever replied; if so the settings are right, and the fault may pass */
    public static TidemarkException explain(Throwable failure, SearchSettings.Server server, boolean answered) {
        String subject = subject(server);
        List<Throwable> causes = Throwables.getCausalChain(failure);
        Throwable root = Throwables.getRootCause(failure);
        boolean silent = root instanceof TimeoutException || root instanceof SocketTimeoutException;
        String reason = silent ? "no reply in time." : Words.sentence(root.getMessage());

        if (has(causes, CertificateException.class)) {
            return SearchCode.CERTIFICATE_NOT_TRUSTED.needsFix(
                    "The certificate of " + subject + " is not trusted: " + reason,
                    "Set caCertificate or caFingerprint to the authority that signed it.",
                    failure);
        } else if (has(causes, SSLPeerUnverifiedException.class)) {
            return SearchCode.CERTIFICATE_NOT_TRUSTED.needsFix(
                    "The certificate of " + subject + " is for another host: " + reason,
                    "Use a name that the certificate lists, in url or in tlsServerName.",
                    failure);
        }
        TidemarkException retried =
                CommonCode.UNREACHABLE.transientFailure("The connection to " + subject + " failed: " + reason, failure);
        if (answered) {
            return retried;
        } else if (has(causes, UnknownHostException.class)) {
            return CommonCode.UNREACHABLE.needsFix(
                    "The host name of " + subject + " is unknown.",
                    "Check its spelling, and that this machine is on the cluster's network.",
                    failure);
        } else if (has(causes, SSLException.class)) {
            return SearchCode.TLS_FAILED.needsFix(
                    "TLS with " + subject + " failed: " + reason,
                    reason.contains("plaintext")
                            ? "The server does not use TLS. Write http:// in url."
                            : "Check that the server takes TLS 1.2 or later, and whether it wants a clientCertificate that it trusts.",
                    failure);
        } else if (silent || has(causes, ConnectException.class) || has(causes, NoRouteToHostException.class)) {
            return CommonCode.UNREACHABLE.unavailable(
                    subject + " cannot be reached: " + reason,
                    "Check the address and the port, and that the cluster is running.",
                    failure);
        } else if (has(causes, ConnectionClosedException.class)
                && server.urls().stream().allMatch(url -> url.getScheme().equals("http"))) {
            return SearchCode.TLS_FAILED.needsFix(
                    subject + " closed the connection without a reply, as a server does that expects TLS.",
                    "Write https:// in url.",
                    failure);
        }
        // Under TLS 1.3, a server turns down a client's certificate only after the handshake, and often by hanging up.
        return server.urls().get(0).getScheme().equals("https")
                ? retried.reworded(
                        retried.problem(), "Try again, and check whether it wants a clientCertificate that it trusts.")
                : retried;
    }

    static String subject(SearchSettings.Server server) {
        return server.urls().stream().map(URI::toString).collect(joining(", ", server.product().label + " at ", ""));
    }

    static TidemarkException wrongType(SearchSettings.Server server) {
        Product actual = server.product().other();
        return SearchCode.WRONG_SERVER_TYPE.needsFix(
                "The server at " + server.urls().get(0) + " is " + actual.label + ", not " + server.product().label
                        + ".",
                "Set type to " + actual.type() + ".");
    }

    private static boolean has(List<Throwable> causes, Class<? extends Throwable> type) {
        return causes.stream().anyMatch(type::isInstance);
    }
}
