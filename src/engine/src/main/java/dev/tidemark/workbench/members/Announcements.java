package dev.tidemark.workbench.members;

import dev.tidemark.api.Warning;
import dev.tidemark.workbench.members.Membership.MemberExport;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Tells what has changed among a file's members since the user last heard of them. */
final class Announcements {
    private Announcements() {}

    /** What the first pass finds is no news, unless it needs the user. */
    static List<Warning> news(Membership now, Roster before) {
        boolean firstPass = before.entries().values().stream().allMatch(entry -> entry.announced() == null)
                && !before.begun().contains(now.selection());
        return now.exports().stream()
                .filter(one -> one.entry().announced() != one.member().status())
                .flatMap(
                        one -> Optional.ofNullable(one.member().reason())
                                .or(() -> firstPass ? Optional.empty() : activated(one))
                                .stream())
                .toList();
    }

    static Membership made(Membership now) {
        return now.with(now.exports().stream()
                .map(one -> one.entry().withAnnounced(one.member().status()))
                .toList());
    }

    /** What stays true until the user acts. A collision is not among it, since it fails its member. */
    static List<Warning> standing(Membership now) {
        List<String> present = now.members().stream()
                .filter(member -> member.status() != Member.Status.VANISHED)
                .map(Member::path)
                .toList();
        Stream<Warning> waiting = now.members().stream()
                // A name that stays empty may be misspelt.
                .filter(member -> member.status() == Member.Status.HELD
                        || (member.status() == Member.Status.EMPTY
                                && now.file().selection().named(member.path()).isPresent()))
                .flatMap(member -> Stream.ofNullable(member.reason()));
        if (now.roster().begun().contains(now.selection()) && now.members().isEmpty()) {
            return List.of(MemberCode.NO_MEMBERS.warning("The source has nothing that this file takes."));
        }
        return present.isEmpty()
                ? waiting.toList()
                : Stream.concat(
                                waiting,
                                now.file().selection().unusedMasks(present).stream()
                                        .map(MemberMessages::unusedMask))
                        .toList();
    }

    private static Optional<Warning> activated(MemberExport one) {
        return one.entry().announced() == Member.Status.VANISHED
                ? Optional.of(MemberMessages.returned(one.member()))
                : Optional.ofNullable(one.export())
                        .map(export -> MemberMessages.added(
                                one.member(), export.destination().table()));
    }
}
