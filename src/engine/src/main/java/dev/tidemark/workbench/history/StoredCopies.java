package dev.tidemark.workbench.history;

import com.google.common.collect.ImmutableMap;
import dev.tidemark.api.TableStatus;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.support.Json;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.status.LogCopies;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps the copies of the logbooks in the history's file. */
final class StoredCopies implements LogCopies {
    private static final Logger LOG = LoggerFactory.getLogger(StoredCopies.class);

    private final HistoryDatabase database;

    StoredCopies(HistoryDatabase database) {
        this.database = database;
    }

    @Override
    public Optional<Copy> find(ExportRef ref) {
        return orNone(() -> database.query(
                        "SELECT logbook FROM standings WHERE file = ?",
                        row -> Json.read(row.getString(1), Copy.class),
                        History.key(ref)))
                .stream()
                .findFirst();
    }

    @Override
    public void save(ExportRef ref, Copy copy, TableStatus status) {
        orNone(() -> {
            database.update(
                    "INSERT OR REPLACE INTO standings (file, logbook, status) VALUES (?, ?, ?)",
                    History.key(ref),
                    Json.write(copy),
                    Json.write(status));
            return List.of();
        });
    }

    @Override
    public Map<ExportRef, TableStatus> statuses() {
        return ImmutableMap.copyOf(orNone(() -> database.query(
                "SELECT file, status FROM standings",
                row -> Map.entry(History.ref(row.getString(1)), Json.read(row.getString(2), TableStatus.class)))));
    }

    /** Each run warns of a history that cannot be used. */
    private static <T> List<T> orNone(Supplier<List<T>> access) {
        try {
            return access.get();
        } catch (TidemarkException e) {
            LOG.debug("The copies of the logbooks cannot be used", e);
            return List.of();
        }
    }
}
