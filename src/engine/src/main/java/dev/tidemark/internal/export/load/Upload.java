package dev.tidemark.internal.export.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Lists;
import com.google.common.primitives.Ints;
import dev.tidemark.internal.document.JsonValues;
import dev.tidemark.internal.document.Value;
import dev.tidemark.internal.export.stage.BatchProgress;
import dev.tidemark.internal.export.stage.RollingFiles;
import dev.tidemark.internal.export.stage.StagedFile;
import dev.tidemark.internal.export.stage.WorkFolder;
import dev.tidemark.internal.schema.Column;
import dev.tidemark.internal.spi.warehouse.TableName;
import dev.tidemark.internal.spi.warehouse.Warehouse;
import dev.tidemark.internal.support.Events;
import java.io.ByteArrayOutputStream;
import java.util.List;
import java.util.function.Consumer;

/** Takes rows that belong to no batch into a staging table of their own. */
public record Upload(Warehouse warehouse, WorkFolder folder, Events events) {
    private static final long BYTES_PER_JOB = 2_000_000_000L;

    /** @param rows is given the place to put each row, by column name */
    public TableName load(List<Column> columns, Consumer<Consumer<Value.Struct>> rows) {
        List<StagedFile> staged;
        try (RollingFiles files = folder.files("rows", 1)) {
            rows.accept(row -> {
                ByteArrayOutputStream line = new ByteArrayOutputStream();
                line.writeBytes((JsonValues.json(row) + "\n").getBytes(UTF_8));
                files.write(line);
            });
            staged = files.finish();
        }
        StagingTable table = new StagingTable(warehouse, folder, columns, new BatchProgress(events, 0));
        long largest = staged.stream().mapToLong(StagedFile::bytes).max().orElse(1);
        for (List<StagedFile> job :
                Lists.partition(staged, Ints.constrainToRange(Ints.saturatedCast(BYTES_PER_JOB / largest), 1, 1_000))) {
            table.awaitTurn();
            table.load(job);
        }
        return table.name();
    }
}
