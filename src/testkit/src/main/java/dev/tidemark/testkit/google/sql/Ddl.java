package dev.tidemark.testkit.google.sql;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Lists;
import com.google.zetasql.resolvedast.ResolvedCreateStatementEnums.CreateMode;
import com.google.zetasql.resolvedast.ResolvedCreateStatementEnums.CreateScope;
import com.google.zetasql.resolvedast.ResolvedNodes.ResolvedCreateSchemaStmt;
import com.google.zetasql.resolvedast.ResolvedNodes.ResolvedCreateStatement;
import com.google.zetasql.resolvedast.ResolvedNodes.ResolvedCreateTableAsSelectStmt;
import com.google.zetasql.resolvedast.ResolvedNodes.ResolvedCreateTableStmt;
import com.google.zetasql.resolvedast.ResolvedNodes.ResolvedCreateTableStmtBase;
import com.google.zetasql.resolvedast.ResolvedNodes.ResolvedCreateViewStmt;
import com.google.zetasql.resolvedast.ResolvedNodes.ResolvedDropStmt;
import com.google.zetasql.resolvedast.ResolvedNodes.ResolvedOutputColumn;
import com.google.zetasql.resolvedast.ResolvedNodes.ResolvedTableScan;
import dev.tidemark.testkit.google.http.ApiError;
import dev.tidemark.testkit.google.http.Json;
import dev.tidemark.testkit.google.table.Catalog;
import dev.tidemark.testkit.google.table.Field;
import dev.tidemark.testkit.google.table.Table;
import dev.tidemark.testkit.google.table.TableName;
import dev.tidemark.testkit.google.table.TableRules;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** CREATE and DROP. */
final class Ddl {
    private final Scope scope;
    private final Analysis analysis;
    private final Scans scans;
    private final Definitions definitions;
    private final Catalog catalog;

    Ddl(Scope scope, Analysis analysis) {
        this.scope = scope;
        this.analysis = analysis;
        this.scans = new Scans(analysis);
        this.catalog = scope.catalog();
        this.definitions = new Definitions(scans, catalog.duck());
    }

    Result createTable(ResolvedCreateTableStmt create) {
        if (create.getCopyFrom() != null) {
            return copy(create);
        }
        List<Field> schema = create.getLikeTable() != null
                ? analysis.table(create.getLikeTable().getId()).schema()
                : columns(create);
        ObjectNode layout = Definitions.layout(create.getPartitionByList(), create.getClusterByList());
        create(create, schema, definitions.withOptions(layout, create.getOptionList()), table -> table);
        return Result.of("CREATE_TABLE");
    }

    Result createTable(ResolvedCreateTableAsSelectStmt create) {
        ObjectNode layout = Definitions.layout(create.getPartitionByList(), create.getClusterByList());
        String rows = scans.select(
                create.getQuery(), Lists.transform(create.getOutputColumnList(), ResolvedOutputColumn::getColumn));
        create(
                create,
                columns(create),
                definitions.withOptions(layout, create.getOptionList()),
                table -> table.appended(List.of(TableRules.store(catalog.duck(), table, rows))));
        return Result.of("CREATE_TABLE_AS_SELECT");
    }

    /** A copy of a table that does not expire is taken to get the dataset's default, since Google does not say otherwise. */
    private Result copy(ResolvedCreateTableStmt create) {
        if (!(create.getCopyFrom() instanceof ResolvedTableScan scan) || scan.getForSystemTimeExpr() != null) {
            throw ApiError.unsupported("a copy of anything but a whole table");
        }
        Table source = catalog.streaming().stored(analysis.table(scan));
        requireType(source, false);
        scope.require("getData", source.name());
        create(
                create,
                source.schema(),
                definitions.withOptions(source.settings(), create.getOptionList()),
                table -> table.appended(source.segments()));
        return Result.of("CREATE_TABLE");
    }

    Result createView(ResolvedCreateViewStmt create) {
        ObjectNode settings = definitions.withOptions(Json.object(), create.getOptionList());
        settings.putObject("view").put("query", create.getSql()).put("useLegacySql", false);
        create(
                create,
                Analysis.view(scope, scope.name(create.getNamePath()), create.getSql(), 1)
                        .output(),
                settings,
                view -> view);
        return Result.of("CREATE_VIEW");
    }

