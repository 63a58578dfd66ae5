package dev.tidemark.testkit.google.sql;

import com.google.common.collect.Lists;
import com.google.zetasql.resolvedast.ResolvedColumn;
import com.google.zetasql.resolvedast.ResolvedInsertStmtEnums.InsertMode;
import com.google.zetasql.resolvedast.ResolvedMergeWhenEnums.ActionType;
import com.google.zetasql.resolvedast.ResolvedNodes.ResolvedColumnRef;
import com.google.zetasql.resolvedast.ResolvedNodes.ResolvedDeleteStmt;
import com.google.zetasql.resolvedast.ResolvedNodes.ResolvedExpr;
import com.google.zetasql.resolvedast.ResolvedNodes.ResolvedGetStructField;
import com.google.zetasql.resolvedast.ResolvedNodes.ResolvedInsertRow;
import com.google.zetasql.resolvedast.ResolvedNodes.ResolvedInsertStmt;
import com.google.zetasql.resolvedast.ResolvedNodes.ResolvedMergeStmt;
import com.google.zetasql.resolvedast.ResolvedNodes.ResolvedMergeWhen;
import com.google.zetasql.resolvedast.ResolvedNodes.ResolvedScan;
import com.google.zetasql.resolvedast.ResolvedNodes.ResolvedTableScan;
import com.google.zetasql.resolvedast.ResolvedNodes.ResolvedTruncateStmt;
import com.google.zetasql.resolvedast.ResolvedNodes.ResolvedUpdateItem;
import com.google.zetasql.resolvedast.ResolvedNodes.ResolvedUpdateStmt;
import dev.tidemark.testkit.google.http.ApiError;
import dev.tidemark.testkit.google.table.Duck;
import dev.tidemark.testkit.google.table.Field;
import dev.tidemark.testkit.google.table.Segment;
import dev.tidemark.testkit.google.table.Sql;
import dev.tidemark.testkit.google.table.Streaming;
import dev.tidemark.testkit.google.table.Table;
import dev.tidemark.testkit.google.table.TableRules;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** INSERT, UPDATE, DELETE, MERGE and TRUNCATE, each as a query for the rows that the table holds afterwards. */
final class Dml {
    private final Scope scope;
    private final Analysis analysis;
    private final Scans scans;
    private final Duck duck;

    /** One WHEN clause. {@code values} has an expression for each column, and none in a deletion. */
    private record Clause(String condition, ActionType action, List<String> values) {}

    Dml(Scope scope, Analysis analysis) {
        this.scope = scope;
        this.analysis = analysis;
        this.scans = new Scans(analysis);
        this.duck = scope.catalog().duck();
    }

    Result insert(ResolvedInsertStmt insert) {
        if (insert.getInsertMode() != InsertMode.OR_ERROR || insert.getAssertRowsModified() != null) {
            throw ApiError.invalidQuery("INSERT OR and ASSERT_ROWS_MODIFIED are not supported");
        }
        ResolvedTableScan target = insert.getTableScan();
        String rows = insert.getQuery() != null
                ? scans.select(insert.getQuery(), insert.getQueryOutputColumnList())
                : Sql.each(
                        insert.getRowList(),
                        " UNION ALL ",
                        (row, n) -> "SELECT " + Sql.each(values(row), (value, i) -> value + " AS c" + i));
        List<String> given = IntStream.range(0, insert.getInsertColumnList().size())
                .mapToObj(i -> "given.c" + i)
                .toList();
        return change("INSERT", target, false, table -> {
            String values =
                    Sql.each(inserted(target, insert.getInsertColumnList(), given), (value, i) -> value + " AS c" + i);
            Segment added = TableRules.store(duck, table, "SELECT " + values + " FROM (" + rows + ") AS given");
            scope.write(table.appended(List.of(added)));
            return added.rows();
        });
    }

    Result truncate(ResolvedTruncateStmt truncate) {
        if (truncate.getWhereExpr() != null) {
            throw ApiError.invalidQuery("TRUNCATE TABLE takes no WHERE clause");
        }
        return change("TRUNCATE_TABLE", truncate.getTableScan(), true, table -> {
            scope.catalog().streaming().checkTruncation(table);
            scope.write(table.rewritten(List.of()));
            return table.rows();
        });
    }

