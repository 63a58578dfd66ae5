package dev.tidemark.internal.settings;

import dev.tidemark.api.CommonCode;
import dev.tidemark.api.Warning;
import java.util.List;

/** What an export file describes: documents into a table, many collections into a table each, or BigQuery's rows into files. */
public sealed interface Job permits Export, ExportSet, Unload {
    String name();

    Unattended unattended();

    /** What is legal in the file but unwise. */
    List<Warning> warnings();

    /** For what only an export can do. */
    default Export asExport() {
        if (this instanceof Export export) {
            return export;
        } else if (this instanceof ExportSet) {
            throw CommonCode.INVALID_OPTION.needsFix(
                    name() + " has many members, and this is done for one at a time.",
                    "Name the member, as in " + name() + ".orders.");
        }
        throw CommonCode.INVALID_OPTION.needsFix(
                name() + " is an unload, which has no table of its own.",
                "It can be checked, previewed, run, scheduled and deployed. Its manifest lists the files that it wrote.");
    }
}
