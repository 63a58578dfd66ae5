package dev.tidemark.workbench.members;

import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.exportfile.MemberNames;
import dev.tidemark.internal.settings.Export;
import dev.tidemark.internal.settings.FieldRules;
import dev.tidemark.internal.table.state.Fingerprint;
import dev.tidemark.workbench.members.Membership.MemberExport;
import dev.tidemark.workbench.members.Roster.Consent;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Decides which new collections get a table at once, and which wait for the user. */
final class Admission {
    static final int MOST_AT_ONCE = 20;
    private static final long MOST_DOCUMENTS = 1_000_000;

    private final MemberServices services;

    Admission(MemberServices services) {
        this.services = services;
    }

    Membership decide(Membership listed) {
        // Whoever wrote the file has agreed to what the source had then.
        boolean firstPass = !listed.roster().begun().contains(listed.selection())
                && listed.exports().stream().noneMatch(one -> one.entry().consent() == Consent.GIVEN);
        List<MemberExport> open = listed.exports().stream()
                .filter(one -> one.problem() == null && isOpen(one, listed))
                .toList();
        long unasked = open.stream()
                .filter(one -> !isNamed(one, listed) && one.entry().consent() == Consent.OPEN)
                .count();

        List<Roster.Entry> decided = services.sideBySide(open, one -> {
            Optional<Roster.Entry> heir = services.filledBy(one.require()).flatMap(earlier -> takenOver(one, earlier));
            if (heir.isPresent()) {
                return heir.get();
            } else if (firstPass || isNamed(one, listed)) {
                return one.entry().withConsent(Consent.GIVEN);
            } else if (listed.file()
                    .selection()
                    .escapesRules(one.entry().path(), listed.roster().paths())) {
                return one.entry().withConsent(Consent.ESCAPES_RULES);
            }
            return unasked > MOST_AT_ONCE ? one.entry().withConsent(Consent.TOO_MANY) : weighed(one.entry(), listed);
        });
        return listed.with(listed.roster().with(decided).withBegun(listed.selection()));
    }

    /** A hold is judged again once the file may have ended its cause. */
    private static boolean isOpen(MemberExport one, Membership listed) {
        return switch (one.entry().consent()) {
            case OPEN, UNMASKS, ESCAPES_RULES -> true;
            case ASKED_FOR -> !listed.file().holdsNew() || isNamed(one, listed);
            case TOO_LARGE, TOO_MANY -> isNamed(one, listed);
            case GIVEN -> false;
        };
    }

    private static boolean isNamed(MemberExport one, Membership listed) {
        return listed.file().selection().named(one.entry().path()).isPresent();
    }

    private Roster.Entry weighed(Roster.Entry entry, Membership listed) {
        Long documents = services.catalog().count(entry.path());
        Consent consent = Consent.GIVEN;
        if (documents == null || documents > MOST_DOCUMENTS) {
            consent = Consent.TOO_LARGE;
        } else if (listed.file().holdsNew()) {
            consent = Consent.ASKED_FOR;
        }
        return entry.withDocuments(documents).withConsent(consent);
    }

    /**
     * The entry of a member whose table a single export has filled from the same collection. It takes that export's
     * names for the wildcards, which are columns. Empty for a table of other documents, which the run then refuses.
     */
    private static Optional<Roster.Entry> takenOver(MemberExport one, Fingerprint earlier) {
        Export export = one.require();
        String own = export.source().identity();
        if (!MemberNames.shape(own).equals(MemberNames.shape(earlier.source()))) {
            return Optional.empty();
        }
        String path = one.entry().path();
        Roster.Entry entry = own.endsWith(path)
                ? one.entry().spelled(earlier.source().substring(own.length() - path.length()))
                : one.entry();
        return Optional.of(entry.withConsent(keepsMasks(export.fields(), earlier) ? Consent.GIVEN : Consent.UNMASKS));
    }

    private static boolean keepsMasks(FieldRules rules, Fingerprint earlier) {
        List<FieldPath> included = earlier.masked("include");
        return allWithin(earlier.masked("exclude"), rules.exclude())
                && allWithin(
                        earlier.masked("hash"),
                        Stream.concat(rules.hash().stream(), rules.exclude().stream())
                                .toList())
                && (included.isEmpty() || (!rules.include().isEmpty() && allWithin(rules.include(), included)));
    }

    private static boolean allWithin(List<FieldPath> fields, List<FieldPath> rules) {
        return fields.stream().allMatch(field -> rules.stream().anyMatch(field::startsWith));
    }
}
