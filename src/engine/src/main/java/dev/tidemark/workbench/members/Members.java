package dev.tidemark.workbench.members;

import static java.util.Objects.requireNonNull;

import dev.tidemark.api.TidemarkException;
import dev.tidemark.api.Warning;
import dev.tidemark.internal.settings.Export;
import dev.tidemark.internal.support.Backoff;
import dev.tidemark.internal.support.Events;
import dev.tidemark.internal.support.TextFiles;
import dev.tidemark.internal.support.Workers;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.members.Membership.MemberExport;
import dev.tidemark.workbench.secrets.Vault;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * Finds the members of a file of many. Every method takes any reference: a single export, or one member, stands for
 * itself and takes no call.
 */
public final class Members {
    /** How far a question goes. */
    public enum Depth {
        RECALL,
        LOOK,
        REFRESH
    }

    /** Hears how each refresh of a file of many ends, and of its removal. */
    public interface Observer {
        Observer NONE = new Observer() {
            @Override
            public void refreshed(ExportRef file, Lineup lineup) {}

            @Override
            public void failed(ExportRef file, TidemarkException failure) {}

            @Override
            public void forgotten(ExportRef file) {}
        };

        void refreshed(ExportRef file, Lineup lineup);

        void failed(ExportRef file, TidemarkException failure);

        /** Its tables and its roster are gone. */
        void forgotten(ExportRef file);
    }

    private final Memberships memberships;
    private final Observer observer;
    private final Vault vault;
    private final Backoff backoff;
    private final Clock clock;

    public Members(Memberships memberships, Observer observer, Vault vault, Backoff backoff, Clock clock) {
        this.memberships = memberships;
        this.observer = observer;
        this.vault = vault;
        this.backoff = backoff;
        this.clock = clock;
    }

    /** As this home last saw them. It contacts no service. */
    public Lineup list(ExportRef ref) {
        return whole(ref)
                .map(known -> Lineup.of(known, List.of(), List.of(), false))
                .orElseGet(() -> Lineup.ofOne(ref));
    }

    /** As the destination has them, which is free to read. */
    public Lineup recall(ExportRef ref) {
        return lineup(ref, RosterUpdate::recall);
    }

    /** As a pass would find them now. It asks the source, and changes nothing in the destination. */
    public Lineup look(ExportRef ref) {
        return lineup(ref, RosterUpdate::look);
    }

    /** As if the file held this text. It need not exist. */
    public Lineup look(ExportRef ref, String text) {
        return memberships
                .of(ref.file(), text)
                .map(known -> updating(known, update -> update.lineup(update.look())))
                .orElseGet(() -> Lineup.ofOne(ref));
    }

    /** Before a pass: finds new and vanished members, and notes them in the destination. */
    public Lineup refresh(ExportRef ref) {
        Optional<Membership> known = whole(ref);
        if (known.isEmpty()) {
            return Lineup.ofOne(ref);
        }
        Lineup lineup;
        try {
            lineup = updating(known.get(), update -> update.lineup(update.refresh()));
        } catch (TidemarkException e) {
            observer.failed(ref, e);
            throw e;
        }
        observer.refreshed(ref, lineup);
        return lineup;
    }

    public Lineup find(ExportRef ref, Depth depth) {
        return switch (depth) {
            case RECALL -> recall(ref);
            case LOOK -> look(ref);
            case REFRESH -> refresh(ref);
        };
    }

    public List<ExportRef> expand(ExportRef ref, Depth depth) {
        return find(ref, depth).refs();
    }

