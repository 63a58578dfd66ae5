package dev.tidemark.internal.connector.elasticsearch.client;

import com.google.common.primitives.Bytes;
import dev.tidemark.api.CommonCode;
import java.io.IOException;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.cert.Certificate;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Arrays;
import java.util.Base64;
import java.util.Collection;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;

/** The certificate that Tidemark shows to a server, with its key. */
final class ClientKeys {
    private static final Pattern BLOCK = Pattern.compile("-----BEGIN ((?:RSA |EC )?)PRIVATE KEY-----([^-]+)-----END");
    private static final String IN_MEMORY = "never stored";
    private static final int SEQUENCE = 0x30;
    private static final int OCTET_STRING = 0x04;
    private static final byte[] VERSION_ZERO = {0x02, 0x01, 0x00};

    private ClientKeys() {}

    /** @param key in PEM form */
    static KeyManager[] of(Collection<? extends Certificate> certificates, String key) {
        Certificate[] chain = certificates.toArray(Certificate[]::new);
        try {
            KeyStore keys = KeyStore.getInstance("PKCS12");
            keys.load(null, null);
            keys.setKeyEntry("client", privateKey(key, chain[0].getPublicKey()), IN_MEMORY.toCharArray(), chain);
            KeyManagerFactory managers = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
            managers.init(keys, IN_MEMORY.toCharArray());
            return managers.getKeyManagers();
        } catch (GeneralSecurityException | IOException | IllegalArgumentException e) {
            throw CommonCode.INVALID_SETTING.needsFix(
                    "clientKey is damaged, or is no key for clientCertificate.",
                    "Give the certificate's own key, in PEM form.");
        }
    }

    private static PrivateKey privateKey(String pem, PublicKey owner) throws GeneralSecurityException {
        Matcher block = BLOCK.matcher(pem);
        if (pem.contains("ENCRYPTED")) {
            throw CommonCode.INVALID_SETTING.needsFix(
                    "clientKey is encrypted.", "Decrypt it with openssl pkey, and keep it in a secret store.");
        } else if (!block.find()) {
            throw CommonCode.INVALID_SETTING.needsFix(
                    "clientKey holds no private key in PEM form.", "It is a secret, so name its file as ${file:PATH}.");
        }
        byte[] encoded = Base64.getMimeDecoder().decode(block.group(2));
        if (!block.group(1).isEmpty()) {
            // elasticsearch-certutil writes the bare key. Java wants it in PKCS #8, behind the name of its algorithm.
            encoded = element(SEQUENCE, Bytes.concat(VERSION_ZERO, algorithm(owner), element(OCTET_STRING, encoded)));
        }
        return KeyFactory.getInstance(owner.getAlgorithm()).generatePrivate(new PKCS8EncodedKeySpec(encoded));
    }

    /** The first element inside an encoded public key, which is always shorter than 128 bytes. */
    private static byte[] algorithm(PublicKey key) {
        byte[] encoded = key.getEncoded();
        int start = 2 + (encoded[1] < 0 ? encoded[1] & 0x7f : 0);
        return Arrays.copyOfRange(encoded, start, start + 2 + encoded[start + 1]);
    }

    private static byte[] element(int tag, byte[] content) {
        byte[] length = BigInteger.valueOf(content.length).toByteArray();
        length = length[0] == 0 && length.length > 1 ? Arrays.copyOfRange(length, 1, length.length) : length;
        byte[] head = content.length < 0x80
                ? new byte[] {(byte) tag}
                : new byte[] {(byte) tag, (byte) (0x80 | length.length)};
        return Bytes.concat(head, length, content);
    }
}