    Result delete(ResolvedDeleteStmt delete) {
        return change(
                "DELETE",
                delete.getTableScan(),
                true,
                table -> apply(
                        table,
                        numbered(delete.getTableScan()),
                        List.of(new Clause(scans.expression(delete.getWhereExpr()), ActionType.DELETE, List.of()))));
    }

    Result update(ResolvedUpdateStmt update) {
        ResolvedTableScan target = update.getTableScan();
        return change("UPDATE", target, true, table -> {
            String condition = scans.expression(update.getWhereExpr());
            List<String> values = updated(target, update.getUpdateItemList());
            return update.getFromScan() == null
                    ? apply(table, numbered(target), List.of(new Clause(condition, ActionType.UPDATE, values)))
                    : apply(
                            table,
                            joined(target, "LEFT", update.getFromScan(), condition),
                            List.of(new Clause("in_source", ActionType.UPDATE, values)));
        });
    }

    Result merge(ResolvedMergeStmt merge) {
        ResolvedTableScan target = merge.getTableScan();
        if (Trees.has(merge.getMergeExpr(), ResolvedTableScan.class)) {
            throw ApiError.invalidQuery("Unsupported subquery with table in join predicate.");
        }
        boolean rewrites =
                merge.getWhenClauseList().stream().anyMatch(when -> when.getActionType() != ActionType.INSERT);
        return change(
                "MERGE",
                target,
                rewrites,
                table -> apply(
                        table,
                        joined(target, "FULL", merge.getFromScan(), scans.expression(merge.getMergeExpr())),
                        merge.getWhenClauseList().stream()
                                .map(when -> clause(target, when))
                                .toList()));
    }

    private Clause clause(ResolvedTableScan target, ResolvedMergeWhen when) {
        String match =
                switch (when.getMatchType()) {
                    case MATCHED -> "place IS NOT NULL AND in_source";
                    case NOT_MATCHED_BY_SOURCE -> "in_source IS NULL";
                    case NOT_MATCHED_BY_TARGET -> "place IS NULL";
                };
        return new Clause(
                match + " AND " + scans.condition(when.getMatchExpr()),
                when.getActionType(),
                switch (when.getActionType()) {
                    case INSERT -> inserted(target, when.getInsertColumnList(), values(when.getInsertRow()));
                    case UPDATE -> updated(target, when.getUpdateItemList());
                    case DELETE -> List.of();
                });
    }

    private Result change(String type, ResolvedTableScan target, boolean rewrites, ToLongFunction<Table> work) {
        Table table = analysis.table(target);
        if (table.isView()) {
            throw ApiError.invalidQuery("DML over table " + table.name() + " of type VIEW is not allowed.");
        }
        scope.require("updateData", table.name());
        if (scope.settings().restricted() && !scope.settings().dryRun()) {
            scope.catalog().controls().requireBilling("DML queries");
        }
        return scope.settings().dryRun()
                ? Result.of(type)
                : scope.changing(
                        table.name(), rewrites, () -> Result.changed(type, work.applyAsLong(analysis.table(target))));
    }

