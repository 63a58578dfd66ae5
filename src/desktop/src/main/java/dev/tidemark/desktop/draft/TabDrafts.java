package dev.tidemark.desktop.draft;

import dev.tidemark.workbench.editing.ExportRef;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/** One tab's drafts by file, so that looking at another export loses nothing. */
public final class TabDrafts<T> {
    private final String tab;
    private final Map<ExportRef, Draft<T>> drafts = new LinkedHashMap<>();

    TabDrafts(String tab) {
        this.tab = tab;
    }

    /** @param saved stands for both sides if the file has no draft */
    public Draft<T> of(ExportRef ref, T saved) {
        return drafts.getOrDefault(ref, new Draft<>(saved, saved));
    }

    /** A draft that changes nothing is not kept. */
    public void put(ExportRef ref, Draft<T> draft) {
        if (draft.typed().equals(draft.base())) {
            discard(ref);
        } else {
            drafts.put(ref, draft);
        }
    }

    public void discard(ExportRef ref) {
        drafts.remove(ref);
    }

    String tab() {
        return tab;
    }

    Set<ExportRef> files() {
        return drafts.keySet();
    }
}
