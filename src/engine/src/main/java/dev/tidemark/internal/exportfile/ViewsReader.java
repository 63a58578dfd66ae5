package dev.tidemark.internal.exportfile;

import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.settings.Destination;
import dev.tidemark.internal.settings.Export;
import dev.tidemark.internal.settings.ViewSettings;
import dev.tidemark.internal.settings.key.Input;
import dev.tidemark.internal.settings.key.Key;
import dev.tidemark.internal.settings.key.Keys;
import dev.tidemark.internal.settings.key.Section;
import dev.tidemark.internal.settings.key.Syntax;
import dev.tidemark.internal.table.view.ViewNames;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Reads the {@code views} section. */
final class ViewsReader {
    private static final Key<List<FieldPath>> CHILDREN = Key.of(
                    "children",
                    FieldRulesReader.PATHS,
                    "Arrays and maps that each get a view with a row for each element.")
            .shown(Input.export("Views of arrays and maps")
                    .hint("Each gets a view with a row for each element.")
                    .prompt("None")
                    .wide());
    private static final Key<Boolean> FLAT = Key.of(
                    "flat", Syntax.onOff(), "A view of the current documents, with records spread into columns.")
            .orElse("false")
            .shown(Input.export("Flat view")
                    .hint("Spreads records into columns.")
                    .onlyFor(Export.class, export -> export.firebase() == null));
    private static final Key<Boolean> HISTORY = Key.of(
                    "history", Syntax.onOff(), "A view of every version, with _valid_from and _valid_to.")
            .orElse("false")
            .shown(Input.export("History view")
                    .hint("Every version, with the time for which it held.")
                    .onlyFor(Export.class, ViewsReader::keepsHistory));

    static final Key<ViewSettings> VIEWS = Key.of(
            "views",
            Syntax.section(
                    Keys.of(CHILDREN, FLAT, HISTORY),
                    views -> new ViewSettings(
                            views.find(CHILDREN).orElse(List.of()).stream()
                                    .distinct()
                                    .toList(),
                            views.get(FLAT),
                            views.get(HISTORY))),
            "Views that Tidemark keeps beside the table.");

    private ViewsReader() {}

    static void refuseContradictions(Export export, Section root) {
        ViewSettings views = export.views();
        if (views.history() && !keepsHistory(export)) {
            throw root.error(
                    VIEWS,
                    "asks for history, and only mode append keeps earlier versions.",
                    "Remove history, or set destination.mode to append.");
        } else if (views.flat() && export.firebase() != null) {
            throw root.error(
                    VIEWS,
                    "asks for flat, and layout: firebase has no columns to spread.",
                    "Remove flat, or copy the collection to a second table without that layout.");
        }
        Map<String, String> owners = new HashMap<>();
        owners.put("latest", "the view of each key's newest row");
        if (views.flat()) {
            owners.put(ViewNames.FLAT, "the flat view");
        }
        if (views.history()) {
            owners.put(ViewNames.HISTORY, "the history view");
        }
        for (FieldPath child : views.children()) {
            String suffix = ViewNames.ofChild(child, export.fields());
            String owner = owners.put(suffix.toLowerCase(Locale.ROOT), "that of " + child);
            if (owner != null) {
                throw root.error(
                        VIEWS,
                        "would give the view of " + child + " the same name as " + owner + ", "
                                + ViewNames.of(export.destination().table(), suffix) + ".",
                        "Remove one of them, or give the field another name under fields.rename.");
            }
        }
    }

    static boolean keepsHistory(Export export) {
        return export.destination().mode() == Destination.Mode.APPEND;
    }
}
