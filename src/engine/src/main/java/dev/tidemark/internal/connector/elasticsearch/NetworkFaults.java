package dev.tidemark.internal.connector.elasticsearch;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Throwables;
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
final class NetworkFaults {
    private NetworkFaults() {}

    /** @param answered whether the cluster has ever replied; if so the settings are right, and the fault may pass */
    static TidemarkException explain(Throwable failure, SearchSettings.Server server, boolean answered) {
        String subject = subject(server);
        List<Throwable> causes = Throwables.getCausalChain(failure);
        Throwable root = Throwables.getRootCause(failure);
        boolean silent = root instanceof TimeoutException || root instanceof SocketTimeoutException;
        String reason = silent ? "no reply in time." : Words.sentence(root.getMessage());

        if (has(causes, CertificateException.class)) {
            return TidemarkException.needsFix(
                    "The certificate of " + subject + " is not trusted: " + reason,
                    "Set caCertificate or caFingerprint to the authority that signed it.",
                    failure);
        } else if (has(causes, SSLPeerUnverifiedException.class)) {
            return TidemarkException.needsFix(
                    "The certificate of " + subject + " is for another host: " + reason,
                    "In url, use a name that the certificate lists.",
                    failure);
        }
        TidemarkException passing =
                TidemarkException.transientFault("The connection to " + subject + " failed: " + reason, failure);
        if (answered) {
            return passing;
        } else if (has(causes, UnknownHostException.class)) {
            return TidemarkException.needsFix(
                    "The host name of " + subject + " is unknown.",
                    "Check its spelling, and that this machine is on the cluster's network.",
                    failure);
        } else if (has(causes, SSLException.class)) {
            return TidemarkException.needsFix(
                    "TLS with " + subject + " failed: " + reason,
                    reason.contains("plaintext")
                            ? "The server does not use TLS. Write http:// in url."
                            : "Check that the server takes TLS 1.2 or later, and needs no client certificate.",
                    failure);
        } else if (silent || has(causes, ConnectException.class) || has(causes, NoRouteToHostException.class)) {
            return TidemarkException.unavailable(
                    subject + " cannot be reached: " + reason,
                    "Check the address and the port, and that the cluster is running.",
                    failure);
        } else if (has(causes, ConnectionClosedException.class)
                && server.urls().stream().allMatch(url -> url.getScheme().equals("http"))) {
            return TidemarkException.needsFix(
                    subject + " closed the connection without a reply, as a server does that expects TLS.",
                    "Write https:// in url.",
                    failure);
        }
        return passing;
    }

    static String subject(SearchSettings.Server server) {
        return server.urls().stream().map(URI::toString).collect(joining(", ", "Elasticsearch at ", ""));
    }

    private static boolean has(List<Throwable> causes, Class<? extends Throwable> type) {
        return causes.stream().anyMatch(type::isInstance);
    }
}
