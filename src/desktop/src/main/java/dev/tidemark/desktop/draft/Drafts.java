package dev.tidemark.desktop.draft;

import static dev.tidemark.desktop.text.Texts.text;
import static java.util.stream.Collectors.joining;

import dev.tidemark.workbench.editing.Exports;
import java.nio.file.Path;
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
    public List<Path> files() {
        return tabs.stream().flatMap(tab -> tab.files().stream()).distinct().toList();
    }

    /** Where the drafts of these files are to be found: each export with its tabs. */
    public String places(List<Path> files) {
        return files.stream()
                .map(file -> text("draft.place", Exports.nameOf(file), tabsOf(file)))
                .collect(joining(", "));
    }

    public void discard(Path file) {
        tabs.forEach(tab -> tab.discard(file));
    }

    private String tabsOf(Path file) {
        return tabs.stream()
                .filter(tab -> tab.files().contains(file))
                .map(TabDrafts::tab)
                .collect(joining(", "));
    }
}
