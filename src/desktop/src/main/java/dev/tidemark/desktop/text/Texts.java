package dev.tidemark.desktop.text;

import com.google.common.io.Resources;
import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.text.MessageFormat;
import java.util.List;
import java.util.Locale;
import java.util.PropertyResourceBundle;
import java.util.ResourceBundle;
import java.util.StringJoiner;

/** The resource bundle that holds every text of the window. */
public final class Texts {
    /** One file for each view. A text that takes arguments is a {@link MessageFormat}, so write ’ in it and not '. */
    private static final List<String> FILES = List.of(
            "browse",
            "bulk",
            "change",
            "check",
            "common",
            "data",
            "export",
            "frame",
            "history",
            "keep",
            "overview",
            "plan",
            "remedy",
            "runs",
            "schedule",
            "schema",
            "settings",
            "setup",
            "sidebar",
            "unload");

    public static final ResourceBundle BUNDLE = read();

    /** The engine's messages are English, so numbers beside them are too, whatever the system's locale. */
    static final Locale LOCALE = Locale.US;

    private Texts() {}

    public static String text(String key, Object... arguments) {
        String pattern = BUNDLE.getString(key);
        return arguments.length == 0 ? pattern : new MessageFormat(pattern, LOCALE).format(arguments);
    }

    /** The text for a constant, whose key is the prefix, a dot and the constant's name in lower case. */
    public static String of(String prefix, Enum<?> constant) {
        return text(prefix + "." + constant.name().toLowerCase(Locale.ROOT));
    }

    /** Whether a search for {@code wanted} finds the text. */
    public static boolean matches(String text, String wanted) {
        return text.toLowerCase(Locale.ROOT).contains(wanted.strip().toLowerCase(Locale.ROOT));
    }

    private static ResourceBundle read() {
        try {
            StringJoiner all = new StringJoiner("\n");
            for (String file : FILES) {
                all.add(Resources.toString(
                        Resources.getResource(Texts.class, file + ".properties"), StandardCharsets.UTF_8));
            }
            return new PropertyResourceBundle(new StringReader(all.toString()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
