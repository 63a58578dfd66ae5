package dev.tidemark.internal.support;

import com.google.common.base.Splitter;
import java.util.List;

/** Names in which {@code *} stands for any text. */
public final class Globs {
    private Globs() {}

    /** Without a regular expression, whose backtracking would take very long over many stars. */
    public static boolean matches(String glob, String name) {
        List<String> parts = Splitter.on('*').splitToList(glob);
        if (parts.size() == 1 || !name.startsWith(parts.get(0))) {
            return glob.equals(name);
        }
        int next = parts.get(0).length();
        for (String part : parts.subList(1, parts.size() - 1)) {
            int found = name.indexOf(part, next);
            if (found < 0) {
                return false;
            }
            next = found + part.length();
        }
        return name.substring(next).endsWith(parts.get(parts.size() - 1));
    }
}
