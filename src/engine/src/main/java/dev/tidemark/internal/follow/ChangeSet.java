package dev.tidemark.internal.follow;

import com.google.common.collect.Lists;
import dev.tidemark.internal.spi.source.FeedPosition;
import dev.tidemark.internal.spi.source.Notice;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * What is delivered at a time.
 *
 * @param notices all between the two times that no earlier batch had, and some after the second unless it is consistent
 * @param consistent with these notices, the table is as the source was at the second time
 * @param unverified documents may have gone untold between the two times
 */
record ChangeSet(List<Notice> notices, FeedPosition since, FeedPosition until, boolean consistent, boolean unverified) {
    /** Each is decoded when it is read, and not kept. */
    List<Change> changes() {
        return Lists.transform(
                notices.stream()
                        .filter(notice -> !(notice instanceof Notice.Missed))
                        .toList(),
                ChangeSet::change);
    }

    List<Notice.Missed> missed() {
        return notices.stream()
                .filter(Notice.Missed.class::isInstance)
                .map(Notice.Missed.class::cast)
                .toList();
    }

    boolean hasDeletes() {
        return notices.stream().anyMatch(Notice.Gone.class::isInstance);
    }

    /** The time of the oldest change. */
    Optional<Instant> oldest() {
        return notices.stream().flatMap(notice -> time(notice).stream()).min(Comparator.naturalOrder());
    }

    /** Whether every change was made after the time. A removal is dated by when it was told, which can be much later. */
    boolean isAllAfter(Instant time) {
        return oldest().filter(oldest -> !oldest.isAfter(time)).isEmpty()
                && (!hasDeletes() || !since.time().isBefore(time));
    }

    static Optional<Instant> time(Notice notice) {
        if (notice instanceof Notice.Written written) {
            return Optional.of(written.at());
        }
        return notice instanceof Notice.Gone gone ? Optional.of(gone.document().readAt()) : Optional.empty();
    }

    private static Change change(Notice notice) {
        if (notice instanceof Notice.Written written) {
            return new Change(
                    written.created() ? Change.Kind.CREATED : Change.Kind.UPDATED,
                    written.document().get());
        }
        return new Change(Change.Kind.REMOVED, ((Notice.Gone) notice).document());
    }
}
