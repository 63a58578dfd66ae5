package dev.tidemark.internal.follow;

import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.export.Session;
import dev.tidemark.internal.export.load.SchemaResolver;
import dev.tidemark.internal.schema.Column;
import dev.tidemark.internal.schema.Findings;
import dev.tidemark.internal.schema.Schema;
import dev.tidemark.internal.spi.warehouse.TableName;
import dev.tidemark.internal.spi.warehouse.Warehouse;
import dev.tidemark.internal.table.Baseline;
import dev.tidemark.internal.table.Blueprint;
import dev.tidemark.internal.table.ManagedTable;
import dev.tidemark.internal.table.StagingColumns;
import dev.tidemark.internal.table.TableKeeper;
import dev.tidemark.internal.table.state.State;
import dev.tidemark.internal.table.state.Tail;
import dev.tidemark.internal.table.tail.TailFolder;
import dev.tidemark.internal.table.tail.TailRows;
import dev.tidemark.internal.table.tail.TailTables;
import dev.tidemark.internal.table.tail.TailView;
import dev.tidemark.internal.table.view.ViewKeeper;
import java.util.List;

/**
 * Starts a tail: it gives the table the columns, makes the tail and its stream, lists it in the state, and shows it in the
 * views. Listing is fenced, so a follower that has been replaced starts none. New columns get a new tail, since BigQuery
 * takes minutes to notice a column in a table that is being streamed into.
 */
final class TailStarter {
    private static final int ATTEMPTS = 5;

    private final Session session;
    private final ManagedTable table;
    private final Warehouse warehouse;
    private final Flusher flusher;
    private final RetryLoop retryLoop;

    TailStarter(Session session, Flusher flusher) {
        this.session = session;
        this.table = session.table();
        this.warehouse = table.warehouse();
        this.flusher = flusher;
        this.retryLoop = RetryLoop.of(session);
    }

    /** @param findings of the rows that did not fit the last tail */
    OpenTail start(Findings findings) {
        Baseline found = flusher.own();
        if (!isChangelog() && Route.isProtected(table)) {
            throw new StartOverException(
                    table.name() + " has got policies that a tail would lack, so following starts over without one.");
        }
        Schema schema = resolve(found, Flush.blueprint(table, found), findings);
        // Only the table is searched for numbers that a wider column would round.
        if (keeper(found).widens(found, schema)
                || (keeper(found).mustChange(found, schema) && !TailView.hasRoom(found, schema))) {
            new TailFolder(table).foldChanges();
            found = flusher.own();
            schema = resolve(found, Flush.blueprint(table, found), findings);
        }
        Baseline ready = conformed(found, schema);
        Blueprint known = Flush.blueprint(table, found);
        OpenTail tail = list(ready, new Blueprint(known.cursor(), schema, known.foreignColumns()));
        try {
            show(tail.name(), found.columns());
            return tail;
        } catch (RuntimeException e) {
            tail.close();
            throw e;
        }
    }

    Schema resolve(Baseline found, Blueprint blueprint, Findings findings) {
        return new SchemaResolver(table, flusher.quiet().conversion(), found, blueprint)
                .resolve(blueprint.schema(), findings);
    }

    private Baseline conformed(Baseline found, Schema schema) {
        if (!keeper(found).mustChange(found, schema)) {
            return found;
        }
        keeper(found).conform(found, schema);
        Baseline changed = new Baseline(found.state(), table.describe().orElse(null), true, found.now());
        // At once, since the views fail for as long as a record differs between the table and a tail.
        found.state().tails().all().forEach(tail -> new TailTables(table).align(tail, changed.columns()));
        return changed;
    }

    /** The tail expires until it is listed, so one that a kill leaves behind goes by itself. */
    private OpenTail list(Baseline found, Blueprint blueprint) {
        List<Column> columns = TailRows.columnsFor(StagingColumns.of(
                warehouse.dialect(), found, blueprint.cursor(), isChangelog() ? Schema.EMPTY : blueprint.schema()));
        TableName name = new TailTables(table).fresh();
        warehouse.createStaging(name, columns);
        Appender appender;
        Appender changelog;
        try {
            appender = appender(name, columns);
            changelog =
                    isChangelog() ? appender(table.name(), blueprint.schema().columns()) : null;
        } catch (TidemarkException e) {
            warehouse.drop(name);
            throw e;
        }
        OpenTail open = new OpenTail(name.table(), found, blueprint, appender, changelog);
        Tail tail = new Tail(name.table(), appender.name(), changelog == null ? null : changelog.name(), keys(), 0);
        try {
            for (int attempt = 1; ; attempt++) {
                // A fold may have come between. After anything else, the columns have to be looked at again.
                State state = retryLoop.call(table.state()::read);
                if (state.tails().has(tail.table())) {
                    return open;
                } else if (attempt > ATTEMPTS
                        || !state.runId().equals(found.state().runId())
                        || !state.columns().equals(found.state().columns())
                        || !flusher.isOwn(state)) {
                    break;
                }
                retryLoop.run(() -> table.state().follower().list(state, tail, blueprint.schema()));
            }
            warehouse.drop(name);
            throw FollowCode.FLUSH_OVERTAKEN.transientFailure(
                    "Something else changed " + table.name() + " while the follower was starting a tail.", null);
        } catch (RuntimeException e) {
            open.close();
            throw e;
        }
    }

    /** Retried here, since starting over would list another tail each time. */
    private void show(String tail, List<Column> before) {
        retryLoop.run(() -> {
            new TailTables(table).keep(tail);
            if (!isChangelog()) {
                new TailView(table).define();
            }
            Baseline found = flusher.own();
            new ViewKeeper(table, flusher.quiet().events())
                    .update(table.rowsOf(found), found.state().columns(), before);
        });
    }

    private Appender appender(TableName into, List<Column> columns) {
        return new Appender(warehouse.writeStreams().orElseThrow().open(into), columns, retryLoop);
    }

    private Tail.Keys keys() {
        if (table.export().namesKeys()) {
            return Tail.Keys.NAMES;
        }
        return session.conversion().rowMaker(null).idIsOwn() ? Tail.Keys.FIELDS_AND_IDS : Tail.Keys.FIELDS;
    }

    private TableKeeper keeper(Baseline found) {
        return new TableKeeper(table, Flush.blueprint(table, found), session.events());
    }

    private boolean isChangelog() {
        return table.export().firebase() != null;
    }
}
