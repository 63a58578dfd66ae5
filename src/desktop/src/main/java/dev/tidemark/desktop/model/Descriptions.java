package dev.tidemark.desktop.model;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.workbench.editing.ExportFile;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.editing.Exports;
import java.time.Duration;
import java.util.List;

/** Parses a file again only when its text has changed, since the window looks at hundreds every few seconds. */
final class Descriptions {
    /** What a file refers to can change without it. */
    private static final Duration KEPT = Duration.ofSeconds(30);

    private final Exports exports;
    private final Cache<List<Object>, ExportFile> valid =
            CacheBuilder.newBuilder().expireAfterWrite(KEPT).build();

    Descriptions(Exports exports) {
        this.exports = exports;
    }

    /** As {@link Exports#list}. Blocks. */
    List<ExportFile> ofHome() {
        return Exports.files(exports.folder()).stream()
                .map(ExportRef::of)
                .map(this::describe)
                .toList();
    }

    void forget() {
        valid.invalidateAll();
    }

    private ExportFile describe(ExportRef file) {
        List<Object> key;
        try {
            key = List.of(file, exports.read(file));
        } catch (TidemarkException e) {
            return exports.describe(file);
        }
        ExportFile known = valid.getIfPresent(key);
        if (known == null) {
            known = exports.describe(file);
            if (known.problem() == null) {
                valid.put(key, known);
            }
        }
        return known;
    }
}