    /** Gives each row the first clause that fits it. */
    private long apply(Table table, String from, List<Clause> clauses) {
        String choice =
                "CASE" + Sql.each(clauses, "", (clause, i) -> " WHEN " + clause.condition() + " THEN " + i) + " END";
        String rows = "(SELECT *, " + choice + " AS clause FROM " + from + ")";
        Streaming streaming = scope.catalog().streaming();
        List<Object> counts = duck.run("SELECT count(*) FILTER (place IS NULL), count(place), count(DISTINCT place),"
                        + " count(*) FILTER (" + streaming.isRecent(table, "place") + ") FROM " + rows
                        + " WHERE clause IS NOT NULL")
                .get(0);
        if (!counts.get(1).equals(counts.get(2))
                && clauses.stream().anyMatch(clause -> clause.action() == ActionType.UPDATE)) {
            throw ApiError.invalidQuery("UPDATE/MERGE must match at most one source row for each target row");
        }
        String values = Sql.each(
                table.schema(),
                (field, column) -> "CASE clause WHEN -1 THEN NULL"
                        + Sql.each(
                                clauses,
                                "",
                                (clause, i) -> clause.values().isEmpty()
                                        ? ""
                                        : " WHEN " + i + " THEN "
                                                + clause.values().get(column))
                        + " ELSE old" + column + " END AS c" + column);
        String deletions = Sql.each(
                clauses,
                "",
                (clause, i) -> clause.action() == ActionType.DELETE ? " AND clause IS DISTINCT FROM " + i : "");
        Table after = table;
        if ((Long) counts.get(1) > 0) {
            streaming.checkRewrite(table);
            if ((Long) counts.get(3) > 0 && scope.inTransaction()) {
                throw Streaming.affectsBuffer(table);
            }
            String kept = "SELECT " + values + " FROM (SELECT * FROM " + rows + " WHERE place IS NOT NULL"
                    + " QUALIFY row_number() OVER (PARTITION BY place ORDER BY clause NULLS LAST) = 1) WHERE true"
                    + deletions;
            String buffered = streaming.isBuffered(table, "place");
            List<Segment> segments = Lists.newArrayList(store(kept + " AND NOT " + buffered, table));
            streaming
                    .newestBuffered(table)
                    .ifPresent(time ->
                            segments.add(store(kept + " AND " + buffered, table).streamedAt(time)));
            after = after.rewritten(segments);
        }
        if ((Long) counts.get(0) > 0) {
            after = after.appended(List.of(store(
                    "SELECT " + values + " FROM " + rows + " WHERE place IS NULL AND clause IS NOT NULL", table)));
        }
        scope.write(after);
        return (Long) counts.get(0) + (Long) counts.get(2);
    }

    private String numbered(ResolvedTableScan target) {
        Table table = analysis.table(target);
        return "(SELECT " + scans.columns(target) + Sql.each(table.schema(), (field, i) -> "c" + i + " AS old" + i)
                + ", row_number() OVER () AS place FROM (" + table.select() + "))";
    }

    private String joined(ResolvedTableScan target, String kind, ResolvedScan source, String condition) {
        return numbered(target) + " " + kind + " JOIN (SELECT *, true AS in_source FROM " + scans.from(source) + ") ON "
                + condition;
    }

    private Segment store(String select, Table table) {
        return duck.storeChecked(select, table.schema());
    }

    private List<String> values(ResolvedInsertRow row) {
        return row.getValueList().stream()
                .map(value -> scans.expression(value.getValue()))
                .toList();
    }

    private List<String> inserted(ResolvedTableScan target, List<ResolvedColumn> columns, List<String> values) {
        List<Field> schema = analysis.table(target).schema();
        List<String> row = new ArrayList<>(Lists.transform(schema, field -> Sql.cast("NULL", field)));
        for (int i = 0; i < columns.size(); i++) {
            row.set(Field.indexOf(schema, columns.get(i).getName()), values.get(i));
        }
        return row;
    }

    private List<String> updated(ResolvedTableScan target, List<ResolvedUpdateItem> items) {
        List<Field> schema = analysis.table(target).schema();
        List<String> row = IntStream.range(0, schema.size())
                .mapToObj(i -> "old" + i)
                .collect(Collectors.toCollection(ArrayList::new));
        for (ResolvedUpdateItem item : items) {
            if (item.getSetValue() == null) {
                throw ApiError.invalidQuery("Nested DML is not supported");
            }
            assign(
                    row,
                    schema,
                    item.getTarget(),
                    old -> scans.expression(item.getSetValue().getValue()));
        }
        return row;
    }

    private static void assign(
            List<String> row, List<Field> schema, ResolvedExpr target, UnaryOperator<String> change) {
        if (target instanceof ResolvedGetStructField member) {
            List<Field> members = Types.toField(member.getExpr().getType()).fields();
            assign(
                    row,
                    schema,
                    member.getExpr(),
                    struct -> Sql.when(
                            struct + " IS NULL",
                            Sql.error("Cannot set field of NULL STRUCT"),
                            Sql.mapStruct(
                                    struct, members, (old, i) -> i == member.getFieldIdx() ? change.apply(old) : old)));
        } else {
            int index = Field.indexOf(
                    schema, ((ResolvedColumnRef) target).getColumn().getName());
            row.set(index, change.apply(row.get(index)));
        }
    }
}