    Result createSchema(ResolvedCreateSchemaStmt create) {
        QuerySettings query = scope.settings();
        TableName name = TableName.parse(List.of(String.join(".", create.getNamePath()), "any"), query.project(), null);
        ObjectNode settings = definitions.withOptions(Json.object(), create.getOptionList());
        String location = settings.path("location").asText(Objects.toString(query.location(), "US"));
        if (query.restricted()) {
            catalog.controls().require("bigquery.datasets.create", name.project());
        }
        boolean skipped = create.getCreateMode() == CreateMode.CREATE_IF_NOT_EXISTS
                && catalog.datasets().find(name.project(), name.dataset()).isPresent();
        if (!skipped && !query.dryRun()) {
            catalog.datasets().create(name.project(), name.dataset(), location, settings);
        }
        return Result.of("CREATE_SCHEMA");
    }

    Result drop(ResolvedDropStmt drop) {
        String type = drop.getObjectType().toUpperCase(Locale.ROOT);
        if (!type.equals("TABLE") && !type.equals("VIEW")) {
            throw ApiError.unsupported("DROP " + type);
        }
        TableName name = scope.name(drop.getNamePath());
        scope.requireDefinable("delete", name);
        if (!drop.getIsIfExists() || scope.find(name).isPresent()) {
            requireType(scope.get(name), type.equals("VIEW"));
            if (!scope.settings().dryRun()) {
                scope.drop(name);
            }
        }
        return Result.of("DROP_" + type);
    }

    static void requireType(Table table, boolean view) {
        if (table.isView() != view) {
            throw ApiError.invalid(table.name() + " is not allowed for this operation because it currently has type "
                    + (table.isView() ? "VIEW" : "TABLE") + ".");
        }
    }

    private List<Field> columns(ResolvedCreateTableStmtBase create) {
        if (create.getColumnDefinitionList().isEmpty() || create.getPrimaryKey() != null) {
            throw ApiError.unsupported("a table with no columns or with constraints");
        }
        return create.getColumnDefinitionList().stream()
                .map(definitions::column)
                .toList();
    }

    private void create(
            ResolvedCreateStatement create, List<Field> schema, ObjectNode settings, UnaryOperator<Table> fill) {
        boolean temporary = create.getCreateScope() == CreateScope.CREATE_TEMP;
        TableName name = temporary
                ? Scope.temporaryName(create.getNamePath())
                : TableName.parse(
                        create.getNamePath(),
                        scope.settings().project(),
                        scope.settings().defaultDataset());
        scope.requireDefinable("create", name);
        Table draft =
                temporary ? Table.empty(name, schema, settings, scope.now()) : catalog.draft(name, schema, settings);
        TableRules.check(draft);
        if (!keeps(scope.find(name), draft, create.getCreateMode())
                && !scope.settings().dryRun()) {
            Table filled = fill.apply(draft);
            scope.define(name, old -> keeps(old, draft, create.getCreateMode()) ? old.orElseThrow() : filled);
        }
    }

    /** Whether the old table stays. Throws if it can neither stay nor be replaced. */
    private static boolean keeps(Optional<Table> old, Table draft, CreateMode mode) {
        if (old.isEmpty() || mode == CreateMode.CREATE_IF_NOT_EXISTS) {
            return old.isPresent();
        }
        if (mode != CreateMode.CREATE_OR_REPLACE) {
            throw ApiError.duplicate("Table " + draft.name());
        }
        requireType(old.get(), draft.isView());
        if (Stream.of("/timePartitioning/type", "/timePartitioning/field", "/rangePartitioning", "/clustering")
                .anyMatch(part ->
                        !old.get().settings().at(part).equals(draft.settings().at(part)))) {
            throw ApiError.invalid(
                    "Cannot replace a table with a different partitioning spec. Instead, DROP the table, and then recreate it.");
        }
        return false;
    }
}
