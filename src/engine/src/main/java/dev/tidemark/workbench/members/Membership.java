package dev.tidemark.workbench.members;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Strings;
import com.google.common.collect.Maps;
import dev.tidemark.api.CommonCode;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.api.Warning;
import dev.tidemark.internal.exportfile.MemberNames;
import dev.tidemark.internal.exportfile.MemberSelection;
import dev.tidemark.internal.exportfile.SetFile;
import dev.tidemark.internal.settings.Export;
import dev.tidemark.internal.settings.ExportSet;
import dev.tidemark.internal.support.Words;
import dev.tidemark.workbench.editing.ExportRef;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The members that follow from a file and a roster. Immutable, and makes no call. */
public final class Membership {
    private final Path path;
    private final SetFile file;
    private final Roster roster;
    private final List<MemberExport> members;
    private final Map<String, MemberExport> byName;
    private final List<MemberSelection.Rule> unmatched;

    /** @param export null if it has a problem, which fails this member alone */
    record MemberExport(
            Member member,
            Roster.Entry entry,
            @Nullable Export export,
            @Nullable TidemarkException problem) {
        Export require() {
            if (problem != null) {
                throw problem;
            }
            return requireNonNull(export);
        }
    }

    Membership(Path path, SetFile file, Roster roster) {
        this.path = path;
        this.file = file;
        this.roster = roster;
        this.unmatched = file.selection().unmatched(roster.paths());

        List<MemberExport> each = roster.entries().values().stream()
                .filter(entry -> file.selection().takes(entry.path()))
                // One that went before it had a table leaves nothing behind.
                .filter(entry -> !entry.vanished() || entry.consent() == Roster.Consent.GIVEN)
                .map(this::alone)
                .toList();
        Map<String, Collisions.Collision> collisions = Collisions.among(each.stream()
                .map(one -> new Collisions.Claimant(
                        one.entry().path(),
                        requireNonNull(one.member().ref().member()),
                        one.export(),
                        one.entry().consent() == Roster.Consent.GIVEN))
                .toList());
        members = each.stream()
                .map(one -> Optional.ofNullable(collisions.get(one.entry().path()))
                        .map(collision -> colliding(one, collision))
                        .orElse(one))
                .sorted(Comparator.comparing(one -> one.member().ref().name(), String.CASE_INSENSITIVE_ORDER))
                .toList();
        byName = Maps.uniqueIndex(
                members, one -> requireNonNull(one.member().ref().member()));
    }

    public ExportSet set() {
        return file.set();
    }

    public List<Member> members() {
        return members.stream().map(MemberExport::member).toList();
    }

    /** @param member its name, or its path */
    public Optional<Member> find(String member) {
        return lookUp(member).map(MemberExport::member);
    }

    public Member member(String member) {
        return require(member).member();
    }

    /** The plain export that a member stands for, whether or not it may run now. */
    public Export export(String member) {
        MemberExport found = require(member);
        requireMatchedRules();
        return found.require();
    }

    /** Throws if a rule fits none of the collections known so far. Before the first look it cannot tell. */
    public void requireMatchedRules() {
        if (!unmatched.isEmpty() && !roster.entries().isEmpty()) {
            throw unmatchedRule();
        }
    }

    TidemarkException unmatchedRule() {
        return MemberMessages.unmatched(unmatched.get(0), roster.paths());
    }

    SetFile file() {
        return file;
    }

    Roster roster() {
        return roster;
    }

    List<MemberExport> exports() {
        return members;
    }

    List<String> unmatchedRules() {
        return unmatched.stream().map(MemberSelection.Rule::text).toList();
    }

    /** Tells this choice of collections from that of another file with the same roster. */
    String selection() {
        return file.selection().digest();
    }

    Membership with(Roster other) {
        return other.equals(roster) ? this : new Membership(path, file, other);
    }

    Membership with(List<Roster.Entry> changed) {
        return with(roster.with(changed));
    }

    Optional<MemberExport> lookUp(String member) {
        return Optional.ofNullable(byName.get(member))
                .or(() -> members.stream()
                        .filter(one -> MemberNames.shape(one.entry().path()).equals(MemberNames.shape(member))
                                || file.selection().nameOf(one.entry().path()).equals(member))
                        .findFirst());
    }

    MemberExport require(String member) {
        return lookUp(member)
                .orElseThrow(() -> CommonCode.NOT_FOUND.needsFix(
                        set().name() + " has no member " + member + ".",
                        Words.nearest(member, byName.keySet())
                                .map(near -> "Did you mean " + set().name() + "." + near + "?")
                                .orElse("Preview or run the whole file to find its members.")));
    }

    private MemberExport alone(Roster.Entry entry) {
        ExportRef ref = new ExportRef(path, file.selection().nameOf(entry.path()));
        Member.Status status = Member.Status.ACTIVE;
        Warning reason = null;
        if (entry.vanished() && entry.cursor() == null && !file.dictatesCursor(entry.path())) {
            status = Member.Status.EMPTY;
            reason = MemberMessages.empty(entry);
        } else if (entry.vanished()) {
            status = Member.Status.VANISHED;
            reason = MemberMessages.vanished(entry);
        } else if (entry.consent().isHeld()) {
            status = Member.Status.HELD;
            reason = MemberMessages.held(ref, entry);
        }
        try {
            Export export = file.member(entry.path(), Strings.emptyToNull(entry.cursor()));
            String cursor =
                    export.cursor() == null ? null : export.cursor().field().toString();
            return new MemberExport(
                    new Member(ref, entry.path(), status, cursor, entry.documents(), reason), entry, export, null);
        } catch (TidemarkException e) {
            return new MemberExport(
                    new Member(ref, entry.path(), status, null, entry.documents(), reason), entry, null, e);
        }
    }

    /** It goes by its path meanwhile, since its name may be another's. */
    private MemberExport colliding(MemberExport one, Collisions.Collision collision) {
        Roster.Entry entry = one.entry();
        TidemarkException problem = MemberMessages.collides(entry.path(), collision);
        Member member = new Member(
                new ExportRef(path, "/" + entry.path()),
                entry.path(),
                Member.Status.COLLIDES,
                null,
                entry.documents(),
                MemberCode.MEMBER_COLLIDES.warning(problem.problem() + " " + problem.remedy()));
        return new MemberExport(member, entry, null, problem);
    }
}
