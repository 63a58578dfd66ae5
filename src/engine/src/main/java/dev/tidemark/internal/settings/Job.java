package dev.tidemark.internal.settings;

import dev.tidemark.api.CommonCode;
import dev.tidemark.api.Warning;
import java.util.List;

/** What an export file describes: documents into a table, or BigQuery's rows into files. */
public sealed interface Job permits Export, Unload {
    String name();

    Unattended unattended();

    /** What is legal in the file but unwise. */
    List<Warning> warnings();

    /** For what only an export can do. */
    default Export asExport() {
        if (this instanceof Export export) {
            return export;
        }
        throw CommonCode.INVALID_OPTION.needsFix(
                name() + " is an unload, which has no table of its own.",
                "It can be checked, previewed, run, scheduled and deployed. Its manifest lists the files that it wrote.");
    }
}
