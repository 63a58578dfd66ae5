package dev.tidemark.internal.exportfile;

import dev.tidemark.internal.settings.Destination;
import dev.tidemark.internal.settings.Export;
import dev.tidemark.internal.settings.FieldRules;
import dev.tidemark.internal.settings.FirebaseLayout;
import dev.tidemark.internal.settings.key.Input;
import dev.tidemark.internal.settings.key.Key;
import dev.tidemark.internal.settings.key.Keys;
import dev.tidemark.internal.settings.key.Section;
import dev.tidemark.internal.settings.key.Syntax;
import org.jspecify.annotations.Nullable;

/** Reads the keys of a destination that choose the Firebase extension's table. */
final class FirebaseLayoutReader {
    private static final Key<String> LAYOUT = Key.of(
                    "layout",
                    Syntax.choice("columns", "firebase"),
                    "firebase writes the Firebase extension's changelog in place of typed columns.")
            .orElse("columns")
            .shown(Input.export("Layout")
                    .hint("Choose it before the first run.")
                    .choices("A column for each field", "The Firebase extension’s")
                    .onlyFor(Export.class, export -> export.source().paths().isPresent()));
    private static final Key<Boolean> OLD_DATA = Key.of(
                    "oldData", Syntax.onOff(), "With layout firebase: whether old_data is filled.")
            .orElse("true");
    private static final Key<Boolean> PATH_PARAMS = Key.of(
                    "pathParams", Syntax.onOff(), "With layout firebase: whether path_params is filled.")
            .orElse("false");

    static final Keys KEYS = Keys.of(LAYOUT, OLD_DATA, PATH_PARAMS);

    private FirebaseLayoutReader() {}

    /** Null for typed columns. */
    static @Nullable FirebaseLayout read(Section destination) {
        if (destination.get(LAYOUT).equals("firebase")) {
            return new FirebaseLayout(destination.get(OLD_DATA), destination.get(PATH_PARAMS));
        }
        destination.refuse(
                "is for the Firebase extension's table.",
                "Add \"layout: firebase\", or remove it.",
                OLD_DATA,
                PATH_PARAMS);
        return null;
    }

    static void refuseContradictions(Export export, Section root) {
        FieldRules fields = export.fields();
        if (export.source().paths().isEmpty()) {
            throw root.error(
                    ExportKeys.DESTINATION, "has layout: firebase, which is for Firestore.", "Remove the layout.");
        } else if (export.destination().mode() != Destination.Mode.APPEND) {
            throw root.error(
                    ExportKeys.DESTINATION,
                    "has layout: firebase, whose table is a changelog.",
                    "Set mode to append, or leave it out.");
        } else if (!export.key().isEmpty()) {
            throw root.error(
                    ExportKeys.KEY, "cannot be used with layout: firebase, which goes by document_name.", "Remove it.");
        } else if (export.deleted() != null) {
            throw root.error(
                    ExportKeys.DELETED,
                    "cannot be used with layout: firebase, which has no soft deletes.",
                    "Remove it.");
        } else if (!fields.rename().isEmpty()
                || !fields.types().isEmpty()
                || fields.newFields() != FieldRules.NONE.newFields()) {
            throw root.error(
                    ExportKeys.FIELDS,
                    "has rules for columns, and layout: firebase has only data.",
                    "Remove rename, types and new.");
        }
    }
}
