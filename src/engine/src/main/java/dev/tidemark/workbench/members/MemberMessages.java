package dev.tidemark.workbench.members;

import dev.tidemark.api.Remedy;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.api.Warning;
import dev.tidemark.internal.exportfile.MemberSelection;
import dev.tidemark.internal.support.Words;
import dev.tidemark.workbench.editing.ExportRef;
import java.util.Collection;
import java.util.Optional;

/** What users are told about members. */
final class MemberMessages {
    private MemberMessages() {}

    static Warning added(Member member, String table) {
        return MemberCode.MEMBER_ADDED.warning(member.path() + " is new, and gets the table " + table + ".");
    }

    static Warning returned(Member member) {
        return MemberCode.MEMBER_RETURNED.warning(member.path() + " is back, and its table is kept up again.");
    }

    static Warning empty(Roster.Entry entry) {
        return MemberCode.MEMBER_EMPTY.warning(entry.path() + " has no documents. It gets its table once it has some.");
    }

    static Warning vanished(Roster.Entry entry) {
        return MemberCode.MEMBER_VANISHED.warning(
                entry.path() + " is no longer in the source. Its table stays as it was.");
    }

    static Warning held(ExportRef ref, Roster.Entry entry) {
        Long documents = entry.documents();
        String why =
                switch (entry.consent()) {
                    case TOO_LARGE ->
                        documents == null
                                ? "it is new, and its documents could not be counted"
                                : "it is new, and has " + Words.count(documents, "document");
                    case TOO_MANY -> "it is one of more than " + Admission.MOST_AT_ONCE + " that are new at once";
                    case UNMASKS ->
                        "its table was filled by an export that masks fields which this file does not. Copy that"
                                + " export's fields into an override";
                    case ESCAPES_RULES ->
                        "it overlaps or looks like a copy of an earlier member, whose override or item of except does not fit it."
                                + " Write that rule as a pattern that fits both";
                    case ASKED_FOR, OPEN, GIVEN -> "it is new, and the file says new: hold";
                };
        return MemberCode.MEMBER_HELD.warning(
                entry.path() + " is held, since " + why + ". To leave it out for good, add it to except.",
                Remedy.ADMIT.withValue(ref.name()));
    }

    static TidemarkException collides(String path, Collisions.Collision collision) {
        return MemberCode.MEMBER_COLLIDES.needsFix(
                path + " and " + collision.otherPath() + " would both have " + collision.what()
                        + ", whatever the letter case.",
                "Give it another name under overrides, as in \"/" + path + "\": {name: another_name}, or add \"/" + path
                        + "\" to except.");
    }

    static TidemarkException unmatched(MemberSelection.Rule rule, Collection<String> known) {
        Optional<String> nearest = Words.nearest(rule.text(), known);
        return MemberCode.RULE_UNMATCHED.needsFix(
                rule.setting().place() + ": " + rule.text()
                        + " has never matched a collection or an index of this file."
                        + " Nothing is exported meanwhile, since the rule may be meant to keep data out.",
                nearest.map(near -> "Did you mean " + near + "? ").orElse("")
                        + "Correct it or remove it. For one that does not exist yet, also name it in the source's list.");
    }

    static Warning exceptedByNamesake(String path, MemberSelection.Rule rule) {
        return MemberCode.MEMBER_COLLIDES.warning(rule.setting().place() + ": " + rule.text() + " also leaves out "
                + path + ", which would have that name. To export it, write \"/" + rule.text()
                + "\". To leave it out, add it to except.");
    }

    static Warning unusedMask(MemberSelection.Rule rule) {
        return MemberCode.RULE_UNMATCHED.warning(rule.setting().place() + ": the masks for " + rule.text()
                + " apply to no member now. If its documents have moved, move the override too.");
    }
}
