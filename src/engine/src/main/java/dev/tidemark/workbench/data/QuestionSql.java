package dev.tidemark.workbench.data;

import static java.util.stream.Collectors.joining;

import dev.tidemark.api.CommonCode;
import dev.tidemark.internal.document.ColumnType;
import dev.tidemark.internal.schema.Changelog;
import dev.tidemark.internal.schema.OwnColumns;
import dev.tidemark.internal.spi.result.ResultField;
import dev.tidemark.internal.spi.warehouse.Dialect;
import dev.tidemark.internal.spi.warehouse.TableInfo;
import dev.tidemark.internal.table.ManagedTable;
import dev.tidemark.internal.table.sql.StoredRows;
import dev.tidemark.internal.table.state.Fingerprint;
import dev.tidemark.internal.table.state.State;
import dev.tidemark.internal.table.tail.TailView;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Writes the queries behind a question. What the user typed as a search or an id stays text. */
final class QuestionSql {
    /** Those of them that a relation has, in either layout, put its newest rows first. */
    private static final List<String> NEWEST = List.of(OwnColumns.INSERTED_AT, OwnColumns.CURSOR);

    /** A search for 2026 or 17 would find Tidemark's own times and hashes in every row. */
    private static final Set<String> UNSEARCHED = Set.of(
            OwnColumns.VERSION, OwnColumns.CURSOR, OwnColumns.READ_AT, OwnColumns.INSERTED_AT, OwnColumns.DELETED);

    private final ManagedTable table;
    private final Dialect dialect;

    /** @param order an ORDER BY, or empty */
    record Parts(String from, String order) {}

    QuestionSql(ManagedTable table) {
        this.table = table;
        this.dialect = table.warehouse().dialect();
    }

    Parts of(Question.Rows rows) {
        String relation = " FROM " + relation(rows.relation()) + " AS t";
        List<ResultField> fields =
                table.warehouse().selects().estimate("SELECT *" + relation).fields();
        List<String> conditions = new ArrayList<>();
        if (!rows.search().isBlank()) {
            String wanted = "LOWER(" + dialect.text(rows.search().strip()) + ")";
            conditions.add(fields.stream()
                    .filter(field -> !UNSEARCHED.contains(field.name()))
                    .flatMap(field -> texts("t", field))
                    .map(text -> "STRPOS(LOWER(" + text + "), " + wanted + ") > 0")
                    .collect(joining(" OR ", "(", ")")));
        }
        if (!rows.condition().isBlank()) {
            // The parenthesis has a line of its own, in case the condition ends in a comment.
            conditions.add("("
                    + rows.condition().strip().replaceFirst("(?i)^where\\s", "").replaceFirst(";$", "") + "\n)");
        }
        String order = (table.export().firebase() == null ? NEWEST : List.of(Changelog.TIMESTAMP))
                .stream()
                        .filter(name ->
                                fields.stream().anyMatch(field -> field.name().equals(name)))
                        .map(name -> "t." + dialect.name(name) + " DESC")
                        .collect(joining(", "));
        return new Parts(
                relation + (conditions.isEmpty() ? "" : " WHERE " + String.join(" AND ", conditions)),
                order.isEmpty() ? "" : " ORDER BY " + order);
    }

    /** Newest first, with the columns that {@link Version} reads beside the table's own. */
    String of(Question.Versions versions) {
        StoredRows rows = stored();
        String id = dialect.text(versions.id().strip());
        String named = table.export().firebase() == null
                ? rows.id() + " = " + id
                : "ENDS_WITH(" + rows.key() + ", "
                        + dialect.text("/" + versions.id().strip()) + ")";
        return "SELECT " + rows.key() + " AS " + Version.KEY + ", " + rows.readAt() + " AS " + Version.TIME + ", "
                + rows.deleted() + " AS " + Version.DELETED + ", t.* FROM "
                + rows.target().from() + " AND (" + rows.key() + " = " + id + " OR " + named + ")" + once(rows)
                + " ORDER BY "
                + rows.key() + ", " + rows.newestFirst();
    }

    private String relation(Relation relation) {
        if (!relation.name().equals(table.name().table())) {
            return dialect.table(table.name().sibling(relation.name()));
        }
        StoredRows rows = stored();
        return "(SELECT t.* FROM " + rows.target().from() + once(rows) + ")";
    }

    /** While a follower's tail is being folded, its rows are in the table too. */
    private String once(StoredRows rows) {
        return rows.target().name().equals(table.name())
                ? ""
                : " QUALIFY ROW_NUMBER() OVER (PARTITION BY " + rows.key() + ", " + rows.id() + ", " + rows.readAt()
                        + ") = 1 OR " + rows.readAt() + " IS NULL";
    }

    private StoredRows stored() {
        TableInfo info = table.describe()
                .orElseThrow(() ->
                        CommonCode.NOT_FOUND.needsFix(table.name() + " does not exist yet.", "Run the export first."));
        State state = table.state().read();
        Fingerprint filledBy = state.export();
        StoredRows rows = table.rows(
                table.target(table.name(), info), filledBy == null ? null : filledBy.adoption(), state.columns());
        return new TailView(table).find().map(rows::through).orElse(rows);
    }

    private Stream<String> texts(String parent, ResultField field) {
        String path = parent + "." + dialect.name(field.name());
        if (field.repeated() || field.type() == ResultField.Type.JSON || field.type() == ResultField.Type.GEOGRAPHY) {
            return Stream.of(dialect.jsonText(path));
        } else if (field.type() == ResultField.Type.RECORD) {
            return field.fields().stream().flatMap(inner -> texts(path, inner));
        }
        return field.type() == ResultField.Type.BYTES
                ? Stream.empty()
                : Stream.of("CAST(" + path + " AS " + dialect.type(ColumnType.STRING) + ")");
    }
}
