package dev.tidemark.testkit.elasticsearch;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.hash.Hashing;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** A certificate authority that nothing trusts, and a certificate that it signed for 127.0.0.1 and no other name. */
public final class PrivateAuthority {
    private static final String PASSWORD = "test-keys";

    private final Path folder;
    private final String fingerprint;
    private final SSLContext trust;

    private PrivateAuthority(Path folder) throws IOException, GeneralSecurityException, InterruptedException {
        this.folder = folder;
        generate("-alias ca -dname CN=test-authority -ext bc:c");
        generate("-alias server -dname CN=test-node -signer ca -ext san=ip:127.0.0.1");
        KeyStore keys = KeyStore.getInstance(folder.resolve("keys.p12").toFile(), PASSWORD.toCharArray());
        byte[] authority = keys.getCertificate("ca").getEncoded();
        Files.writeString(certificate(), pem("CERTIFICATE", authority));
        Files.writeString(
                folder.resolve("server.pem"),
                pem("CERTIFICATE", keys.getCertificate("server").getEncoded()) + pem("CERTIFICATE", authority));
        Files.writeString(
                folder.resolve("server.key"),
                pem("PRIVATE KEY", keys.getKey("server", PASSWORD.toCharArray()).getEncoded()));
        fingerprint = Hashing.sha256().hashBytes(authority).toString();

        TrustManagerFactory managers = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        managers.init(keys);
        trust = SSLContext.getInstance("TLS");
        keys.setCertificateEntry("trusted", keys.getCertificate("ca"));
        keys.deleteEntry("ca");
        KeyManagerFactory own = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        own.init(keys, PASSWORD.toCharArray());
        trust.init(own.getKeyManagers(), managers.getTrustManagers(), null);
    }

    /** Writes {@code ca.pem}, {@code server.pem} (the whole chain) and {@code server.key} into the folder. */
    public static PrivateAuthority createIn(Path folder) {
        try {
            return new PrivateAuthority(folder);
        } catch (IOException | GeneralSecurityException | InterruptedException e) {
            throw new IllegalStateException("Cannot make certificates", e);
        }
    }

    public Path certificate() {
        return folder.resolve("ca.pem");
    }

    /** SHA-256 of the authority's certificate, in lower-case hex. */
    public String fingerprint() {
        return fingerprint;
    }

    /** Trusts the authority, and shows the certificate that it signed. */
    public SSLContext trust() {
        return trust;
    }

    private void generate(String options) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
        command.addAll(Splitter.on(' ')
                .splitToList("-J-XX:TieredStopAtLevel=1 -genkeypair -keyalg RSA -keysize 2048 -startdate -1d"
                        + " -keystore keys.p12 -storepass " + PASSWORD + " " + options));
        Process keytool = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .start();
        String output = new String(keytool.getInputStream().readAllBytes(), UTF_8);
        if (keytool.waitFor() != 0) {
            throw new IOException(output);
        }
    }

    private static String pem(String label, byte[] content) {
        return "-----BEGIN " + label + "-----\n" + Base64.getMimeEncoder().encodeToString(content) + "\n-----END "
                + label + "-----\n";
    }
}