    /**
     * Consents to a held member, or to those of a file that a pass has reported as held. The next pass exports them.
     *
     * @return a lineup of those that were held
     */
    public Lineup admit(ExportRef ref) {
        String member = ref.member();
        Membership known = require(ref);
        return updating(known, update -> {
            if (member != null && update.recall().lookUp(member).isEmpty()) {
                update.refreshQuietly();
            }
            List<String> paths = new ArrayList<>();
            Membership saved = update.save(stored -> {
                List<Roster.Entry> held = (member == null ? stored.exports() : List.of(stored.require(member)))
                        .stream()
                                .filter(one -> one.member().status() == Member.Status.HELD)
                                .map(one -> one.entry().withConsent(Roster.Consent.GIVEN))
                                .toList();
                paths.clear();
                held.forEach(entry -> paths.add(entry.path()));
                return stored.with(held);
            });
            List<Member> admitted = saved.members().stream()
                    .filter(one -> paths.contains(one.path()))
                    .toList();
            return new Lineup(admitted.stream().map(Member::ref).toList(), admitted, List.of(), List.of(), null);
        });
    }

    /** Drops the roster of a file whose tables are gone. Without it, the next pass is a first one. */
    public void forget(ExportRef ref) {
        whole(ref).ifPresent(known -> {
            updating(known, RosterUpdate::drop);
            observer.forgotten(ref);
        });
    }

    /** A member's export for work that adds nothing to its table. It may be held or have vanished. */
    public Export forReading(ExportRef ref) {
        return forReading(ref, TextFiles.read(ref.file()));
    }

    /** As if the file held this text. */
    public Export forReading(ExportRef ref, String text) {
        String member = requireNonNull(ref.member());
        Membership known = require(ref, text);
        if (isReady(known, member)) {
            return known.export(member);
        }
        return updating(known, update -> {
            Membership found = isKnown(known, member) ? known : update.recall();
            if (!isKnown(found, member)) {
                found = update.look();
            }
            return update.settled(found, member).export(member);
        });
    }

    /** A member's export for a run, with its cursor noted in the destination. Refuses one that is not active. */
    public Export forWriting(ExportRef ref) {
        String member = requireNonNull(ref.member());
        Membership seen = require(ref);
        Membership known = seen.with(memberships.copies().stored(seen.file()));
        if (isReady(known, member) && isAdmitted(known, member)) {
            return known.export(member);
        }
        return updating(known, update -> {
            if (!isKnown(known, member) || !isAdmitted(known, member)) {
                requireActive(update.refreshQuietly().require(member));
            }
            Membership settled = update.save(stored -> update.settled(stored, member));
            requireActive(settled.require(member));
            return settled.export(member);
        });
    }

    private static boolean isKnown(Membership known, String member) {
        return known.unmatchedRules().isEmpty() && known.lookUp(member).isPresent();
    }

    private static boolean isReady(Membership known, String member) {
        return isKnown(known, member) && MemberCursors.isSettled(known.require(member), known.file());
    }

    /** Throws the problem of one that cannot run whatever the source says. */
    private static boolean isAdmitted(Membership known, String member) {
        MemberExport one = known.require(member);
        one.require();
        return one.member().status() == Member.Status.ACTIVE && one.entry().consent() == Roster.Consent.GIVEN;
    }

    private static void requireActive(MemberExport one) {
        one.require();
        Warning reason = one.member().reason();
        if (reason != null) {
            throw new TidemarkException(
                    TidemarkException.Kind.NEEDS_FIX, reason.code(), reason.message(), "", reason.remedies(), null);
        }
    }

    private Optional<Membership> whole(ExportRef ref) {
        return ref.member() == null ? memberships.of(ref.file()) : Optional.empty();
    }

    private Membership require(ExportRef ref) {
        return require(ref, TextFiles.read(ref.file()));
    }

    private Membership require(ExportRef ref, String text) {
        return memberships.require(ref.file(), text);
    }

    private Lineup lineup(ExportRef ref, Function<RosterUpdate, Membership> question) {
        return whole(ref)
                .map(known -> updating(known, update -> update.lineup(question.apply(update))))
                .orElseGet(() -> Lineup.ofOne(ref));
    }

    private <T> T updating(Membership known, Function<RosterUpdate, T> work) {
        return vault.forgettingRefused(() -> Workers.stoppable(() -> {
            try (MemberServices services =
                    new MemberServices(known.file(), vault.secrets(), backoff.retries(Events.unheard()))) {
                return work.apply(new RosterUpdate(known, services, memberships.copies(), clock));
            }
        }));
    }
}
