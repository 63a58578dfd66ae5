package dev.tidemark.internal.connector.google;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.api.TidemarkException;
import java.io.IOException;
import java.security.cert.CertificateException;
import java.util.List;
import javax.net.ssl.SSLHandshakeException;
import org.junit.jupiter.api.Test;

class TokenFaultsTest {
    private final NetworkErrors errors = new NetworkErrors("BigQuery");

    @Test
    void aBrokenExchangeIsRetriedAndNotQuoted() {
        for (IOException failure : List.of(
                new IOException(
                        "Error getting access token",
                        new SSLHandshakeException("Remote host terminated the handshake")),
                new IOException("Unexpected Error code 500 trying to get security access token: SECRET"),
                new IOException("Unable to tunnel through proxy. SECRET"))) {
            assertThat(errors.ofSignIn(failure))
                    .hasNoCause()
                    .hasMessageNotContaining("SECRET")
                    .extracting(TidemarkException::kind)
                    .isEqualTo(TidemarkException.Kind.PASSING);
        }
    }

    @Test
    void aRefusalOrAnUntrustedCertificateIsNot() {
        assertThat(TokenFaults.transientFault(
                        new IOException("Unexpected Error code 403 trying to get security access token")))
                .isEmpty();
        assertThat(TokenFaults.transientFault(new SSLHandshakeException("PKIX").initCause(new CertificateException())))
                .isEmpty();
    }
}
