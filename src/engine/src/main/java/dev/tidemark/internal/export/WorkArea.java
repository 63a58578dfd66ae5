package dev.tidemark.internal.export;

import com.google.common.base.Ascii;
import dev.tidemark.api.RunOptions;
import dev.tidemark.internal.settings.Destination;
import dev.tidemark.internal.support.Words;
import dev.tidemark.internal.table.StateTable;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A table's part of the store: {@code TABLE-DIGEST/STATE/PLAN/}, where STATE is the run id that the plan was made from.
 * A publish changes that id, and so outdates all other work at once.
 */
public final class WorkArea {
    private static final String NO_STATE = "first";

    /** Verifications are never resumed and outlive publishes, so they stand apart and are swept by age. */
    private static final String CHECKS = "checks";

    /** The same goes for flushes, whose leftovers the next follower removes. */
    private static final String FLUSHES = "flushes";

    private static final Duration CHECKS_KEPT = Duration.ofDays(2);

    record Unfinished(Plan plan, List<Manifest> manifests) {}

    private final Session session;
    private final String root;

    public WorkArea(Session session) {
        Destination destination = session.export().destination();
        this.session = session;
        this.root = Ascii.truncate(destination.table().replaceAll("\\W", "_"), 40, "") + "-"
                + Words.digest(destination.identity(), 12) + "/";
    }

    public WorkFolder folder(Plan plan) {
        String parent =
                switch (plan.purpose()) {
                    case RUN -> base(plan.base());
                    case REPAIR, VERIFY -> root + CHECKS + "/";
                    case FLUSH -> root + FLUSHES + "/";
                };
        return new WorkFolder(session, parent + plan.id() + "/");
    }

    /** The newest plan that this run may finish. */
    Optional<Unfinished> unfinished(Baseline baseline, RunOptions options) {
        // Listed even for a restart, so that a wrong bucket is told before anything is written.
        List<String> names = session.store().list(base(baseline.state().runId()));
        return names.stream()
                .filter(name -> !options.restart() && name.endsWith("/" + WorkFolder.PLAN))
                .flatMap(name -> new WorkFolder(session, name.substring(0, name.length() - WorkFolder.PLAN.length()))
                        .plan().stream())
                .filter(plan -> plan.serves(session, baseline, options))
                .sorted(Comparator.comparing(Plan::madeAt).reversed())
                .flatMap(plan -> folder(plan).manifests().map(manifests -> new Unfinished(plan, manifests)).stream())
                .findFirst();
    }

    void discard(String runId) {
        WorkFolder.remove(session, session.store().list(base(runId)));
    }

    void discardFlushes() {
        WorkFolder.remove(session, session.store().list(root + FLUSHES + "/"));
    }

    /** Removes the work that was planned from a state which has been replaced. */
    void sweep(String outdated) {
        // Listed before the state is read: work that appears later may belong to a state that is newer still.
        List<String> names = session.store().list(root);
        String recent = Session.stamp(Instant.now().minus(CHECKS_KEPT));
        boolean others = names.stream()
                .anyMatch(
                        name -> !name.startsWith(base(outdated)) && apart(name).isEmpty());
        String current =
                base(others ? new StateTable(session.warehouse()).read().runId() : session.id());
        WorkFolder.remove(
                session,
                names.stream()
                        .filter(name -> apart(name)
                                .map(rest -> rest.compareTo(recent) < 0)
                                .orElse(!name.startsWith(current)))
                        .toList());
    }

    /** The rest of the name, which starts with a time, if it belongs to a verification or a flush. */
    private Optional<String> apart(String name) {
        return Stream.of(root + CHECKS + "/", root + FLUSHES + "/")
                .filter(name::startsWith)
                .map(prefix -> name.substring(prefix.length()))
                .findFirst();
    }

    private String base(String runId) {
        return root + (runId.isEmpty() ? NO_STATE : runId.replaceAll("\\W", "_")) + "/";
    }
}
