package dev.tidemark.internal.settings;

import java.net.URI;
import java.net.URISyntaxException;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Names and addresses of services. The parsers throw {@link IllegalArgumentException} with a remedy. */
public final class Addresses {
    private Addresses() {}

    public static String project(String text) {
        return matching(
                text,
                "(?:[a-z0-9.-]+:)?[a-z0-9][a-z0-9-]*",
                "Write the project's id, such as shop-prod, not its display name.");
    }

    public static String dataset(String text) {
        return matching(text, "\\w{1,1024}", "A dataset's name has only letters, digits and underscores.");
    }

    /** Leaves room for the prefixes and suffixes of the state, staging and backup tables. */
    public static String table(String text) {
        return matching(
                text,
                "(?i:(?!_tidemark_))[\\p{L}\\p{M}\\p{N}_ -]{1,200}",
                "A table's name has up to 200 letters, digits, underscores, dashes and spaces, and does not start with _tidemark_.");
    }

    public static String column(String text) {
        return matching(
                text,
                "[A-Za-z_]\\w{0,299}",
                "A column's name has ASCII letters, digits and underscores, and starts with no digit.");
    }

    public static String hostAndPort(String text) {
        return matching(
                text.replaceFirst("(?i)^http://", "").replaceFirst("/$", ""),
                "(?:[\\w.-]+|\\[[\\p{XDigit}:]+]):\\d{1,5}",
                "Write a host and a port, such as localhost:8080.");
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

    public static String matching(String text, String pattern, String remedy) {
        if (!text.matches(pattern)) {
            throw new IllegalArgumentException(remedy);
        }
        return text;
    }
}
