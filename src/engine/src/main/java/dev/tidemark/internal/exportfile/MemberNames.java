package dev.tidemark.internal.exportfile;

import com.anyascii.AnyAscii;
import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import java.util.regex.Pattern;

/** How the path of a collection or an index becomes a name. */
public final class MemberNames {
    private static final int LONGEST = 100;
    private static final Pattern WILDCARD = Pattern.compile("\\{[^{}]*}");
    private static final Pattern SEPARATORS = Pattern.compile("[\\W_]+");

    private MemberNames() {}

    /** {@code users_badges} for <code>users/{user}/badges</code>. A wildcard in a collection's place stays in it. */
    public static String of(String path) {
        String[] segments = path.split("/", -1);
        for (int document = 1; document < segments.length; document += 2) {
            segments[document] = WILDCARD.matcher(segments[document]).replaceAll("");
        }
        String words = AnyAscii.transliterate(String.join("/", segments));
        String name = CharMatcher.is('_').trimFrom(SEPARATORS.matcher(words).replaceAll("_"));
        return name.isEmpty() ? "documents" : Ascii.truncate(name, LONGEST, "");
    }

    /** Equal for paths that differ only in what their wildcards are called. */
    public static String shape(String path) {
        return WILDCARD.matcher(CharMatcher.is('/').trimFrom(path)).replaceAll("{}");
    }
}
