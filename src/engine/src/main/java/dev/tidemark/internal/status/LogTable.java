package dev.tidemark.internal.status;

import static java.util.Objects.requireNonNull;

import dev.tidemark.api.CommonCode;
import dev.tidemark.internal.settings.Destination;
import dev.tidemark.internal.spi.warehouse.TableName;
import dev.tidemark.internal.spi.warehouse.Warehouse;
import dev.tidemark.internal.support.Json;
import dev.tidemark.internal.table.state.StateTable;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/**
 * Keeps a logbook in the description of the empty table {@code _tidemark__log_T}, which takes no job to write or to read.
 * The state table would not do: a first run can fail before there is one, and a follower's transactions use up its rate
 * of updates.
 */
public final class LogTable {
    private static final String HEADING = "Tidemark's logbook.";
    private static final String SEPARATOR = "\n\n";

    private final Warehouse warehouse;
    private final String identity;
    private final TableName name;

    public LogTable(Warehouse warehouse, Destination destination) {
        this.warehouse = warehouse;
        this.identity = destination.identity();
        this.name = name(warehouse);
    }

    /** With two underscores, since the state of a table {@code log_orders} has the name with one. */
    public static TableName name(Warehouse warehouse) {
        return warehouse.work("_tidemark__log_" + warehouse.target().table());
    }

    public Logbook read() {
        return warehouse
                .description(name)
                .flatMap(LogTable::parse)
                .filter(this::isOwn)
                .orElse(Logbook.empty(identity));
    }

    /**
     * The logbook with what the destination itself shows. The state is asked only where it may know better: after runs of
     * an older version, beside a follower, and before a table is called unwell.
     */
    public Logbook inspect(Predicate<Logbook> isWell) {
        Logbook book = read();
        if (book.standing().beat() != null || !isWell.test(book)) {
            book = withState(book);
        }
        boolean dropped = book.standing().lastChange() != null
                && warehouse.description(warehouse.target()).isEmpty();
        return dropped ? book.with(book.standing().withoutTable(Instant.now())) : book;
    }

    /** @return the logbook afterwards, with a follower's verdict, which only the state has */
    public Logbook amend(UnaryOperator<Logbook> change) {
        AtomicReference<Logbook> result = new AtomicReference<>();
        warehouse.amendDescription(name, description -> {
            Optional<Logbook> found = parse(description);
            Logbook changed = change.apply(found.filter(this::isOwn).orElse(Logbook.empty(identity)));
            // Two tables of one name can share a work dataset. Only one of them gets to run, and it keeps the logbook.
            if (found.isPresent() && !isOwn(found.get()) && changed.standing().lastCheck() == null) {
                throw CommonCode.ALREADY_EXISTS.needsFix(name + " is about another table.", "Set another workDataset.");
            }
            result.set(changed);
            Instant checked = changed.standing().lastCheck();
            // The manual promises this sentence, for freshness checks in SQL.
            return HEADING
                    + (checked == null ? "" : " Last checked at " + checked.truncatedTo(ChronoUnit.SECONDS) + ".")
                    + SEPARATOR
                    + Json.write(changed);
        });
        Logbook amended = requireNonNull(result.get());
        return amended.standing().beat() == null ? amended : withState(amended);
    }

    public void drop() {
        warehouse.drop(name);
    }

    /** For after values were removed from the table, which a failure's message may have quoted. */
    public void dropWords() {
        if (read().attempts().lastFailure() != null) {
            amend(Logbook::withoutWords);
        }
    }

    private Logbook withState(Logbook book) {
        Standing stored =
                new StateTable(warehouse).lastPublish().map(Standing::of).orElse(Standing.NONE);
        return book.with(book.standing().including(stored));
    }

    private boolean isOwn(Logbook book) {
        return identity.equals(book.table());
    }

    /** Anyone may edit a description, so one that cannot be read is as good as none. */
    private static Optional<Logbook> parse(String description) {
        try {
            return description.startsWith(HEADING) && description.contains(SEPARATOR)
                    ? Optional.ofNullable(
                            Json.read(description.substring(description.indexOf(SEPARATOR)), Logbook.class))
                    : Optional.empty();
        } catch (UncheckedIOException e) {
            return Optional.empty();
        }
    }
}
