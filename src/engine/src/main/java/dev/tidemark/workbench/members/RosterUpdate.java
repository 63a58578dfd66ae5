package dev.tidemark.workbench.members;

import dev.tidemark.api.TidemarkException;
import dev.tidemark.api.Warning;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** One reading or changing of a file's roster, which leaves the home's copy up to date. */
final class RosterUpdate {
    private static final int ATTEMPTS = 5;

    private final Membership known;
    private final MemberServices services;
    private final RosterCopies copies;
    private final Clock clock;

    private final List<Warning> warnings = Collections.synchronizedList(new ArrayList<>());
    private List<Warning> news = List.of();
    private boolean searched;
    private @Nullable TidemarkException unmatched;

    RosterUpdate(Membership known, MemberServices services, RosterCopies copies, Clock clock) {
        this.known = known;
        this.services = services;
        this.copies = copies;
        this.clock = clock;
    }

    /** Reads the destination alone. */
    Membership recall() {
        return withoutSaving(stored -> stored);
    }

    /** What {@link #refresh} would find. */
    Membership look() {
        return requireMatched(withoutSaving(this::survey));
    }

    Membership refresh() {
        return requireMatched(save(stored -> {
            Membership now = surveyToSave(stored);
            if (unmatched != null) {
                // A search is noted even so, or a file with a typo would pay for one in every pass.
                return searched ? now : stored;
            }
            news = Announcements.news(now, stored.roster());
            return Announcements.made(now);
        }));
    }

    /** As {@link #refresh}, but it leaves the news for the next pass, since nobody here would pass them on. */
    Membership refreshQuietly() {
        return requireMatched(save(this::surveyToSave));
    }

    /** Repeats the change on what is stored then, if someone else was quicker. */
    Membership save(UnaryOperator<Membership> change) {
        for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
            Roster stored = services.roster().read();
            Membership changed = change.apply(known.with(stored));
            Optional<Roster> saved = changed.roster().equals(stored)
                    ? Optional.of(stored)
                    : services.roster().write(changed.roster());
            if (saved.isPresent()) {
                copies.keep(known.file(), saved.get(), saved.get());
                return changed.with(saved.get());
            }
        }
        throw RosterTable.busy();
    }

    /** With the member's cursor chosen, as far as it can be. */
    Membership settled(Membership now, String member) {
        Membership.MemberExport one = now.require(member);
        return MemberCursors.isSettled(one, now.file())
                ? now
                : now.with(List.of(cursors().settle(one, now.file())));
    }

    Membership drop() {
        services.roster().drop();
        copies.keep(known.file(), Roster.EMPTY, Roster.EMPTY);
        return known.with(Roster.EMPTY);
    }

    private MemberCursors cursors() {
        return new MemberCursors(services, warnings::add);
    }

    Lineup lineup(Membership now) {
        return Lineup.of(now, news, List.copyOf(warnings), searched);
    }

    private Membership withoutSaving(UnaryOperator<Membership> change) {
        Roster stored = services.roster().read();
        Membership seen = change.apply(known.with(stored));
        copies.keep(known.file(), stored, seen.roster());
        return seen;
    }

    /** A search that cannot be noted would be paid for again in every pass. */
    private Membership surveyToSave(Membership stored) {
        if (Listing.isSearchDue(stored, clock.instant())) {
            services.roster().requireWritable();
        }
        return survey(stored);
    }

    private Membership survey(Membership stored) {
        Listing listing = Listing.of(stored, services.catalog(), clock.instant());
        searched = listing.searched();
        warnings.clear();
        warnings.addAll(listing.warnings());
        Membership listed = listing.membership();
        unmatched = listed.unmatchedRules().isEmpty() ? null : listed.unmatchedRule();
        return unmatched != null ? listed : cursors().settleAll(new Admission(services).decide(listed));
    }

    private Membership requireMatched(Membership now) {
        if (unmatched != null) {
            throw unmatched;
        }
        return now;
    }
}
