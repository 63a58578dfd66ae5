package dev.tidemark.internal.connector.elasticsearch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.tidemark.internal.settings.Addresses;
import java.net.URI;
import java.util.Base64;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Parsers that throw {@link IllegalArgumentException} with a remedy. */
final class ClusterAddresses {
    private ClusterAddresses() {}

    /** An optional label, a colon, and in base64 {@code domain[:port]$elasticsearch[:port]$kibana}. */
    static URI cloudId(String text) {
        String remedy = "Copy the Cloud ID from the deployment's page in Elastic Cloud.";
        try {
            String decoded = new String(Base64.getDecoder().decode(text.substring(text.lastIndexOf(':') + 1)), UTF_8);
            Matcher parts = Pattern.compile("([\\w.-]+)(:\\d+)?\\$([\\w-]+)(:\\d+)?(?:\\$.*)?")
                    .matcher(decoded);
            if (parts.matches()) {
                String port = requireNonNullElse(parts.group(4), requireNonNullElse(parts.group(2), ":443"));
                return Addresses.url("https://" + parts.group(3) + "." + parts.group(1) + port);
            }
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(remedy, e);
        }
        throw new IllegalArgumentException(remedy);
    }

    static String fingerprint(String text) {
        String hex = text.replaceFirst("(?i)^sha-?256 fingerprint=", "")
                .replaceAll("[:\\s]", "")
                .toLowerCase(Locale.ROOT);
        return Addresses.matching(
                hex,
                "[0-9a-f]{64}",
                "Write the CA certificate's SHA-256 fingerprint: 64 hex digits, with or without colons.");
    }
}
