package dev.tidemark.testkit.google.sql;

import com.google.zetasql.SimpleTable;
import com.google.zetasql.resolvedast.ResolvedNodes.ResolvedOutputColumn;
import com.google.zetasql.resolvedast.ResolvedNodes.ResolvedQueryStmt;
import com.google.zetasql.resolvedast.ResolvedNodes.ResolvedStatement;
import com.google.zetasql.resolvedast.ResolvedNodes.ResolvedTableScan;
import dev.tidemark.testkit.google.http.ApiError;
import dev.tidemark.testkit.google.table.Catalog;
import dev.tidemark.testkit.google.table.Field;
import dev.tidemark.testkit.google.table.Kind;
import dev.tidemark.testkit.google.table.Table;
import dev.tidemark.testkit.google.table.TableName;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** A statement that ZetaSQL has accepted, with the tables that its names stand for. */
final class Analysis {
    private static final int DEEPEST_VIEW = 16;

    private final Scope scope;
    private final Instant now;
    private final Map<Long, TableName> names = new HashMap<>();
    private final Map<TableName, Analysis> views = new HashMap<>();
    private final ResolvedStatement statement;

    Analysis(Scope scope, Script.Statement source) {
        this(scope, source, scope::name, 0);
    }

    private Analysis(Scope scope, Script.Statement source, Function<List<String>, TableName> naming, int depth) {
        this.scope = scope;
        this.now = scope.now();
        List<List<String>> paths = new ArrayList<>(source.tables());
        if (source.alters() && scope.find(naming.apply(source.defined())).isPresent()) {
            paths.add(source.defined());
        }
        Map<List<String>, SimpleTable> tables = new HashMap<>();
        for (List<String> path : paths) {
            Table table = scope.get(naming.apply(path));
            if (table.isView() && !source.alters()) {
                Analysis view = view(
                        scope, table.name(), table.settings().at("/view/query").asText(), depth + 1);
                views.put(table.name(), view);
                table = table.withDefinition(view.output(), table.settings());
            }
            SimpleTable described = describe(table);
            tables.put(path, described);
            names.put(described.getId(), table.name());
        }
        statement = Zeta.analyze(source.sql(), tables, depth == 0 ? parameters() : Parameters.NONE);
        Restrictions.checkJoins(statement);
    }

    /** A view's query knows neither the default dataset nor temporary tables. */
    static Analysis view(Scope scope, TableName name, String sql, int depth) {
        if (depth > DEEPEST_VIEW) {
            throw ApiError.invalidQuery("The view " + name + " refers to itself, or is nested too deeply");
        }
        List<Script.Statement> statements = Script.parse(sql).statements();
        Analysis view =
                new Analysis(scope, statements.get(0), path -> TableName.parse(path, name.project(), null), depth);
        if (statements.size() > 1 || !(view.statement instanceof ResolvedQueryStmt)) {
            throw ApiError.invalidQuery("Only SELECT statements are allowed in view queries");
        }
        return view;
    }

    ResolvedStatement statement() {
        return statement;
    }

    Parameters parameters() {
        return scope.settings().parameters();
    }

    Instant now() {
        return now;
    }

    /** The table as it is at this moment. */
    Table table(ResolvedTableScan scan) {
        return table(scan.getTable().getId());
    }

    /** @param micros a constant, as DuckDB's SQL */
    Table tableAt(ResolvedTableScan scan, String micros) {
        Table current = table(scan);
        if (current.isView()) {
            throw ApiError.invalidQuery("FOR SYSTEM_TIME AS OF cannot be used on the view " + current.name());
        }
        Catalog catalog = scope.catalog();
        Table then = catalog.at(
                current.name(), Instant.EPOCH.plus(catalog.duck().count("SELECT " + micros), ChronoUnit.MICROS));
        if (!then.schema().equals(current.schema())) {
            throw ApiError.unsupported("FOR SYSTEM_TIME AS OF a time before a change of schema");
        }
        return then;
    }

    Table table(long id) {
        return scope.get(names.get(id));
    }

    Analysis viewOf(Table table) {
        return views.get(table.name());
    }

    /** A query's columns. Those without a name are called f0_, f1_ and so on. */
    List<Field> output() {
        if (((ResolvedQueryStmt) statement).getIsValueTable()) {
            throw ApiError.unsupported("SELECT AS STRUCT or AS VALUE outside a subquery");
        }
        List<Field> fields = new ArrayList<>();
        int unnamed = 0;
        for (ResolvedOutputColumn column : ((ResolvedQueryStmt) statement).getOutputColumnList()) {
            String name = column.getName().startsWith("$") ? "f" + unnamed++ + "_" : column.getName();
            fields.add(Types.toField(column.getColumn().getType()).named(name));
        }
        return fields;
    }

    private static SimpleTable describe(Table table) {
        SimpleTable described = new SimpleTable(table.name().table());
        table.schema().forEach(field -> described.addSimpleColumn(field.name(), Types.toZeta(field)));
        if (table.partitioned() && table.partitionColumn() < 0) {
            described.addSimpleColumn("_PARTITIONTIME", Types.toZeta(Field.of(Kind.TIMESTAMP)), true, false);
        }
        return described;
    }
}
