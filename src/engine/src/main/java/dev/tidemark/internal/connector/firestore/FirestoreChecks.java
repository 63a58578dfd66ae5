package dev.tidemark.internal.connector.firestore;

import dev.tidemark.api.CheckReport.Finding;
import dev.tidemark.api.Code;
import dev.tidemark.api.CommonCode;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.api.TidemarkException.Kind;
import dev.tidemark.internal.connector.firestore.client.Admin;
import dev.tidemark.internal.connector.firestore.client.CollectionQuery;
import dev.tidemark.internal.connector.firestore.client.Database;
import dev.tidemark.internal.connector.firestore.client.FirestoreCode;
import dev.tidemark.internal.connector.firestore.reading.CollectionCursors;
import dev.tidemark.internal.connector.firestore.reading.Selection;
import dev.tidemark.internal.connector.firestore.reading.Warnings;
import dev.tidemark.internal.document.Cursor;
import dev.tidemark.internal.document.CursorKind;
import dev.tidemark.internal.document.FieldPath;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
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
        attempt("Edition", this::edition);
        boolean served = selection.isFiltered()
                ? attempt("Filter", this::filter)
                : attempt("Name index", () -> serves(selection.query(), "The documents in the order of their names"));
        if (cursorField != null) {
            Cursor cursor = new Cursor(cursorField, CursorKind.TIMESTAMP);
            served &= attempt("Ascending index", () -> serves(cursors.tracked(cursor), "Ranges of " + cursorField));
            served &= attempt(
                    "Descending index",
                    () -> serves(cursors.tracked(cursor).descending(), "The greatest " + cursorField));
            if (served) {
                attempt("Cursor", () -> cursor(cursorField));
            }
        }
        return findings;
    }

    private Function<String, Finding> access() {
        CollectionQuery any = selection.hasWildcards()
                ? selection.unfiltered()
                : selection.unfiltered().unordered();
        if (database.first(any.keysOnly(), 1).isEmpty()) {
            return warning(
                    FirestoreCode.COLLECTION_EMPTY,
                    Warnings.empty(database, selection),
                    "Check the source's project, database and collection.");
        }
        return ok("The " + selection.label() + " can be read.");
    }

    private Function<String, Finding> edition() {
        Admin admin = database.admin();
        if (!admin.isKnown() && !selection.isEmulated()) {
            return warning(
                    FirestoreCode.EDITION_UNKNOWN,
                    "This account may not ask for the database's edition, so it is taken to be Standard. The Enterprise edition would scan and bill the whole collection for each query that has no index.",
                    "Give the account the role roles/datastore.viewer, or the permissions datastore.databases.getMetadata and datastore.schemas.list.");
        }
        return ok("The database is read as the " + (admin.isEnterprise() ? "Enterprise" : "Standard") + " edition."
                + (admin.refusesListeners()
                        ? " Its real-time updates are switched off, so it cannot be followed."
                        : ""));
    }

    private Function<String, Finding> filter() {
        return database.first(selection.query().keysOnly(), 1).isEmpty()
                ? warning(
                        FirestoreCode.COLLECTION_EMPTY,
                        "No document matches source.where.",
                        "Check its values and their types: the text \"5\" is not the number 5.")
                : ok("Firestore serves source.where.");
    }

    private Function<String, Finding> serves(CollectionQuery query, String purpose) {
        database.first(query.keysOnly(), 1);
        return ok(purpose + " can be read.");
    }

    private Function<String, Finding> cursor(FieldPath field) {
        CursorKind kind = cursors.kind(field).orElse(null);
        if (kind == null) {
            return warning(
                    CommonCode.INVALID_SETTING,
                    "No document has a time or a sequence number in " + field + ".",
                    "Check cursor.field.");
        } else if (kind == CursorKind.ISO) {
            return warning(
                    FirestoreCode.CURSOR_UNORDERED,
                    field
                            + " is stored as ISO text, which sorts by time only in UTC. Runs look for other zones in a sample, and can miss a rare one.",
                    "If some writers do not use UTC, set cursor.lookback to 38h or store a timestamp.");
        }
        return ok(field + " is stored as " + kind.spelling() + ".");
    }

    private static Function<String, Finding> ok(String detail) {
        return subject -> Finding.ok(subject, detail);
    }

    private static Function<String, Finding> warning(Code code, String detail, String remedy) {
        return subject -> Finding.warning(code, subject, detail, remedy);
    }

    private boolean attempt(String subject, Supplier<Function<String, Finding>> check) {
        try {
            findings.add(check.get().apply(subject));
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
