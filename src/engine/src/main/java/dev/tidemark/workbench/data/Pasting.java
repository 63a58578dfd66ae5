package dev.tidemark.workbench.data;

import static java.util.stream.Collectors.joining;

import com.google.common.base.CharMatcher;
import dev.tidemark.internal.unload.SheetText;
import java.util.List;
import java.util.regex.Pattern;

/** Cells as text for the clipboard. */
public final class Pasting {
    private static final Pattern NUMBER = Pattern.compile("-\\d++(\\.\\d++)?([eE][-+]?\\d++)?");

    private Pasting() {}

    /** One cell is copied as it is. Several are meant for a spreadsheet: they get tabs between them, and none acts as a formula. */
    public static String of(List<List<String>> rows) {
        if (rows.size() == 1 && rows.get(0).size() == 1) {
            return rows.get(0).get(0);
        }
        return rows.stream()
                .map(row -> row.stream().map(Pasting::cell).collect(joining("\t")))
                .collect(joining("\n"));
    }

    private static String cell(String text) {
        String safe = SheetText.isFormula(text) && !NUMBER.matcher(text).matches() ? "'" + text : text;
        return CharMatcher.anyOf("\t\r\n").matchesAnyOf(safe) || safe.startsWith("\"")
                ? '"' + safe.replace("\"", "\"\"") + '"'
                : safe;
    }
}
