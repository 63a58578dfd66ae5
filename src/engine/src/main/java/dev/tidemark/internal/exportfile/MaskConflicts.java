package dev.tidemark.internal.exportfile;

import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.settings.CursorSettings;
import dev.tidemark.internal.settings.Export;
import dev.tidemark.internal.settings.Masks;
import dev.tidemark.internal.settings.Masks.Mask;
import dev.tidemark.internal.settings.key.Section;

/** Refuses the masks that Tidemark's own columns would undo. */
final class MaskConflicts {
    private MaskConflicts() {}

    static void refuse(Export export, Section root) {
        Masks masks = Masks.of(export);
        CursorSettings cursor = export.cursor();
        Mask onCursor = cursor == null ? Mask.NONE : masks.on(cursor.field());
        if (onCursor != Mask.NONE) {
            throw root.error(
                    ExportKeys.CURSOR,
                    "is " + (onCursor == Mask.HASHED ? "a hashed" : "an excluded")
                            + " field, whose value _cursor and the watermark would show.",
                    "Choose another cursor, leave it out, or narrow the rule under fields to the other fields.");
        }
        for (FieldPath field : export.key()) {
            if (masks.on(field) == Mask.EXCLUDED) {
                throw root.error(
                        ExportKeys.KEY,
                        "names an excluded field, whose value _key would show.",
                        "Hash the field instead of excluding it.");
            }
        }
        if (export.firebase() != null && masks.onName() != Mask.NONE) {
            throw root.error(
                    ExportKeys.FIELDS,
                    "masks a part of the document's name, which document_name would show.",
                    "Name only stored fields (* also covers _id and the wildcards), or remove the layout.");
        } else if (export.key().isEmpty() && masks.onName() == Mask.EXCLUDED) {
            throw root.error(
                    ExportKeys.FIELDS,
                    "excludes a part of the document's name, which _key would show.",
                    "Hash it instead of excluding it, or set key to fields that identify a document.");
        }
    }
}
