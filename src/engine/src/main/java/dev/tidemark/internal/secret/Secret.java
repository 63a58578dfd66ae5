package dev.tidemark.internal.secret;

import java.nio.file.Path;
import java.util.Locale;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Says where a secret is. {@link Secrets} fetches it, as late as possible. */
public record Secret(Origin origin, String text) {
    /** A variable, alone or as a part of a setting. The group is its name. */
    public static final Pattern VARIABLE = Pattern.compile("(?i)\\$\\{env:\\s*([^{}\\s]+)\\s*}");

    private static final Pattern REFERENCE =
            Pattern.compile("\\$\\{(env|file|keychain):\\s*([^{}]+?)\\s*}", Pattern.CASE_INSENSITIVE);

    public enum Origin {
        ENV,
        FILE,
        KEYCHAIN,
        LITERAL
    }

    public static boolean isReference(String written) {
        return REFERENCE.matcher(written).matches();
    }

    public static Secret parse(String written, Function<String, Path> paths) {
        Matcher reference = REFERENCE.matcher(written);
        if (!reference.matches()) {
            return new Secret(Origin.LITERAL, written);
        }
        Origin origin = Origin.valueOf(reference.group(1).toUpperCase(Locale.ROOT));
        return new Secret(
                origin, origin == Origin.FILE ? paths.apply(reference.group(2)).toString() : reference.group(2));
    }

    @Override
    public String toString() {
        return origin == Origin.LITERAL ? "(hidden)" : "${" + origin.name().toLowerCase(Locale.ROOT) + ":" + text + "}";
    }
}
