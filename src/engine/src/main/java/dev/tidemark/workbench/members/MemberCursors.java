package dev.tidemark.workbench.members;

import com.google.common.base.Strings;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.api.Warning;
import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.exportfile.SetFile;
import dev.tidemark.internal.settings.Export;
import dev.tidemark.internal.settings.Masks;
import dev.tidemark.internal.spi.source.CursorAdviser;
import dev.tidemark.internal.spi.source.CursorSuggestion;
import dev.tidemark.internal.spi.source.Source;
import dev.tidemark.internal.table.state.Fingerprint;
import dev.tidemark.workbench.members.Membership.MemberExport;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Chooses each member's cursor once. Another choice later would take a reload. */
final class MemberCursors {
    private final MemberServices services;
    private final Consumer<Warning> warnings;

    MemberCursors(MemberServices services, Consumer<Warning> warnings) {
        this.services = services;
        this.warnings = warnings;
    }

    static boolean isSettled(MemberExport one, SetFile file) {
        return one.entry().cursor() != null || file.dictatesCursor(one.entry().path());
    }

    /** For the active members. One that cannot be asked stays unsettled, and fails alone when its turn comes. */
    Membership settleAll(Membership membership) {
        SetFile file = membership.file();
        List<MemberExport> active = membership.exports().stream()
                .filter(one -> one.member().status() == Member.Status.ACTIVE && one.problem() == null)
                .toList();
        // Once the override is removed, the table tells which cursor it was last filled by.
        Membership cleared = membership.with(active.stream()
                .map(MemberExport::entry)
                .filter(entry -> file.dictatesCursor(entry.path()))
                .map(entry -> entry.withCursor(null))
                .toList());
        return cleared.with(services.sideBySide(
                active.stream().filter(one -> !isSettled(one, file)).toList(), one -> {
                    try {
                        return settle(one, file);
                    } catch (TidemarkException e) {
                        if (e.kind() == TidemarkException.Kind.STOPPED) {
                            throw e;
                        }
                        return one.entry();
                    }
                }));
    }

    /** A collection with no documents waits for some, since a table that was begun with no cursor would never get one. */
    Roster.Entry settle(MemberExport one, SetFile file) {
        Export export = one.require();
        return services.filledBy(export)
                .map(Fingerprint::cursor)
                .or(() -> services.withSource(export, source -> choose(source, one, file)))
                .map(one.entry()::withCursor)
                .orElseGet(() -> one.entry().withVanished(true));
    }

    private Optional<String> choose(Source source, MemberExport one, SetFile file) {
        Masks masks = Masks.of(one.require());
        Predicate<FieldPath> unmasked = field -> masks.on(field) == Masks.Mask.NONE;
        Optional<FieldPath> preferred =
                file.preferredCursor().filter(unmasked).filter(field -> isUsable(field, source));
        if (preferred.isPresent()) {
            return preferred.map(FieldPath::toString);
        }
        CursorSuggestion suggestion = CursorAdviser.choose(source, unmasked);
        if (suggestion.field() == null && !suggestion.candidates().isEmpty()) {
            warnings.accept(MemberCode.MEMBER_WITHOUT_CURSOR.warning(one.entry().path() + ": " + suggestion.warning()
                    + " To give it a cursor later, name one in an override and reload its table."));
        }
        return suggestion.foundNothing() ? Optional.empty() : Optional.of(Strings.nullToEmpty(suggestion.field()));
    }

    private static boolean isUsable(FieldPath field, Source source) {
        try {
            return source.cursorKind(field, null).isPresent();
        } catch (TidemarkException e) {
            if (e.kind() != TidemarkException.Kind.NEEDS_FIX) {
                throw e;
            }
            return false;
        }
    }
}
