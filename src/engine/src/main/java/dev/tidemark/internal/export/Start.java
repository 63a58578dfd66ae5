package dev.tidemark.internal.export;

import static java.util.Objects.requireNonNull;

import dev.tidemark.api.RunOptions;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.api.Watermark;
import dev.tidemark.internal.document.Cursor;
import dev.tidemark.internal.settings.CursorSettings;
import dev.tidemark.internal.settings.Destination;
import dev.tidemark.internal.settings.Export;
import dev.tidemark.internal.spi.warehouse.TableName;
import dev.tidemark.internal.table.Adoption;
import dev.tidemark.internal.table.Fingerprint;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where a run picks up: from the state, from another tool's rows, or from nothing.
 *
 * @param idle the source is empty, so that the cursor's kind is unknown and there is nothing to read
 */
record Start(@Nullable Cursor cursor, @Nullable Adoption adoption, CursorRange window, boolean idle) {

    static Start of(Session session, Baseline baseline, Purpose purpose, RunOptions options) {
        Export export = session.export();
        TableName table = session.warehouse().target();
        export.warnings().forEach(session.events()::warn);
        Fingerprint filledBy = baseline.filledBy();
        if (filledBy != null) {
            refuseChanges(session, filledBy);
        }
        CursorSettings settings = export.cursor();
        if (options.since().isPresent()
                && (settings == null || export.destination().mode() == Destination.Mode.REPLACE)) {
            throw TidemarkException.needsFix(
                    "--since has no meaning here: every run of this export reads the whole source.", "Leave it out.");
        }
        Cursor cursor = settings == null
                ? null
                : CursorChoice.find(session, settings, baseline).orElse(null);
        if (settings != null && cursor == null) {
            return new Start(null, null, CursorRange.EVERYTHING, true);
        }
        if (export.firebase() != null) {
            TableRules.requireChangelog(table, baseline, export.firebase());
        } else {
            TableRules.refuseClashes(table, baseline, cursor);
        }
        Adopter.Adopted taken = null;
        if (filledBy == null && baseline.hasRows() && export.firebase() == null) {
            Adopter adopter = new Adopter(session, baseline, cursor);
            taken = adopter.findsOldRows() ? adopter.adopt() : null;
        }
        Adoption adoption = taken != null ? taken.adoption() : filledBy != null ? filledBy.adoption() : null;
        Long watermark = taken != null
                ? taken.watermark()
                : filledBy != null ? baseline.state().watermark() : null;
        if (taken != null) {
            session.events()
                    .warn("Tidemark adopts " + table + ": it adds its own columns and changes no old row"
                            + (session.keepsHistory() ? "." : " but those that a document replaces."));
        }
        Long floor = adoption == null ? null : adoption.floor();
        if (floor != null) {
            explainFloor(session, requireNonNull(cursor).watermark(floor), purpose);
        }
        return new Start(
                cursor,
                adoption,
                cursor == null
                        ? CursorRange.EVERYTHING
                        : CursorRange.of(session, baseline, cursor, watermark, floor, purpose, options),
                false);
    }

    static void refuseChanges(Session session, Fingerprint filledBy) {
        CursorSettings cursor = session.export().cursor();
        List<String> changes = Fingerprint.of(
                        session.export(), session.masker().keyMark(), cursor == null ? null : cursor.kind(), null)
                .changesSince(filledBy);
        if (!changes.isEmpty()) {
            throw TidemarkException.needsFix(
                    session.warehouse().target() + " was filled under other settings: " + String.join("; ", changes)
                            + ".",
                    "Undo the change, name another table, or run with --reload, which builds the table anew and keeps the old one as a backup.");
        }
    }

    private static void explainFloor(Session session, Watermark floor, Purpose purpose) {
        String limit = session.warehouse().target() + " was adopted without a key, so nothing up to " + floor
                + " is ever read";
        if (purpose == Purpose.REPAIR) {
            throw TidemarkException.needsFix(
                    limit + ", and a repair would repeat the old rows.",
                    "Run with --since to read a later range again, or with --reload to build the table anew.");
        }
        session.events().warn(limit + ", and repairs and full scans are refused.");
    }
}
