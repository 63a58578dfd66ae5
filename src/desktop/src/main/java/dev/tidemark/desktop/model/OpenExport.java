package dev.tidemark.desktop.model;

import dev.tidemark.api.TidemarkException;
import dev.tidemark.workbench.editing.ExportFile;
import dev.tidemark.workbench.editing.ExportOutline;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.yaml.YamlText;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The selected export, as its file was last read. */
public record OpenExport(ExportFile file, String text) {
    public ExportRef ref() {
        return file.ref();
    }

    public String name() {
        return file.name();
    }

    /** Null if the file is no valid export. */
    public @Nullable ExportOutline outline() {
        return file.outline();
    }

    /** Whether it is a file of many members, as far as can be told. */
    public boolean isSet() {
        return file.outline() != null && file.outline().isSet();
    }

    /** An unload with a mistake in it stays one, so that Settings keeps its form while that is fixed. */
    public boolean isUnload() {
        if (file.outline() != null) {
            return file.outline().isUnload();
        }
        try {
            return YamlText.of(text, ref().file())
                    .get(List.of("destination", "type"))
                    .equals(Optional.of("files"));
        } catch (TidemarkException e) {
            return false;
        }
    }
}
