package dev.tidemark.workbench.members;

import dev.tidemark.api.Warning;
import dev.tidemark.workbench.editing.ExportRef;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The members of a file at one moment. For a single export it has no members, and {@code refs} is that export.
 *
 * @param refs what a pass runs
 * @param news what this call found changed. Only one call, on whatever machine, is told of each change
 * @param warnings what else the user should know, such as members that are still held
 * @param search the last one for subcollections; null if the file needs none
 */
public record Lineup(
        List<ExportRef> refs,
        List<Member> members,
        List<Warning> news,
        List<Warning> warnings,
        @Nullable Search search) {
    /**
     * @param summary sentences that say how far it looked
     * @param isFresh whether this call made it
     */
    public record Search(Instant at, String summary, boolean complete, boolean isFresh) {}

    static Lineup ofOne(ExportRef ref) {
        return new Lineup(List.of(ref), List.of(), List.of(), List.of(), null);
    }

    static Lineup of(Membership membership, List<Warning> news, List<Warning> warnings, boolean searched) {
        Roster.LastSearch last = membership.roster().searches().get(membership.selection());
        return new Lineup(
                membership.members().stream()
                        .filter(Member::isInPass)
                        .map(Member::ref)
                        .toList(),
                membership.members(),
                news,
                Stream.concat(warnings.stream(), Announcements.standing(membership).stream())
                        .filter(warning -> !news.contains(warning))
                        .toList(),
                last == null ? null : new Search(last.at(), last.summary(), last.complete(), searched));
    }

    /** The news, and then the warnings. */
    public List<Warning> messages() {
        return Stream.concat(news.stream(), warnings.stream()).toList();
    }
}
