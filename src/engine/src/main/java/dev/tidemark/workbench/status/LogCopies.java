package dev.tidemark.workbench.status;

import dev.tidemark.api.TableStatus;
import dev.tidemark.internal.status.Logbook;
import dev.tidemark.workbench.editing.ExportRef;
import java.util.Map;
import java.util.Optional;

/** This machine's copies of the logbooks. None of its methods fails: a copy that cannot be kept is merely missed. */
public interface LogCopies {
    /** For a process that has no home to keep them in. */
    LogCopies NONE = new LogCopies() {
        @Override
        public Optional<Copy> find(ExportRef ref) {
            return Optional.empty();
        }

        @Override
        public void save(ExportRef ref, Copy copy, TableStatus status) {}

        @Override
        public Map<ExportRef, TableStatus> statuses() {
            return Map.of();
        }
    };

    /** @param ahead whether it has entries that the destination lacks */
    record Copy(Logbook book, boolean ahead) {}

    Optional<Copy> find(ExportRef ref);

    void save(ExportRef ref, Copy copy, TableStatus status);

    Map<ExportRef, TableStatus> statuses();
}
