package dev.tidemark.internal.export.publish;

import dev.tidemark.internal.export.load.Loaded;
import dev.tidemark.internal.table.sql.Adoption;
import dev.tidemark.internal.table.sql.ApartTable;
import dev.tidemark.internal.table.sql.Census;
import dev.tidemark.internal.table.sql.Keying;
import dev.tidemark.internal.table.sql.Staged;
import dev.tidemark.internal.table.state.StateChange;
import org.jspecify.annotations.Nullable;

/**
 * What a run or a flush hands over to be published.
 *
 * @param id names the transaction and its receipt
 * @param base the run id that the state must still have
 * @param backup for a reload, the name that the old table gets
 * @param needsRows rows in the table were taken for granted
 * @param census present if the staged rows come with fates
 */
public record Delivery(
        String id,
        String base,
        Loaded loaded,
        Staged staged,
        Keying keys,
        @Nullable Adoption adoption,
        StateChange change,
        @Nullable String backup,
        boolean needsRows,
        @Nullable Census census,
        @Nullable ApartTable apart) {}
