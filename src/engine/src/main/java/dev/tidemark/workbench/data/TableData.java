package dev.tidemark.workbench.data;

import static java.util.Objects.requireNonNull;

import dev.tidemark.api.Warning;
import dev.tidemark.internal.settings.Export;
import dev.tidemark.internal.spi.result.ResultField;
import dev.tidemark.internal.spi.warehouse.Selects;
import dev.tidemark.internal.spi.warehouse.Warehouse;
import dev.tidemark.internal.support.Backoff;
import dev.tidemark.internal.support.Events;
import dev.tidemark.internal.support.Workers;
import dev.tidemark.internal.table.Baseline;
import dev.tidemark.internal.table.ManagedTable;
import dev.tidemark.internal.table.view.ViewKeeper;
import dev.tidemark.internal.unload.ResultFile;
import dev.tidemark.internal.wiring.Connectors;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.operations.QueryResult;
import dev.tidemark.workbench.secrets.Vault;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Answers questions about an export's table. Whatever is billed has to be quoted first, and quoting is free. */
public final class TableData {
    public static final int MOST_ROWS = 500;

    /** Fewer rows are fetched where they are so large that these would not fit on any screen, nor in memory. */
    private static final long MOST_CHARACTERS = 20_000_000;

    private final Function<ExportRef, Export> exports;
    private final Vault vault;
    private final Backoff backoff;

    public TableData(Function<ExportRef, Export> exports, Vault vault, Backoff backoff) {
        this.exports = exports;
        this.vault = vault;
        this.backoff = backoff;
    }

    /** The latest rows come first. It is free, and empty before the first run. */
    public List<Relation> relations(ExportRef ref) {
        return with(ref, table -> {
            if (table.describe().isEmpty()) {
                return List.of();
            }
            String name = table.name().table();
            String latest = table.layout().viewName(name);
            boolean hasView =
                    table.warehouse().describe(table.name().sibling(latest)).isPresent();
            List<Relation> relations = new ArrayList<>();
            if (hasView || !table.keepsHistory()) {
                relations.add(new Relation(hasView ? latest : name, Relation.Kind.LATEST));
            }
            if (table.keepsHistory()) {
                relations.add(new Relation(name, Relation.Kind.HISTORY));
            }
            new ViewKeeper(table, Events.unheard())
                    .made()
                    .forEach(view -> relations.add(new Relation(view.table(), Relation.Kind.VIEW)));
            return relations;
        });
    }

    /** A query to start from. Touches no service. */
    public String example(ExportRef ref, Relation relation) {
        return with(
                ref, table -> "SELECT *\nFROM " + table.warehouse().dialect().name(relation.name()) + "\nLIMIT 100");
    }

    /** For {@link #answer}. */
    public Quote quote(ExportRef ref, Question question) {
        return with(ref, table -> {
            if (question instanceof Question.Rows rows) {
                QuestionSql.Parts parts = new QuestionSql(table).of(rows);
                return quote(
                        ref,
                        table,
                        question,
                        "SELECT *" + parts.from() + parts.order() + " LIMIT " + (MOST_ROWS + 1),
                        "SELECT COUNT(*)" + parts.from());
            }
            return quote(ref, table, question, whole(table, question), null);
        });
    }

    /** For {@link #save}. */
    public Quote quoteAll(ExportRef ref, Question question) {
        return with(ref, table -> quote(ref, table, question, whole(table, question), null));
    }

    /** The first {@link #MOST_ROWS} rows. */
    public Answer answer(Quote quote) {
        return with(quote.ref, table -> {
            Selects selects = table.warehouse().selects();
            QueryResult result = selects.read(quote.rows.sql(), quote.rows.mostBytesBilled(), TableData::firstRows);
            Quote.Query count = quote.count;
            if (!result.truncated() || count == null) {
                return new Answer(
                        quote.question(),
                        result,
                        result.truncated() ? null : Long.valueOf(result.rows().size()));
            }
            return new Answer(
                    quote.question(), result, selects.read(count.sql(), count.mostBytesBilled(), (fields, rows) ->
                            (Long) requireNonNull(rows.next().get(0))));
        });
    }

    /**
     * Writes every row, in memory that does not grow with their number. A failure leaves the file as it was.
     *
     * @param flattened whether a record becomes a column for each of its fields
     * @return the number of rows
     */
    public long save(Quote all, Path file, SaveFormat format, boolean flattened) {
        ResultFile target = new ResultFile(file, ResultFile.Kind.valueOf(format.name()), flattened);
        return with(
                all.ref,
                table -> table.warehouse().selects().read(all.rows.sql(), all.rows.mostBytesBilled(), target::write));
    }

    /**
     * Makes and drops views as the export now asks, without waiting for a run. It starts no job.
     *
     * @return what stood in the way; empty too before the first run, which makes them
     */
    public List<Warning> keepViews(ExportRef ref) {
        return with(ref, table -> {
            Baseline found = table.read();
            Events events = Events.unheard();
            if (found.table() != null && found.filledBy() != null) {
                new ViewKeeper(table, events).keep(table.rowsOf(found), table.knownColumns(found), found.columns());
            }
            return events.warningDetails();
        });
    }

    /** All of a relation is not sorted, since BigQuery sorts on one machine. */
    private static String whole(ManagedTable table, Question question) {
        if (question instanceof Question.Rows rows) {
            return "SELECT *" + new QuestionSql(table).of(rows).from();
        }
        return question instanceof Question.Versions versions
                ? new QuestionSql(table).of(versions)
                : ((Question.Sql) question).text();
    }

    private static Quote quote(
            ExportRef ref, ManagedTable table, Question question, String rows, @Nullable String count) {
        Function<String, Quote.Query> estimated = sql ->
                new Quote.Query(sql, table.warehouse().selects().estimate(sql).bytesBilled());
        return new Quote(
                ref,
                question,
                estimated.apply(rows),
                count == null ? null : estimated.apply(count),
                table.export().destination().pricePerByteBilled());
    }

    private static QueryResult firstRows(List<ResultField> fields, Iterator<List<@Nullable Object>> rows) {
        List<List<@Nullable Object>> first = new ArrayList<>();
        long characters = 0;
        while (first.size() < MOST_ROWS && characters < MOST_CHARACTERS && rows.hasNext()) {
            List<@Nullable Object> row = rows.next();
            first.add(row);
            characters += row.toString().length();
        }
        return new QueryResult(fields.stream().map(ResultField::name).toList(), first, rows.hasNext());
    }

    private <T> T with(ExportRef ref, Function<ManagedTable, T> work) {
        Export export = exports.apply(ref);
        return vault.forgettingRefused(() -> Workers.stoppable(() -> {
            try (Warehouse warehouse =
                    Connectors.warehouse(export.destination(), vault.secrets(), backoff.retries(Events.unheard()))) {
                return work.apply(new ManagedTable(warehouse, export));
            }
        }));
    }
}
