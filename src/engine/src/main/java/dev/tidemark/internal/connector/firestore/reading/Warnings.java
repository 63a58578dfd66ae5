package dev.tidemark.internal.connector.firestore.reading;

import dev.tidemark.api.Warning;
import dev.tidemark.internal.connector.firestore.client.Database;
import dev.tidemark.internal.connector.firestore.client.FirestoreCode;
import dev.tidemark.internal.document.Cursor;
import dev.tidemark.internal.document.CursorKind;
import dev.tidemark.internal.document.Value;
import dev.tidemark.internal.support.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** What a survey has to tell the user. Values stay out of it, as the export may hash or exclude them. */
public final class Warnings {
    private Warnings() {}

    public static List<Warning> of(BatchRead reading, CollectionSample sample) {
        List<Warning> warnings = new ArrayList<>();
        Selection selection = reading.selection();
        if (sample.strays()) {
            warnings.add(FirestoreCode.OTHER_COLLECTIONS_BILLED.warning(
                    "Other collections" + (selection.isAnyCollection() ? "" : " named " + selection.collectionId())
                            + " lie among those of the " + selection.label()
                            + ". Their documents are not exported, but they are counted, read and billed."));
        }
        Cursor cursor = reading.scan().cursor();
        if (cursor == null) {
            return warnings;
        }
        List<Value> values = sample.documents().stream()
                .map(document -> cursor.field().find(document.fields()))
                .toList();
        if (cursor.kind() == CursorKind.ISO
                && (reading.margin()
                        || values.stream()
                                .anyMatch(value ->
                                        value instanceof Value.Text text && IsoOrder.isOutOfOrder(text.value())))) {
            warnings.add(FirestoreCode.CURSOR_UNORDERED.warning(
                    cursor.field() + " is text with time zones or in other spellings than 2026-01-31T12:00:00Z, so its"
                            + " stored order is not time order. A run that finds such text also reads the 14 to 38 hours before its"
                            + " range, which Firestore bills and the count includes. A timestamp field avoids that."));
        }
        CursorKind otherUnit =
                cursor.kind() == CursorKind.EPOCH_MILLIS ? CursorKind.EPOCH_SECONDS : CursorKind.EPOCH_MILLIS;
        if (cursor.kind().unit() > 1
                && values.stream()
                        .anyMatch(value -> CursorKind.detect(List.of(value)).equals(Optional.of(otherUnit)))) {
            warnings.add(FirestoreCode.CURSOR_UNORDERED.warning(cursor.field() + " is read as "
                    + cursor.kind().spelling() + ", but some values look like "
                    + otherUnit.spelling() + ", so its stored order is not time order. Changes to those documents are"
                    + " found only by the audit. Store one unit."));
        }
        return warnings;
    }

    /** Firestore does not tell an empty collection from a misspelt one. */
    public static String empty(Database database, Selection selection) {
        String problem = "The " + selection.label() + " has no documents";
        if (selection.isFiltered()) {
            return problem + " that match source.where.";
        } else if (!selection.startsAtCollection()) {
            return problem + ".";
        }
        int slash = selection.prefix().lastIndexOf('/');
        String id = selection.prefix().substring(slash + 1);
        List<String> siblings = database.collections(selection.prefix().substring(0, slash));
        return Words.nearest(id, siblings)
                .filter(nearest -> !nearest.equals(id))
                .map(nearest -> problem + ". The nearest name to " + id + " is " + nearest + ".")
                .orElse(problem + ".");
    }
}
