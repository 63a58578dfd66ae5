package dev.tidemark.internal.exportfile;

import com.google.common.base.CharMatcher;
import dev.tidemark.internal.document.ColumnType;
import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.document.PathMatcher;
import dev.tidemark.internal.schema.TimeColumns;
import dev.tidemark.internal.settings.Addresses;
import dev.tidemark.internal.settings.Destination;
import dev.tidemark.internal.settings.Export;
import dev.tidemark.internal.settings.FieldRules;
import dev.tidemark.internal.settings.FirebaseLayout;
import dev.tidemark.internal.settings.Masks;
import dev.tidemark.internal.settings.key.Input;
import dev.tidemark.internal.settings.key.Key;
import dev.tidemark.internal.settings.key.Keys;
import dev.tidemark.internal.settings.key.Section;
import dev.tidemark.internal.settings.key.Syntax;
import java.util.List;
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
            .orElse("true")
            .shown(ofChangelog("Fill old_data"));
    private static final Key<Boolean> PATH_PARAMS = Key.of(
                    "pathParams", Syntax.onOff(), "With layout firebase: whether path_params is filled.")
            .orElse("false")
            .shown(ofChangelog("Fill path_params"));

    private static final Key<String> TIME_NAME = Key.of(
                    "name",
                    Syntax.text(Addresses::column)
                            .unless(
                                    TimeColumns::isTaken,
                                    "is one of the changelog's own columns.",
                                    "Choose another name."),
                    "The column's name.")
            .required()
            .shown(ofChangelog("Time column").prompt("None").hint("A column to partition by, as the extension had."));
    private static final Key<FieldPath> TIME_FIELD = Key.of(
                    "field",
                    Syntax.text(FieldPath::parse)
                            // The warehouses' paths into JSON have no way to write these.
                            .unless(
                                    path -> CharMatcher.anyOf("\"\\").matchesAnyOf(path.dotted()),
                                    "holds a quote or a backslash.",
                                    "Choose another field."),
                    "The path of the field that fills it.")
            .required()
            .shown(ofChangelog("is filled from").prompt("this field"));
    private static final Key<ColumnType> TIME_TYPE = Key.of(
                    "type",
                    Syntax.choice(
                            List.of(ColumnType.TIMESTAMP, ColumnType.DATETIME, ColumnType.DATE), ColumnType::name),
                    "The column's type.")
            .orElse("TIMESTAMP")
            .shown(ofChangelog("Its type").choices("TIMESTAMP", "DATETIME", "DATE"));
    private static final Key<FirebaseLayout.TimeColumn> TIME_COLUMN = Key.of(
            "timeColumn",
            Syntax.section(
                    Keys.of(TIME_NAME, TIME_FIELD, TIME_TYPE),
                    column -> new FirebaseLayout.TimeColumn(
                            column.get(TIME_NAME), column.get(TIME_TYPE), column.get(TIME_FIELD))),
            "With layout firebase: a column that repeats a time from each document, to partition by.");

    static final Keys KEYS = Keys.of(LAYOUT, OLD_DATA, PATH_PARAMS, TIME_COLUMN);

    private FirebaseLayoutReader() {}

    /** Null for typed columns. */
    static @Nullable FirebaseLayout read(Section destination) {
        if (destination.get(LAYOUT).equals("firebase")) {
            return new FirebaseLayout(
                    destination.get(OLD_DATA), destination.get(PATH_PARAMS), destination.orNull(TIME_COLUMN));
        }
        destination.refuse(
                "is for the Firebase extension's table.",
                "Add \"layout: firebase\", or remove it.",
                OLD_DATA,
                PATH_PARAMS,
                TIME_COLUMN);
        return null;
    }

    static void refuseContradictions(Export export, FirebaseLayout layout, Section root) {
        FieldRules fields = export.fields();
        FirebaseLayout.TimeColumn time = layout.timeColumn();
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
        } else if (time != null && !isExported(time.field(), export)) {
            throw root.error(
                    ExportKeys.FIELDS,
                    "leaves out or hashes " + time.field() + ", so the column " + time.name() + " would stay empty.",
                    "Export that field as it is, or fill the column from another.");
        }
    }

    private static boolean isExported(FieldPath field, Export export) {
        List<FieldPath> include = export.fields().include();
        return Masks.of(export).on(field) == Masks.Mask.NONE
                && (include.isEmpty() || new PathMatcher(include).enter(field).matched());
    }

    private static Input ofChangelog(String label) {
        return Input.export(label).onlyFor(Export.class, export -> export.firebase() != null);
    }
}
