package dev.tidemark.testkit.google.sql;

import com.google.zetasql.resolvedast.ResolvedNode;
import com.google.zetasql.resolvedast.ResolvedNodes.ResolvedAlterTableSetOptionsStmt;
import com.google.zetasql.resolvedast.ResolvedNodes.ResolvedAlterTableStmt;
import com.google.zetasql.resolvedast.ResolvedNodes.ResolvedAssertStmt;
import com.google.zetasql.resolvedast.ResolvedNodes.ResolvedBeginStmt;
import com.google.zetasql.resolvedast.ResolvedNodes.ResolvedCommitStmt;
import com.google.zetasql.resolvedast.ResolvedNodes.ResolvedCreateSchemaStmt;
import com.google.zetasql.resolvedast.ResolvedNodes.ResolvedCreateTableAsSelectStmt;
import com.google.zetasql.resolvedast.ResolvedNodes.ResolvedCreateTableStmt;
import com.google.zetasql.resolvedast.ResolvedNodes.ResolvedCreateViewStmt;
import com.google.zetasql.resolvedast.ResolvedNodes.ResolvedDeleteStmt;
import com.google.zetasql.resolvedast.ResolvedNodes.ResolvedDropStmt;
import com.google.zetasql.resolvedast.ResolvedNodes.ResolvedInsertStmt;
import com.google.zetasql.resolvedast.ResolvedNodes.ResolvedMergeStmt;
import com.google.zetasql.resolvedast.ResolvedNodes.ResolvedQueryStmt;
import com.google.zetasql.resolvedast.ResolvedNodes.ResolvedRollbackStmt;
import com.google.zetasql.resolvedast.ResolvedNodes.ResolvedSetOptionsAction;
import com.google.zetasql.resolvedast.ResolvedNodes.ResolvedStatement;
import com.google.zetasql.resolvedast.ResolvedNodes.ResolvedTruncateStmt;
import com.google.zetasql.resolvedast.ResolvedNodes.ResolvedUpdateStmt;
import dev.tidemark.testkit.google.Bill;
import dev.tidemark.testkit.google.http.ApiError;
import dev.tidemark.testkit.google.http.Latency;
import dev.tidemark.testkit.google.table.Catalog;
import dev.tidemark.testkit.google.table.Duck;
import dev.tidemark.testkit.google.table.Field;
import dev.tidemark.testkit.google.table.Segment;
import dev.tidemark.testkit.google.table.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** Runs a script. Call it inside {@link Catalog#using}, and read the result's rows there too. */
public final class Session {
    private final Scope scope;
    private final QuerySettings settings;
    private final Duck duck;

    private Session(Scope scope) {
        this.scope = scope;
        this.settings = scope.settings();
        this.duck = scope.catalog().duck();
    }

    public static Result run(Catalog catalog, Script script, QuerySettings settings) {
        try (Scope scope = new Scope(catalog, settings)) {
            Session session = new Session(scope);
            boolean alone = script.statements().size() == 1;
            Result.Cost cost = Result.Cost.FREE;
            Result last = null;
            if (!alone) {
                session.spend(Latency.SCRIPT);
            }
            for (Script.Statement statement : script.statements()) {
                settings.beforeStatement().run();
                last = session.run(statement, alone);
                cost = cost.plus(last.cost());
                if (settings.dryRun() && !statement.defined().isEmpty()) {
                    break;
                }
            }
            return alone ? last : last.as("SCRIPT", cost);
        }
    }

    /** Checks a view's query, and gives its columns. */
    public static List<Field> viewSchema(Catalog catalog, TableName view, String sql) {
        if (sql.length() > 256 * 1024) {
            throw ApiError.invalid(
                    "The view is too large. The maximum standard SQL view length is 256.000K characters.");
        }
        QuerySettings settings = new QuerySettings(
                view.project(), catalog.datasets().of(view).location(), null, Long.MAX_VALUE, true, () -> {}, () -> {});
        try (Scope scope = new Scope(catalog, settings)) {
            return Analysis.view(scope, view, sql, 1).output();
        }
    }

    private Result run(Script.Statement source, boolean alone) {
        scope.startStatement(source.writes());
        Analysis analysis = new Analysis(scope, source);
        ResolvedStatement statement = analysis.statement();
        if (alone
                && !source.writes()
                && !(statement instanceof ResolvedQueryStmt || statement instanceof ResolvedAssertStmt)) {
            throw ApiError.invalidQuery("Transactions and temporary tables require a script or session");
        }
        boolean readsNoRows =
                statement instanceof ResolvedCreateViewStmt || statement instanceof ResolvedCreateTableStmt;
        if (readsNoRows) {
            spend(Latency.DDL);
            return execute(analysis);
        }
        Metering metering = new Metering(scope, analysis);
        Bill.Charge charge = metering.charge(source.sql());
        Result.Cost cost = new Result.Cost(charge.processed(), charge.billed(), metering.tables());
        if (cost.billed() > settings.mostBytesBilled() && !settings.dryRun()) {
            throw new ApiError(
                    400,
                    "bytesBilledLimitExceeded",
                    "Query exceeded limit for bytes billed: " + settings.mostBytesBilled() + ". " + cost.billed()
                            + " or higher required.");
        }
        spend(latencyOf(statement));
        Result result = execute(analysis);
        if (isBilled()) {
            scope.catalog().ledger().add(charge);
        }
        return result.as(result.type(), cost);
    }

    private boolean isBilled() {
        return settings.restricted() && !settings.dryRun();
    }

    private void spend(Latency latency) {
        if (isBilled()) {
            scope.catalog().controls().spend(latency);
        }
    }

    private static Latency latencyOf(ResolvedStatement statement) {
        return switch (statement.nodeKind()) {
            case RESOLVED_QUERY_STMT, RESOLVED_ASSERT_STMT -> Latency.QUERY;
            case RESOLVED_BEGIN_STMT -> Latency.BEGIN;
            case RESOLVED_COMMIT_STMT, RESOLVED_ROLLBACK_STMT -> Latency.COMMIT;
            case RESOLVED_INSERT_STMT,
                    RESOLVED_UPDATE_STMT,
                    RESOLVED_DELETE_STMT,
                    RESOLVED_MERGE_STMT,
                    RESOLVED_TRUNCATE_STMT,
                    RESOLVED_CREATE_TABLE_AS_SELECT_STMT -> Latency.DML;
            default -> Latency.DDL;
        };
    }

    private Result execute(Analysis analysis) {
        ResolvedStatement node = analysis.statement();
        if (node instanceof ResolvedQueryStmt) {
            return select(analysis);
        } else if (node instanceof ResolvedAssertStmt statement) {
            return check(analysis, statement);
        } else if (node instanceof ResolvedBeginStmt) {
            scope.begin();
            return Result.of("BEGIN_TRANSACTION");
        } else if (node instanceof ResolvedCommitStmt || node instanceof ResolvedRollbackStmt) {
            scope.end(node instanceof ResolvedCommitStmt);
            return Result.of("END_TRANSACTION");
        } else if (node instanceof ResolvedInsertStmt statement) {
            return new Dml(scope, analysis).insert(statement);
        } else if (node instanceof ResolvedUpdateStmt statement) {
            return new Dml(scope, analysis).update(statement);
        } else if (node instanceof ResolvedDeleteStmt statement) {
            return new Dml(scope, analysis).delete(statement);
        } else if (node instanceof ResolvedMergeStmt statement) {
            return new Dml(scope, analysis).merge(statement);
        } else if (node instanceof ResolvedTruncateStmt statement) {
            return new Dml(scope, analysis).truncate(statement);
        } else if (node instanceof ResolvedCreateTableStmt statement) {
            return new Ddl(scope, analysis).createTable(statement);
        } else if (node instanceof ResolvedCreateTableAsSelectStmt statement) {
            return new Ddl(scope, analysis).createTable(statement);
        } else if (node instanceof ResolvedCreateViewStmt statement) {
            return new Ddl(scope, analysis).createView(statement);
        } else if (node instanceof ResolvedCreateSchemaStmt statement) {
            return new Ddl(scope, analysis).createSchema(statement);
        } else if (node instanceof ResolvedDropStmt statement) {
            return new Ddl(scope, analysis).drop(statement);
        } else if (node instanceof ResolvedAlterTableStmt statement) {
            return new Alterations(scope, analysis)
                    .alter(statement.getNamePath(), statement.getIsIfExists(), statement.getAlterActionList());
        } else if (node instanceof ResolvedAlterTableSetOptionsStmt statement) {
            ResolvedNode action = ResolvedSetOptionsAction.builder()
                    .setOptionList(statement.getOptionList())
                    .build();
            return new Alterations(scope, analysis)
                    .alter(statement.getNamePath(), statement.getIsIfExists(), List.of(action));
        }
        throw ApiError.unsupported(node.nodeKindString());
    }

    private Result select(Analysis analysis) {
        List<Field> schema = new ArrayList<>();
        for (Field column : analysis.output()) {
            String name = column.name();
            for (int repeat = 1; Field.indexOf(schema, name) >= 0; repeat++) {
                name = column.name() + "_" + repeat;
            }
            schema.add(column.named(name));
        }
        String query = new Scans(analysis).query();
        Segment rows = settings.dryRun() ? new Segment(null, schema, 0, List.of()) : duck.storeChecked(query, schema);
        return new Result("SELECT", Optional.of(rows), OptionalLong.empty(), Result.Cost.FREE);
    }

    private Result check(Analysis analysis, ResolvedAssertStmt statement) {
        String condition = new Scans(analysis).expression(statement.getExpression());
        if (!settings.dryRun() && duck.count("SELECT count(*) WHERE " + condition) == 0) {
            throw ApiError.invalidQuery(
                    statement.getDescription().isEmpty() ? "Assertion failed" : statement.getDescription());
        }
        return Result.of("ASSERT");
    }
}
