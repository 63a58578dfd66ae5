package dev.tidemark.desktop.draft;

import static dev.tidemark.desktop.text.Texts.text;
import static java.util.stream.Collectors.joining;

import dev.tidemark.workbench.editing.ExportRef;
import java.util.ArrayList;
import java.util.List;

/** The drafts of all tabs, for whatever would ignore or lose them. */
public final class Drafts {
    private final List<TabDrafts<?>> tabs = new ArrayList<>();

    /** @param tab its name on screen */
    public <T> TabDrafts<T> forTab(String tab) {
        TabDrafts<T> drafts = new TabDrafts<>(tab);
        tabs.add(drafts);
        return drafts;
    }

    /** The files that have one. */
    public List<ExportRef> files() {
        return tabs.stream().flatMap(tab -> tab.files().stream()).distinct().toList();
    }

    /** Where the drafts of these files are to be found: each export with its tabs. */
    public String places(List<ExportRef> files) {
        return files.stream()
                .map(ref -> text("draft.place", ref.name(), tabsOf(ref)))
                .collect(joining(", "));
    }

    public void discard(ExportRef ref) {
        tabs.forEach(tab -> tab.discard(ref));
    }

    private String tabsOf(ExportRef ref) {
        return tabs.stream()
                .filter(tab -> tab.files().contains(ref))
                .map(TabDrafts::tab)
                .collect(joining(", "));
    }
}
