package dev.tidemark.internal.export.stage;

import dev.tidemark.internal.schema.Findings;
import dev.tidemark.internal.spi.source.Snapshot;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Says that a batch is staged, and in which files. It is stored, so it is a format.
 *
 * @param batch counts from 1
 * @param spill rows that wait for a new or wider column
 * @param firstRead the earliest read time of its rows, if it has any
 * @param leastCursor of its documents; null unless each of them is known to have one
 */
public record Manifest(
        int format,
        int batch,
        Snapshot snapshot,
        List<StagedFile> files,
        List<StagedFile> spill,
        @Nullable Instant firstRead,
        @Nullable Instant lastRead,
        @Nullable Long leastCursor,
        Findings findings) {

    static final int FORMAT = 2;

    public Stream<StagedFile> everyFile() {
        return Stream.concat(files.stream(), spill.stream());
    }

    public long rows() {
        return everyFile().mapToLong(StagedFile::rows).sum();
    }

    public long bytes() {
        return everyFile().mapToLong(StagedFile::bytes).sum();
    }
}
