package dev.tidemark.internal.connector.firestore;

import dev.tidemark.api.CheckReport.Finding;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.api.TidemarkException.Kind;
import dev.tidemark.internal.document.Cursor;
import dev.tidemark.internal.document.CursorKind;
import dev.tidemark.internal.document.FieldPath;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Tries each shape of query that a run makes, so that all missing indexes are named at once. */
final class FirestoreChecks {
    private final Database database;
    private final Selection selection;
    private final CollectionCursors cursors;
    private final List<Finding> findings = new ArrayList<>();

    FirestoreChecks(Database database, Selection selection, CollectionCursors cursors) {
        this.database = database;
        this.selection = selection;
        this.cursors = cursors;
    }

    List<Finding> run(@Nullable FieldPath cursorField) {
        if (!attempt("Firestore", this::access)) {
            return findings;
        }
        boolean served = !selection.isFiltered() || attempt("Filter", this::filter);
        if (cursorField != null) {
            Cursor cursor = new Cursor(cursorField, CursorKind.TIMESTAMP);
            served &= attempt("Ascending index", () -> serves(cursors.tracked(cursor), "Windows of " + cursorField));
            served &= attempt(
                    "Descending index",
                    () -> serves(cursors.tracked(cursor).descending(), "The greatest " + cursorField));
            if (served) {
                attempt("Cursor", () -> cursor(cursorField));
            }
        }
        return findings;
    }

    private Verdict access() {
        if (database.first(selection.unfiltered().keysOnly(), 1).isEmpty()) {
            return new Verdict(
                    Warnings.empty(database, selection), "Check the source's project, database and collection.");
        }
        return new Verdict("The " + selection.label() + " can be read.", "");
    }

    private Verdict filter() {
        return database.first(selection.query().keysOnly(), 1).isEmpty()
                ? new Verdict(
                        "No document matches source.where.",
                        "Check its values and their types: the text \"5\" is not the number 5.")
                : new Verdict("Firestore serves source.where.", "");
    }

    private Verdict serves(CollectionQuery query, String purpose) {
        database.first(query.keysOnly(), 1);
        return new Verdict(purpose + " can be read.", "");
    }

    private Verdict cursor(FieldPath field) {
        CursorKind kind = cursors.kind(field).orElse(null);
        if (kind == null) {
            return new Verdict("No document has a time or a sequence number in " + field + ".", "Check cursor.field.");
        } else if (kind == CursorKind.ISO) {
            return new Verdict(
                    field
                            + " is stored as ISO text, which sorts by time only in UTC. Runs look for other zones in a sample, and can miss a rare one.",
                    "If some writers do not use UTC, set cursor.lookback to 38h or store a timestamp.");
        }
        return new Verdict(field + " is stored as " + kind.spelling() + ".", "");
    }

    /** @param remedy empty when all is well */
    private record Verdict(String detail, String remedy) {}

    private boolean attempt(String subject, Supplier<Verdict> check) {
        try {
            Verdict verdict = check.get();
            findings.add(
                    verdict.remedy().isEmpty()
                            ? Finding.ok(subject, verdict.detail())
                            : Finding.warning(subject, verdict.detail(), verdict.remedy()));
            return true;
        } catch (TidemarkException e) {
            if (e.kind() == Kind.STOPPED) {
                throw e;
            }
            findings.add(Finding.failed(subject, e));
            return false;
        }
    }
}
