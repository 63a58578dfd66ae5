package dev.tidemark.testkit.google.sql;

import com.google.zetasql.resolvedast.ResolvedNode;
import com.google.zetasql.resolvedast.ResolvedNodes.ResolvedAddColumnAction;
import com.google.zetasql.resolvedast.ResolvedNodes.ResolvedAlterColumnDropNotNullAction;
import com.google.zetasql.resolvedast.ResolvedNodes.ResolvedAlterColumnSetDataTypeAction;
import com.google.zetasql.resolvedast.ResolvedNodes.ResolvedDropColumnAction;
import com.google.zetasql.resolvedast.ResolvedNodes.ResolvedRenameColumnAction;
import com.google.zetasql.resolvedast.ResolvedNodes.ResolvedRenameToAction;
import com.google.zetasql.resolvedast.ResolvedNodes.ResolvedSetOptionsAction;
import dev.tidemark.testkit.google.http.ApiError;
import dev.tidemark.testkit.google.http.Json;
import dev.tidemark.testkit.google.table.Duck;
import dev.tidemark.testkit.google.table.Field;
import dev.tidemark.testkit.google.table.Kind;
import dev.tidemark.testkit.google.table.Schemas;
import dev.tidemark.testkit.google.table.Sql;
import dev.tidemark.testkit.google.table.Table;
import dev.tidemark.testkit.google.table.TableName;
import dev.tidemark.testkit.google.table.TableRules;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** ALTER TABLE. */
final class Alterations {
    private final Scope scope;
    private final Definitions definitions;
    private final Duck duck;

    Alterations(Scope scope, Analysis analysis) {
        this.scope = scope;
        this.duck = scope.catalog().duck();
        this.definitions = new Definitions(new Scans(analysis), duck);
    }

    Result alter(List<String> path, boolean ifExists, List<? extends ResolvedNode> actions) {
        TableName name = scope.name(path);
        scope.requireDefinable("update", name);
        if (!ifExists || scope.find(name).isPresent()) {
            Table table = scope.get(name);
            Ddl.requireType(table, false);
            if (actions.size() == 1 && actions.get(0) instanceof ResolvedRenameToAction rename) {
                rename(name, rename.getNewPath());
            } else if (scope.settings().dryRun()) {
                altered(table, actions);
            } else {
                scope.define(
                        name,
                        current -> altered(current.orElseThrow(() -> ApiError.notFound("Table " + name)), actions));
            }
        }
        return Result.of("ALTER_TABLE");
    }

    private void rename(TableName name, List<String> path) {
        if (path.size() != 1 || path.get(0).contains(".") || Scope.isTemporary(name)) {
            throw ApiError.invalidQuery("RENAME TO takes a permanent table, and a new name without a dataset");
        }
        scope.require("create", name);
        if (!scope.settings().dryRun()) {
            scope.catalog().rename(name, new TableName(name.project(), name.dataset(), path.get(0)));
        }
    }

    private Table altered(Table before, List<? extends ResolvedNode> actions) {
        Table table = before;
        for (ResolvedNode action : actions) {
            table = altered(table, action);
        }
        TableRules.check(table);
        return table;
    }

    private Table altered(Table table, ResolvedNode action) {
        List<Field> schema = new ArrayList<>(table.schema());
        if (action instanceof ResolvedSetOptionsAction options) {
            return table.withDefinition(schema, definitions.withOptions(table.settings(), options.getOptionList()));
        } else if (action instanceof ResolvedAddColumnAction add) {
            Field column = definitions.column(add.getColumnDefinition());
            if (!add.getIsIfNotExists() || Field.indexOf(schema, column.name()) < 0) {
                schema.add(column);
            }
            return table.withDefinition(Schemas.patch(table.schema(), schema), table.settings());
        } else if (action instanceof ResolvedDropColumnAction drop) {
            return without(table, Field.indexOf(schema, drop.getName()));
        } else if (action instanceof ResolvedRenameColumnAction rename) {
            replace(schema, rename.getName(), field -> field.named(rename.getNewName()));
        } else if (action instanceof ResolvedAlterColumnDropNotNullAction relax) {
            replace(schema, relax.getColumn(), field -> field.repeated() ? field : field.with(Field.Mode.NULLABLE));
        } else if (action instanceof ResolvedAlterColumnSetDataTypeAction change) {
            scope.catalog().streaming().checkAlteration(table, "change a column's type in");
            replace(
                    schema,
                    change.getColumn(),
                    field -> retyped(
                            table, field, Types.toField(change.getUpdatedType()).named(field.name())));
        } else {
            throw ApiError.unsupported(action.nodeKindString());
        }
        return table.withDefinition(schema, table.settings());
    }

    /** ZetaSQL has already refused a missing column, unless the action says IF EXISTS. */
    private static void replace(List<Field> schema, String name, UnaryOperator<Field> change) {
        schema.replaceAll(field -> field.name().equalsIgnoreCase(name) ? change.apply(field) : field);
    }

    private Table without(Table table, int index) {
        if (index < 0) {
            return table;
        }
        List<Field> schema = new ArrayList<>(table.schema());
        schema.remove(index);
        if (schema.isEmpty()) {
            throw ApiError.invalidQuery("Cannot drop all columns of a table");
        }
        String kept = Sql.each(schema, (field, i) -> "old.c" + (i < index ? i : i + 1) + " AS c" + i);
        return table.withDefinition(schema, table.settings())
                .rewritten(List.of(duck.store("SELECT " + kept + " FROM (" + table.select() + ") AS old", schema)));
    }

    private static Field retyped(Table table, Field field, Field type) {
        Field widened = widened(field, type);
        boolean inLayout = table.partitionColumn() == table.schema().indexOf(field)
                || Json.texts(table.settings().at("/clustering/fields")).stream()
                        .anyMatch(field.name()::equalsIgnoreCase);
        if (inLayout && !widened.equals(field)) {
            throw ApiError.invalidQuery(
                    "Cannot change the type of the partitioning or clustering column " + field.name());
        }
        return widened;
    }

    /** ZetaSQL has already refused any change inside an array, and a struct of another length. */
    private static Field widened(Field field, Field type) {
        if (!field.name().equalsIgnoreCase(type.name())) {
            throw ApiError.invalidQuery("SET DATA TYPE cannot rename the field " + field.name());
        }
        if (field.kind() == type.kind()) {
            return field.with(IntStream.range(0, field.fields().size())
                    .mapToObj(i -> widened(field.fields().get(i), type.fields().get(i)))
                    .toList());
        }
        if (type.is(Kind.BIGNUMERIC) || field.is(Kind.BIGNUMERIC)) {
            throw ApiError.unsupported("changing a column from or to BIGNUMERIC");
        }
        if (!type.is(Kind.NUMERIC) && !type.is(Kind.FLOAT64)) {
            throw ApiError.invalidQuery("SET DATA TYPE can only widen a number, which " + field.name() + " is not");
        }
        return type.named(field.name()).with(field.mode()).described(field.description());
    }
}
