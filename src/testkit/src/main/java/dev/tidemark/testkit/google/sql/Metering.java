package dev.tidemark.testkit.google.sql;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import com.google.zetasql.resolvedast.ResolvedMergeWhenEnums.ActionType;
import com.google.zetasql.resolvedast.ResolvedNodes.ResolvedDeleteStmt;
import com.google.zetasql.resolvedast.ResolvedNodes.ResolvedFilterScan;
import com.google.zetasql.resolvedast.ResolvedNodes.ResolvedInsertStmt;
import com.google.zetasql.resolvedast.ResolvedNodes.ResolvedLiteral;
import com.google.zetasql.resolvedast.ResolvedNodes.ResolvedMergeStmt;
import com.google.zetasql.resolvedast.ResolvedNodes.ResolvedStatement;
import com.google.zetasql.resolvedast.ResolvedNodes.ResolvedTableScan;
import com.google.zetasql.resolvedast.ResolvedNodes.ResolvedTruncateStmt;
import com.google.zetasql.resolvedast.ResolvedNodes.ResolvedUpdateStmt;
import com.google.zetasql.resolvedast.ResolvedStatementEnums.ObjectAccess;
import dev.tidemark.testkit.google.Bill;
import dev.tidemark.testkit.google.table.Table;
import dev.tidemark.testkit.google.table.TableName;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Checks that a statement may read what it reads, and counts the bytes as BigQuery does: each column that it refers to,
 * once, and all of a table in which it may update or delete. No partition or block is taken to be pruned.
 */
final class Metering {
    private final Scope scope;
    private final SetMultimap<TableName, Integer> columns = HashMultimap.create();
    private final Map<TableName, Long> bytes = new HashMap<>();

    /** @param access for each column of the scan, whether it is read or only written; empty if all are read */
    private record Use(ResolvedTableScan scan, List<ObjectAccess> access, boolean rewritten) {}

    Metering(Scope scope, Analysis analysis) {
        this.scope = scope;
        add(analysis);
    }

    Set<TableName> tables() {
        return Set.copyOf(bytes.keySet());
    }

    Bill.Charge charge(String sql) {
        Map<String, Long> named = new HashMap<>();
        bytes.forEach((table, size) -> named.merge(table.dataset() + "." + table.table(), size, Long::sum));
        return new Bill.Charge(sql, named);
    }

    private void add(Analysis analysis) {
        ResolvedStatement statement = analysis.statement();
        Set<ResolvedTableScan> unread = neverRead(statement);
        for (ResolvedTableScan scan : Trees.find(statement, ResolvedTableScan.class)) {
            if (statement instanceof ResolvedTruncateStmt
                    || (statement instanceof ResolvedInsertStmt insert
                            && insert.getTableScan().equals(scan))) {
                continue;
            }
            Table table = analysis.table(scan);
            scope.require("getData", table.name());
            if (table.requiresPartitionFilter()) {
                Restrictions.checkPartitionFilter(statement, scan, table);
            }
            if (table.isView()) {
                add(analysis.viewOf(table));
            } else if (unread.contains(scan)) {
                bytes.putIfAbsent(table.name(), 0L);
            } else {
                add(table, roleOf(scan, statement));
            }
        }
    }

    private void add(Table table, Use use) {
        long size = use.rewritten() ? table.bytes() : 0;
        for (int i = 0; i < use.scan().getColumnIndexList().size(); i++) {
            int column = use.scan().getColumnIndexList().get(i).intValue();
            boolean read = use.access().isEmpty() || use.access().get(i) != ObjectAccess.WRITE;
            if (read && columns.put(table.name(), column)) {
                size += table.bytes(column);
            }
        }
        bytes.merge(table.name(), size, Long::sum);
    }

    /** The scans below a filter that is plainly false, which a planner removes. Their tables still bill the minimum. */
    private static Set<ResolvedTableScan> neverRead(ResolvedStatement statement) {
        return Trees.find(statement, ResolvedFilterScan.class).stream()
                .filter(filter -> Trees.conjuncts(filter.getFilterExpr())
                        .anyMatch(part -> part instanceof ResolvedLiteral literal
                                && !literal.getValue().isNull()
                                && !literal.getValue().getBoolValue()))
                .flatMap(filter -> Trees.find(filter.getInputScan(), ResolvedTableScan.class).stream())
                .collect(Collectors.toSet());
    }

    private static Use roleOf(ResolvedTableScan scan, ResolvedStatement statement) {
        if (statement instanceof ResolvedUpdateStmt update
                && update.getTableScan().equals(scan)) {
            return new Use(scan, update.getColumnAccessList(), true);
        } else if (statement instanceof ResolvedMergeStmt merge
                && merge.getTableScan().equals(scan)) {
            boolean rewrites =
                    merge.getWhenClauseList().stream().anyMatch(when -> when.getActionType() != ActionType.INSERT);
            return new Use(scan, merge.getColumnAccessList(), rewrites);
        }
        return new Use(
                scan,
                List.of(),
                statement instanceof ResolvedDeleteStmt delete
                        && delete.getTableScan().equals(scan));
    }
}
