package dev.tidemark.internal.settings;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Base64;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Names and addresses of services. The parsers throw {@link IllegalArgumentException} with a remedy. */
public final class Addresses {
    private static final Pattern WILDCARD = Pattern.compile("\\{[^{}]+}");
    private static final Pattern BUCKET = Pattern.compile("(?is)gs://([a-z0-9][a-z0-9._-]{1,221})(/.*)?");

    private Addresses() {}

    /** An optional label, a colon, and in base64 {@code domain[:port]$elasticsearch[:port]$kibana}. */
    public static URI cloudId(String text) {
        String remedy = "Copy the Cloud ID from the deployment's page in Elastic Cloud.";
        try {
            String decoded = new String(Base64.getDecoder().decode(text.substring(text.lastIndexOf(':') + 1)), UTF_8);
            Matcher parts = Pattern.compile("([\\w.-]+)(:\\d+)?\\$([\\w-]+)(:\\d+)?(?:\\$.*)?")
                    .matcher(decoded);
            if (parts.matches()) {
                String port = requireNonNullElse(parts.group(4), requireNonNullElse(parts.group(2), ":443"));
                return url("https://" + parts.group(3) + "." + parts.group(1) + port);
            }
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(remedy, e);
        }
        throw new IllegalArgumentException(remedy);
    }

    public static String fingerprint(String text) {
        String hex = text.replaceFirst("(?i)^sha-?256 fingerprint=", "")
                .replaceAll("[:\\s]", "")
                .toLowerCase(Locale.ROOT);
        return matching(
                hex,
                "[0-9a-f]{64}",
                "Write the CA certificate's SHA-256 fingerprint: 64 hex digits, with or without colons.");
    }

    public static String project(String text) {
        return matching(
                text,
                "(?:[a-z0-9.-]+:)?[a-z0-9][a-z0-9-]*",
                "Write the project's id, such as shop-prod, not its display name.");
    }

    public static String database(String text) {
        return matching(text, "\\(default\\)|[a-z0-9-]+", "Write (default) or the database's id.");
    }

    public static String dataset(String text) {
        return matching(text, "\\w{1,1024}", "A dataset's name has only letters, digits and underscores.");
    }

    static String collectionId(String text) {
        return matching(text, "[^/]+", "Write one collection id. For a path, use collection.");
    }

    static String collection(String text) {
        List<String> segments = Splitter.on('/').omitEmptyStrings().splitToList(text);
        if (segments.size() % 2 == 0) {
            throw new IllegalArgumentException(
                    "That is the path of a document. End it with a collection, as in shops/{shop}/orders.");
        }
        Set<String> wildcards = new HashSet<>();
        for (int i = 0; i < segments.size(); i++) {
            if (WILDCARD.matcher(segments.get(i)).matches() && (i % 2 == 0 || !wildcards.add(segments.get(i)))) {
                throw new IllegalArgumentException(
                        "A wildcard stands for a document and has a name of its own, as in shops/{shop}/orders.");
            }
        }
        return String.join("/", segments);
    }

    static Export.Staging staging(Setting setting) {
        if (!setting.text().matches("(?s)\\w\\w+:/.*")) {
            return new Export.Staging.Folder(setting.path());
        }
        return setting.as(text -> {
            Matcher uri = BUCKET.matcher(text);
            if (!uri.matches() || text.matches("(?s).*[*\\p{Cc}].*")) {
                throw new IllegalArgumentException(
                        "Write gs://bucket/folder, with no asterisk, or the path of a local folder.");
            }
            // BigQuery cannot load an object whose name holds two slashes in a row.
            String prefix = Splitter.on('/')
                    .omitEmptyStrings()
                    .splitToStream(requireNonNullElse(uri.group(2), ""))
                    .map(part -> part + "/")
                    .collect(joining());
            return new Export.Staging.Bucket(uri.group(1), prefix);
        });
    }

    public static String hostAndPort(String text) {
        return matching(
                text.replaceFirst("(?i)^http://", "").replaceFirst("/$", ""),
                "(?:[\\w.-]+|\\[[\\p{XDigit}:]+]):\\d{1,5}",
                "Write a host and a port, such as localhost:8080.");
    }

    static URI url(Setting setting) {
        String text = setting.text();
        if (text.contains("@")) {
            throw setting.error(
                    "holds a user or password, which would show in messages.", "Move them to user and password.");
        } else if (text.contains("?")) {
            throw setting.error(
                    "holds a query, which Tidemark cannot send.", "End the address before the question mark.");
        }
        return setting.as(Addresses::url);
    }

    public static URI url(String text) {
        if (text.contains("@")) {
            throw new IllegalArgumentException("Move the user and password to their own settings.");
        }
        String remedy = "Write an address such as https://search.example.com:9200.";
        Matcher parts = Pattern.compile("(?i)(https?)(://[^?#]+?)/*").matcher(text);
        try {
            URI url = parts.matches() ? new URI(parts.group(1).toLowerCase(Locale.ROOT) + parts.group(2)) : null;
            if (url != null && url.getAuthority() != null && url.getPort() <= 65_535) {
                return url;
            }
        } catch (URISyntaxException e) {
            throw new IllegalArgumentException(remedy, e);
        }
        throw new IllegalArgumentException(remedy);
    }

    private static String matching(String text, String pattern, String remedy) {
        if (!text.matches(pattern)) {
            throw new IllegalArgumentException(remedy);
        }
        return text;
    }
}
