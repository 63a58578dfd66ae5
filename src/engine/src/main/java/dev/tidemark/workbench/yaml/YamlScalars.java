package dev.tidemark.workbench.yaml;

import java.util.HexFormat;
import java.util.regex.Pattern;

/** Writes a text as one line of YAML that reads back as the same text. */
public final class YamlScalars {
    private static final Pattern PLAIN_ANYWHERE = Pattern.compile("[\\p{L}\\p{N}_/.][\\p{L}\\p{N}_/.+ -]*+(?<! )");
    private static final Pattern PLAIN_IN_BLOCK =
            Pattern.compile("[\\p{L}\\p{N}_/.$(][\\p{L}\\p{N}_/.+ ${}()*:@=,-]*+(?<![ :])");
    private static final Pattern NULL = Pattern.compile("null|Null|NULL|\\.\\.\\..*");
    private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Cs}\\p{Zl}\\p{Zp}\\uFEFF\\uFFFE\\uFFFF]");

    private YamlScalars() {}

    /** @param flow whether it will stand inside braces or brackets */
    public static String write(String text, boolean flow) {
        Pattern plain = flow ? PLAIN_ANYWHERE : PLAIN_IN_BLOCK;
        if (plain.matcher(text).matches()
                && !text.contains(": ")
                && !NULL.matcher(text).matches()) {
            return text;
        }
        String escaped = text.replace("\\", "\\\\").replace("\"", "\\\"");
        return '"'
                + UNPRINTABLE
                        .matcher(escaped)
                        .replaceAll(match -> "\\\\u"
                                + HexFormat.of().toHexDigits(match.group().charAt(0)))
                + '"';
    }
}
