package dev.tidemark.internal.settings;

import java.util.Optional;
import java.util.stream.Stream;

/**
 * The table of the Firebase extension, in place of typed columns.
 *
 * @param oldData whether {@code old_data} is filled
 * @param pathParams whether the wildcards' values go to {@code path_params}
 */
public record FirebaseLayout(boolean oldData, boolean pathParams) {
    static final String KEYS = "layout oldData pathParams";

    static Optional<FirebaseLayout> read(Section destination) {
        if (destination
                .find("layout")
                .filter(layout -> layout.choice("columns", "firebase").equals("firebase"))
                .isPresent()) {
            return Optional.of(new FirebaseLayout(
                    destination.find("oldData").map(Setting::isOn).orElse(true),
                    destination.find("pathParams").map(Setting::isOn).orElse(false)));
        }
        Stream.of("oldData", "pathParams")
                .flatMap(key -> destination.find(key).stream())
                .findFirst()
                .ifPresent(setting -> {
                    throw setting.error(
                            "is for the Firebase extension's table.", "Add \"layout: firebase\", or remove it.");
                });
        return Optional.empty();
    }

    static void refuseContradictions(Export export, Section root) {
        FieldRules fields = export.fields();
        if (!(export.source() instanceof SourceSettings.Firestore)) {
            throw root.require("destination")
                    .error("has layout: firebase, which is for Firestore.", "Remove the layout.");
        } else if (export.destination().mode() != Destination.Mode.APPEND) {
            throw root.require("destination")
                    .error("has layout: firebase, whose table is a changelog.", "Set mode to append, or leave it out.");
        } else if (!export.key().isEmpty()) {
            throw root.require("key")
                    .error("cannot be used with layout: firebase, which goes by document_name.", "Remove it.");
        } else if (export.deleted() != null) {
            throw root.require("deleted")
                    .error("cannot be used with layout: firebase, which has no soft deletes.", "Remove it.");
        } else if (!fields.rename().isEmpty()
                || !fields.types().isEmpty()
                || fields.newFields() != FieldRules.NONE.newFields()) {
            throw root.require("fields")
                    .error(
                            "has rules for columns, and layout: firebase has only data.",
                            "Remove rename, types and new.");
        }
    }
}
