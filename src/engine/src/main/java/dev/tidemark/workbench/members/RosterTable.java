package dev.tidemark.workbench.members;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.primitives.Longs;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.document.ColumnType;
import dev.tidemark.internal.spi.warehouse.Dialect;
import dev.tidemark.internal.spi.warehouse.Rows;
import dev.tidemark.internal.spi.warehouse.TableName;
import dev.tidemark.internal.spi.warehouse.Warehouse;
import dev.tidemark.internal.support.Json;
import dev.tidemark.internal.support.RunIds;
import dev.tidemark.internal.support.Words;
import dev.tidemark.internal.table.state.PackedJson;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a roster in the destination, where any machine finds it. Each version is a table of one row, named by its number.
 * Only one writer can create that table, which makes a compare-and-set that bills nothing, as an UPDATE would.
 */
final class RosterTable {
    private static final int ATTEMPTS = 5;

    private final Warehouse warehouse;
    private final String prefix;

    /** A roster goes by the source and the tables, so that the file may be renamed or moved. */
    RosterTable(Warehouse warehouse, String source) {
        this.warehouse = warehouse;
        TableName tables = warehouse.target();
        String identity = source + "\n" + tables.dataset() + "." + tables.table();
        prefix = "_tidemark_roster_" + Words.digest(identity, 12) + "_";
    }

    Roster read() {
        return readFrom(0);
    }

    /** @return the roster as it is now stored, or empty if someone else has changed the one that this was made from */
    Optional<Roster> write(Roster changed) {
        String writer = RunIds.next();
        Roster next = changed.writtenBy(writer);
        Dialect dialect = warehouse.dialect();
        warehouse.prepare();
        warehouse.execute("CREATE TABLE IF NOT EXISTS " + dialect.table(name(next.version())) + " AS SELECT CAST("
                + Roster.FORMAT + " AS " + dialect.type(ColumnType.INT64) + ") AS format_version, "
                + dialect.text(PackedJson.write(next)) + " AS roster");

        // A writer that is two versions behind finds the name free again, so the latest version has the last word.
        Roster latest = readFrom(next.version());
        warehouse.retain(name(latest.version()));
        versions().stream().filter(old -> old < latest.version()).forEach(old -> warehouse.drop(name(old)));
        return latest.writers().contains(writer) ? Optional.of(next) : Optional.empty();
    }

    /** Fails as {@link #write} would. Each trial has a name of its own, so that two never meet. */
    void requireWritable() {
        TableName trial = warehouse.work(prefix + "trial_" + Words.digest(RunIds.next(), 8));
        warehouse.prepare();
        warehouse.execute("CREATE TABLE IF NOT EXISTS " + warehouse.dialect().table(trial) + " AS SELECT 1 AS trial");
        warehouse.drop(trial);
    }

    void drop() {
        versions().forEach(version -> warehouse.drop(name(version)));
    }

    private Roster readFrom(long known) {
        for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
            long version = versions().stream().reduce(known, Math::max);
            // A listing may lag behind the tables.
            while (exists(version + 1)) {
                version++;
            }
            if (version == 0) {
                return Roster.EMPTY;
            }
            try {
                return parse(name(version), warehouse.head(name(version), 2));
            } catch (TidemarkException e) {
                if (e.kind() == TidemarkException.Kind.STOPPED || exists(version)) {
                    throw e;
                }
            }
        }
        throw busy();
    }

    static TidemarkException busy() {
        return MemberCode.ROSTER_BUSY.unavailable(
                "Other runs kept changing the list of this file's members.", "Try again.", null);
    }

    private static Roster parse(TableName table, Rows rows) {
        try {
            checkArgument(rows.values().size() == 1 && rows.columns().size() >= 2);
            List<@Nullable Object> row = rows.values().get(0);
            Json.requireFormat(Long.parseLong(String.valueOf(row.get(0))), Roster.FORMAT, "The roster in " + table);
            return PackedJson.read(String.valueOf(row.get(1)), Roster.class);
        } catch (UncheckedIOException | IllegalArgumentException e) {
            throw MemberCode.ROSTER_DAMAGED.needsFix(
                    table + " does not hold the list of members that Tidemark wrote.",
                    "Drop that table. The next run then takes every collection that the file matches, held ones too,"
                            + " and reloads no table.",
                    e);
        }
    }

    private boolean exists(long version) {
        return warehouse.describe(name(version)).isPresent();
    }

    private List<Long> versions() {
        return warehouse.tables(warehouse.work(prefix)).stream()
                .map(table -> Longs.tryParse(table.table().substring(prefix.length())))
                .filter(Objects::nonNull)
                .toList();
    }

    private TableName name(long version) {
        return warehouse.work(prefix + version);
    }
}
