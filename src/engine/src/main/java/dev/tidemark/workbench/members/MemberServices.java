package dev.tidemark.workbench.members;

import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.exportfile.SetFile;
import dev.tidemark.internal.secret.Secrets;
import dev.tidemark.internal.settings.Export;
import dev.tidemark.internal.spi.source.Catalog;
import dev.tidemark.internal.spi.source.Source;
import dev.tidemark.internal.spi.warehouse.Warehouse;
import dev.tidemark.internal.support.Retries;
import dev.tidemark.internal.support.Workers;
import dev.tidemark.internal.table.state.Fingerprint;
import dev.tidemark.internal.table.state.StateTable;
import dev.tidemark.internal.wiring.Connectors;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The source and the destination of a file of many, for the length of one call. */
final class MemberServices implements AutoCloseable {
    private static final int THREADS = 8;

    private final SetFile file;
    private final Secrets secrets;
    private final Retries retries;
    private final Warehouse warehouse;
    private @Nullable Catalog catalog;

    MemberServices(SetFile file, Secrets secrets, Retries retries) {
        this.file = file;
        this.secrets = secrets;
        this.retries = retries;
        this.warehouse = Connectors.warehouse(file.set().template(), secrets, retries);
    }

    RosterTable roster() {
        return new RosterTable(warehouse, file.sourceIdentity());
    }

    /** Opened only when needed, so that the destination can be read without the source's secrets. */
    synchronized Catalog catalog() {
        if (catalog == null) {
            catalog = file.type().catalog(file.connection(), secrets, retries);
        }
        return catalog;
    }

    /** The settings that filled the member's table, if it has one. A state that cannot be read is left to its run. */
    Optional<Fingerprint> filledBy(Export member) {
        try (Warehouse own = Connectors.warehouse(member.destination(), secrets, retries)) {
            return Optional.ofNullable(new StateTable(own).read().export());
        } catch (TidemarkException e) {
            if (e.kind() != TidemarkException.Kind.NEEDS_FIX) {
                throw e;
            }
            return Optional.empty();
        }
    }

    <T> T withSource(Export member, Function<Source, T> work) {
        try (Source source = Connectors.of(member, secrets).source(retries)) {
            return work.apply(source);
        }
    }

    /** On threads of its own, since the caller may hold one of the lanes that exports share. */
    <T, R> List<R> sideBySide(List<T> items, Function<T, R> work) {
        return Workers.map("members", THREADS, items, work);
    }

    @Override
    public synchronized void close() {
        try (warehouse) {
            if (catalog != null) {
                catalog.close();
            }
        }
    }
}
