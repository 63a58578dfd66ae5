package dev.tidemark.internal.export.stage;

import com.google.common.base.Ascii;
import dev.tidemark.api.RunOptions;
import dev.tidemark.internal.export.plan.Goal;
import dev.tidemark.internal.export.plan.Plan;
import dev.tidemark.internal.export.plan.PlanSettings;
import dev.tidemark.internal.settings.Destination;
import dev.tidemark.internal.spi.store.Store;
import dev.tidemark.internal.support.RunIds;
import dev.tidemark.internal.support.Words;
import dev.tidemark.internal.table.Baseline;
import dev.tidemark.internal.table.ManagedTable;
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

    /** Comparisons are finished by no other process and outlive publishes, so they stand apart and are swept by age. */
    private static final String CHECKS = "checks/";

    /** The same goes for flushes, whose leftovers the next follower removes. */
    private static final String FLUSHES = "flushes/";

    private static final Duration CHECKS_KEPT = Duration.ofDays(2);

    public record Unfinished(Plan plan, List<Manifest> manifests) {}

    private final Store store;
    private final ManagedTable table;
    private final String root;

    public WorkArea(Store store, ManagedTable table) {
        Destination destination = table.export().destination();
        this.store = store;
        this.table = table;
        this.root = Ascii.truncate(destination.table().replaceAll("\\W", "_"), 40, "") + "-"
                + Words.digest(destination.identity(), 12) + "/";
    }

    public WorkFolder folder(Plan plan, Goal goal) {
        return at((goal instanceof Goal.Copy ? base(plan.base()) : root + CHECKS) + plan.id() + "/");
    }

    public WorkFolder flushFolder(String id) {
        return at(root + FLUSHES + id + "/");
    }

    public WorkFolder at(String prefix) {
        return new WorkFolder(
                store, table.warehouse(), prefix, table.export().batch().bytes());
    }

    /** The newest plan that this run may finish. */
    public Optional<Unfinished> unfinished(Baseline baseline, PlanSettings settings, RunOptions options) {
        // Listed even for a restart, so that a wrong bucket is told before anything is written.
        List<String> names = store.list(base(baseline.state().runId()));
        return names.stream()
                .filter(name -> !options.restart() && name.endsWith("/" + WorkFolder.PLAN))
                .flatMap(name -> at(name.substring(0, name.length() - WorkFolder.PLAN.length())).plan().stream())
                .filter(plan -> plan.serves(settings, baseline, options))
                .sorted(Comparator.comparing(Plan::madeAt).reversed())
                .flatMap(plan -> withManifests(plan, new Goal.Copy(options)).stream())
                .findFirst();
    }

    /** Empty if a file of its is gone. */
    public Optional<Unfinished> withManifests(Plan plan, Goal goal) {
        return folder(plan, goal).manifests().map(manifests -> new Unfinished(plan, manifests));
    }

    public void discard(String runId) {
        at(base(runId)).remove();
    }

    /** For work that belongs to a state and has no plan. */
    public WorkFolder folder(String runId, String name) {
        return at(base(runId) + name + "/");
    }

    /** How many objects there are, of whatever operation. */
    public int size() {
        return store.list(root).size();
    }

    /** Removes all that was not planned from this state, also of comparisons and flushes that may still be going on. */
    public void discardAllBut(String runId) {
        at(root).remove(store.list(root).stream()
                .filter(name -> !name.startsWith(base(runId)))
                .toList());
    }

    public void discardAll() {
        at(root).remove();
        store.abandon(root);
    }

    /** For people. */
    public String address() {
        return store.locate(root).toString();
    }

    public void discardFlushes() {
        at(root + FLUSHES).remove();
    }

    /** Removes the work that was planned from any state but the present one. */
    public void sweep() {
        // Listed before the state is read: work that appears later may belong to a state that is newer still.
        List<String> names = store.list(root);
        if (names.isEmpty()) {
            return;
        }
        String recent = RunIds.stamp(Instant.now().minus(CHECKS_KEPT));
        String current = base(table.state().read().runId());
        at(root).remove(names.stream()
                .filter(name ->
                        apart(name).map(rest -> rest.compareTo(recent) < 0).orElse(!name.startsWith(current)))
                .toList());
    }

    /** The rest of the name, which starts with a time, if it belongs to a comparison or a flush. */
    private Optional<String> apart(String name) {
        return Stream.of(root + CHECKS, root + FLUSHES)
                .filter(name::startsWith)
                .map(prefix -> name.substring(prefix.length()))
                .findFirst();
    }

    private String base(String runId) {
        return root + (runId.isEmpty() ? NO_STATE : runId.replaceAll("\\W", "_")) + "/";
    }
}
