package dev.tidemark.internal.schema;

import dev.tidemark.internal.document.ColumnType;
import dev.tidemark.internal.settings.FirebaseLayout;
import java.util.List;
import java.util.Set;

/** The table that the Firebase extension writes, which has a row for each change and none of Tidemark's own columns. */
public final class Changelog {
    public static final String TIMESTAMP = "timestamp";
    public static final String EVENT_ID = "event_id";
    public static final String DOCUMENT_NAME = "document_name";
    public static final String OPERATION = "operation";
    public static final String DATA = "data";
    public static final String OLD_DATA = "old_data";
    public static final String DOCUMENT_ID = "document_id";
    public static final String PATH_PARAMS = "path_params";

    /** The columns that every release of the extension has. */
    public static final Set<String> REQUIRED = Set.of(TIMESTAMP, EVENT_ID, DOCUMENT_NAME, OPERATION);

    private static final List<Column> COLUMNS = List.of(
            column(TIMESTAMP, "When the document was written, or a time at which it was found gone."),
            column(EVENT_ID, "Identifies the change. Empty for imports."),
            column(DOCUMENT_NAME, "The document's full name."),
            column(OPERATION, "CREATE, UPDATE, DELETE or IMPORT."),
            column(DATA, "The document as JSON. Null for DELETE."),
            column(OLD_DATA, "The data of the document's previous row, for UPDATE and DELETE."),
            column(DOCUMENT_ID, "The document's own id."),
            column(PATH_PARAMS, "The values of the path's wildcards as JSON."));

    public enum Operation {
        CREATE,
        UPDATE,
        DELETE,
        IMPORT
    }

    private Changelog() {}

    public static boolean contains(String column) {
        return Column.find(COLUMNS, column).isPresent();
    }

    public static boolean isIn(List<Column> table) {
        return REQUIRED.stream().allMatch(name -> Column.find(table, name).isPresent());
    }

    public static List<Column> columns(FirebaseLayout layout) {
        return COLUMNS.stream()
                .filter(column -> layout.pathParams() || !column.name().equals(PATH_PARAMS))
                .toList();
    }

    /** For the rows of {@link ChangelogMaker}. It never grows. */
    public static Schema schema(FirebaseLayout layout) {
        return new Schema(columns(layout).stream()
                .map(column -> new Field(column.name(), column.name(), column.type(), false, false, 0, List.of()))
                .toList());
    }

    private static Column column(String name, String description) {
        return new Column(
                name,
                name.equals(TIMESTAMP) ? ColumnType.TIMESTAMP : ColumnType.STRING,
                REQUIRED.contains(name) ? Column.Mode.REQUIRED : Column.Mode.NULLABLE,
                List.of(),
                description);
    }
}
