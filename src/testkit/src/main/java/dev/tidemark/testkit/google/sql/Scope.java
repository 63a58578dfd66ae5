package dev.tidemark.testkit.google.sql;

import com.google.common.collect.Iterables;
import dev.tidemark.testkit.google.http.ApiError;
import dev.tidemark.testkit.google.table.Catalog;
import dev.tidemark.testkit.google.table.Datasets;
import dev.tidemark.testkit.google.table.Table;
import dev.tidemark.testkit.google.table.TableName;
import dev.tidemark.testkit.google.table.Transaction;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/** The tables that a script sees: its temporary ones, and the catalog's as of its transaction if one is open. */
final class Scope implements AutoCloseable {
    private static final String TEMPORARY = "_SESSION";

    private final Catalog catalog;
    private final QuerySettings settings;
    private Map<TableName, Table> temporary = new HashMap<>();
    private Map<TableName, Table> temporaryAtBegin;
    private Transaction transaction;
    private Function<TableName, Optional<Table>> lookUp;

    Scope(Catalog catalog, QuerySettings settings) {
        this.catalog = catalog;
        this.settings = settings;
        this.lookUp = catalog::find;
    }

    Catalog catalog() {
        return catalog;
    }

    QuerySettings settings() {
        return settings;
    }

    /** A statement that only reads sees all tables as of its start, but fails on one that is dropped before it gets there. */
    void startStatement(boolean writes) {
        lookUp = writes ? catalog::find : catalog.forQuery();
    }

    /** CURRENT_TIMESTAMP() stands still during a transaction. */
    Instant now() {
        return transaction == null ? catalog.controls().now() : transaction.start();
    }

    static TableName temporaryName(List<String> path) {
        if (path.size() != 1 && !(path.size() == 2 && path.get(0).equals(TEMPORARY))) {
            throw ApiError.invalidQuery("Temporary tables may not be qualified with an explicit project or dataset");
        }
        return new TableName("", TEMPORARY, Iterables.getLast(path));
    }

    static boolean isTemporary(TableName name) {
        return name.dataset().equals(TEMPORARY);
    }

    TableName name(List<String> path) {
        return path.get(0).equals(TEMPORARY) || (path.size() == 1 && temporary.containsKey(temporaryName(path)))
                ? temporaryName(path)
                : TableName.parse(path, settings.project(), settings.defaultDataset());
    }

    Optional<Table> find(TableName name) {
        if (isTemporary(name)) {
            return Optional.ofNullable(temporary.get(name));
        }
        Datasets.Dataset dataset = catalog.datasets().of(name);
        if (settings.restricted()) {
            dataset.requireIn(settings.location());
        }
        return transaction == null ? lookUp.apply(name) : transaction.find(name);
    }

    Table get(TableName name) {
        return find(name)
                .orElseThrow(() -> ApiError.notFound("Table " + name
                        + (settings.restricted() ? " was not found in location " + settings.location() : "")));
    }

    void require(String permission, TableName name) {
        if (settings.restricted() && !isTemporary(name)) {
            catalog.controls().require("bigquery.tables." + permission, name);
        }
    }

    /** Checks that DDL may touch this table. */
    void requireDefinable(String permission, TableName name) {
        if (transaction != null && !isTemporary(name)) {
            throw ApiError.invalidQuery("DDL statements on permanent entities are not supported in a transaction.");
        }
        require(permission, name);
    }

    /** Applies DDL. */
    void define(TableName name, Function<Optional<Table>, Table> change) {
        if (isTemporary(name)) {
            temporary.put(name, change.apply(find(name)));
            return;
        }
        catalog.change(name, before -> {
            Table after = change.apply(before);
            if (settings.restricted() && !before.equals(Optional.of(after))) {
                catalog.quotas().update(after);
            }
            return after;
        });
    }

    void drop(TableName name) {
        if (temporary.remove(name) == null) {
            catalog.drop(name);
        }
    }

    /** Runs DML in the open transaction, or in one of its own. {@code work} calls {@link #write}. */
    Result changing(TableName name, boolean rewrites, Supplier<Result> work) {
        if (isTemporary(name)) {
            return work.get();
        }
        if (settings.restricted()) {
            catalog.quotas().dml(get(name));
        }
        if (transaction != null) {
            if (rewrites) {
                transaction.claim(name);
            }
            return work.get();
        }
        transaction = rewrites ? Transaction.queuedFor(catalog, name) : Transaction.begin(catalog);
        try {
            Result result = work.get();
            transaction.commit();
            return result;
        } finally {
            close();
        }
    }

    void write(Table table) {
        if (isTemporary(table.name())) {
            temporary.put(table.name(), table);
        } else {
            transaction.write(table);
        }
    }

    /** Whether the script has begun one. A lone statement's own does not count. */
    boolean inTransaction() {
        return temporaryAtBegin != null;
    }

    void begin() {
        if (transaction != null) {
            throw ApiError.invalidQuery("Nested transactions are not supported.");
        }
        transaction = Transaction.begin(catalog);
        temporaryAtBegin = new HashMap<>(temporary);
    }

    void end(boolean commit) {
        if (transaction == null) {
            throw ApiError.invalidQuery("There is no active transaction to commit or roll back.");
        }
        if (commit) {
            settings.beforeCommit().run();
            transaction.commit();
        } else {
            temporary = temporaryAtBegin;
        }
        close();
    }

    /** Rolls back what was not committed. */
    @Override
    public void close() {
        if (transaction != null) {
            transaction.close();
            transaction = null;
            temporaryAtBegin = null;
        }
    }
}
