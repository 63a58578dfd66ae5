package dev.tidemark.internal.wiring;

import dev.tidemark.api.Health;
import dev.tidemark.internal.secret.Secrets;
import dev.tidemark.internal.settings.Destination;
import dev.tidemark.internal.spi.warehouse.Warehouse;
import dev.tidemark.internal.status.HealthRule;
import dev.tidemark.internal.status.Log;
import dev.tidemark.internal.status.LogTable;
import dev.tidemark.internal.status.Logbook;
import dev.tidemark.internal.support.Backoff;
import dev.tidemark.internal.support.Workers;
import java.time.Instant;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** An export's logbook in its destination. It retries only briefly, so that an outage does not delay a run's end twice. */
public record DestinationLog(Destination destination, Secrets secrets, Backoff backoff) implements Log {
    @Override
    public void amend(UnaryOperator<Logbook> change) {
        amended(change);
    }

    /** @return the logbook afterwards */
    public Logbook amended(UnaryOperator<Logbook> change) {
        return with(table -> table.amend(change));
    }

    public Logbook read() {
        return with(LogTable::read);
    }

    public void drop() {
        with(table -> {
            table.drop();
            return true;
        });
    }

    /** As {@link LogTable#inspect}, for this rule. */
    public Logbook inspect(HealthRule rule) {
        return with(table ->
                table.inspect(book -> rule.apply(book, Instant.now()).health() == Health.OK));
    }

    private <T> T with(Function<LogTable, T> work) {
        return Workers.stoppable(() -> {
            try (Warehouse warehouse = Connectors.warehouse(destination, secrets, backoff.brief())) {
                return work.apply(new LogTable(warehouse, destination));
            }
        });
    }
}
