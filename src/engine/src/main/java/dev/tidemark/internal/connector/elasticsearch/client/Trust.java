package dev.tidemark.internal.connector.elasticsearch.client;

import com.google.common.hash.Hashing;
import dev.tidemark.api.CommonCode;
import dev.tidemark.internal.secret.Secrets;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.Collection;
import java.util.List;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import org.apache.commons.io.input.BOMInputStream;

/** Decides which authorities may vouch for a server. The client checks the host name in every case. */
public final class Trust {
    private Trust() {}

    static SSLContext of(SearchSettings.Tls tls, Secrets secrets) {
        try {
            KeyManager[] keys = tls.clientCertificate() == null || tls.clientKey() == null
                    ? null
                    : ClientKeys.of(
                            read(tls.clientCertificate(), "Set clientCertificate to a certificate in PEM form."),
                            secrets.reveal(tls.clientKey()));
            TrustManager manager = null;
            if (tls.caCertificate() != null) {
                manager = anchoredAt(read(
                        tls.caCertificate(),
                        "Set caCertificate to the authority's certificate in PEM form, such as http_ca.crt."));
            } else if (tls.caFingerprint() != null) {
                manager = new Fingerprint(tls.caFingerprint());
            } else if (keys == null) {
                return SSLContext.getDefault();
            }
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(keys, manager == null ? null : new TrustManager[] {manager}, null);
            return context;
        } catch (GeneralSecurityException | IOException e) {
            throw new IllegalStateException("This Java runtime cannot do TLS", e);
        }
    }

    private static Collection<? extends Certificate> read(Path file, String remedy) {
        try (InputStream content = BOMInputStream.builder()
                .setInputStream(Files.newInputStream(file))
                .get()) {
            Collection<? extends Certificate> certificates =
                    CertificateFactory.getInstance("X.509").generateCertificates(content);
            if (certificates.isEmpty()) {
                throw new CertificateException("The file is empty");
            }
            return certificates;
        } catch (IOException e) {
            throw CommonCode.FILE_ERROR.needsFix("The file " + file + " is missing or cannot be read.", remedy, e);
        } catch (CertificateException e) {
            throw CommonCode.INVALID_SETTING.needsFix("The file " + file + " holds no certificate.", remedy, e);
        }
    }

    private static X509TrustManager anchoredAt(Collection<? extends Certificate> authorities)
            throws GeneralSecurityException, IOException {
        KeyStore anchors = KeyStore.getInstance(KeyStore.getDefaultType());
        anchors.load(null, null);
        for (Certificate authority : authorities) {
            anchors.setCertificateEntry("authority-" + anchors.size(), authority);
        }
        TrustManagerFactory factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        factory.init(anchors);
        return (X509TrustManager) factory.getTrustManagers()[0];
    }

    /** Anyone can append a public certificate to a chain, so the chain has to be validated up to the one that matches. */
    public record Fingerprint(String sha256) implements X509TrustManager {
        @Override
        public void checkServerTrusted(X509Certificate[] chain, String authType) throws CertificateException {
            for (X509Certificate certificate : chain) {
                if (Hashing.sha256()
                        .hashBytes(certificate.getEncoded())
                        .toString()
                        .equals(sha256)) {
                    try {
                        anchoredAt(List.of(certificate)).checkServerTrusted(chain, authType);
                        return;
                    } catch (GeneralSecurityException | IOException e) {
                        throw new CertificateException(e.getMessage(), e);
                    }
                }
            }
            throw new CertificateException("no certificate that the server presents has the given fingerprint");
        }

        @Override
        public void checkClientTrusted(X509Certificate[] chain, String authType) throws CertificateException {
            throw new CertificateException("Only servers are trusted");
        }

        @Override
        public X509Certificate[] getAcceptedIssuers() {
            return new X509Certificate[0];
        }
    }
}
