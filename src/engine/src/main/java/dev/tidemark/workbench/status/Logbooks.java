package dev.tidemark.workbench.status;

import com.google.common.util.concurrent.Striped;
import dev.tidemark.api.TableStatus;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.secret.Secrets;
import dev.tidemark.internal.settings.Destination;
import dev.tidemark.internal.status.HealthRule;
import dev.tidemark.internal.status.Logbook;
import dev.tidemark.internal.support.Backoff;
import dev.tidemark.internal.wiring.DestinationLog;
import dev.tidemark.workbench.editing.ExportRef;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.Lock;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes logbooks in their destinations, and keeps a copy of each. What cannot be written there, such as the
 * news that the destination is down, waits in the copy and goes along with the next entry.
 */
public final class Logbooks {
    /** @param unreached why this is only the copy, if it is */
    record Found(Logbook book, @Nullable TidemarkException unreached) {}

    private final LogCopies copies;
    private final Secrets secrets;
    private final Backoff backoff;
    private final Striped<Lock> turns = Striped.lazyWeakLock(4096);

    public Logbooks(LogCopies copies, Secrets secrets, Backoff backoff) {
        this.copies = copies;
        this.secrets = secrets;
        this.backoff = backoff;
    }

    Map<ExportRef, TableStatus> cached() {
        return copies.statuses();
    }

    Found amend(Subject subject, UnaryOperator<Logbook> change) {
        return inTurn(subject, spare(subject)::read, copy -> {
            Found found = ask(
                    subject,
                    log -> log.amended(stored -> change.apply(with(copy, stored))),
                    () -> change.apply(copy.book()));
            save(subject, found.book, found.unreached != null || subject.destination() == null);
            if (found.unreached == null && copy.ahead()) {
                spare(subject).remove();
            }
            return found;
        });
    }

    /** For a destination that has just proved unreachable. */
    void amendCopy(Subject subject, UnaryOperator<Logbook> change) {
        inTurn(subject, Optional::empty, copy -> {
            Logbook book = change.apply(copy.book());
            save(subject, book, true);
            spare(subject).write(book.told());
            return true;
        });
    }

    Found inspect(Subject subject, HealthRule rule) {
        return inTurn(
                subject,
                Optional::empty,
                copy -> kept(subject, copy, ask(subject, log -> with(copy, log.inspect(rule)), copy::book)));
    }

    /** One free call, where {@link #inspect} makes several. */
    Found read(Subject subject) {
        return inTurn(subject, spare(subject)::read, copy -> ask(subject, log -> with(copy, log.read()), copy::book));
    }

    /** As {@link #read}, and keeps a copy, from which a scheduler knows of a table that it has not run itself. */
    Found fetch(Subject subject) {
        return inTurn(
                subject,
                spare(subject)::read,
                copy -> kept(subject, copy, ask(subject, log -> with(copy, log.read()), copy::book)));
    }

    void drop(Subject subject) {
        Destination destination = subject.destination();
        if (destination != null) {
            new DestinationLog(destination, secrets, backoff).drop();
            save(subject, Logbook.empty(destination.identity()), false);
        }
    }

    private Found kept(Subject subject, LogCopies.Copy copy, Found found) {
        if (found.unreached == null && subject.mistake() == null) {
            save(subject, found.book, copy.ahead());
        }
        return found;
    }

    private static Logbook with(LogCopies.Copy copy, Logbook stored) {
        return copy.ahead() ? stored.including(copy.book()) : stored;
    }

    private Found ask(Subject subject, Function<DestinationLog, Logbook> call, Supplier<Logbook> otherwise) {
        Destination destination = subject.destination();
        try {
            return new Found(
                    destination == null
                            ? otherwise.get()
                            : call.apply(new DestinationLog(destination, secrets, backoff)),
                    null);
        } catch (TidemarkException e) {
            return new Found(otherwise.get(), e);
        }
    }

    private void save(Subject subject, Logbook book, boolean ahead) {
        copies.save(
                subject.ref(),
                new LogCopies.Copy(book, ahead),
                subject.rule(null).apply(book, Instant.now()));
    }

    private SpareNote spare(Subject subject) {
        return new SpareNote(subject, secrets, backoff);
    }

    /** @param spare asked only if this home has no copy */
    private <T> T inTurn(Subject subject, Supplier<Optional<Logbook.Told>> spare, Function<LogCopies.Copy, T> work) {
        String table =
                subject.destination() == null ? "" : subject.destination().identity();
        Lock turn = turns.get(subject.ref());
        try {
            turn.lockInterruptibly();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw TidemarkException.stopped();
        }
        try {
            return work.apply(copies.find(subject.ref())
                    .map(copy -> table.isEmpty() || copy.book().table().equals(table)
                            ? copy
                            : knowingOnly(copy.book().told(), table))
                    .or(() -> spare.get().map(told -> knowingOnly(told, table)))
                    .orElseGet(() -> new LogCopies.Copy(Logbook.empty(table), false)));
        } finally {
            turn.unlock();
        }
    }

    /** Also when the file names another table now, perhaps since a mistake was corrected: the webhook awaits a recovery. */
    private static LogCopies.Copy knowingOnly(Logbook.Told told, String table) {
        return new LogCopies.Copy(
                Logbook.empty(table).telling(told.trouble(), told.at()),
                !told.trouble().isEmpty());
    }
}
