package dev.tidemark.exports;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.api.RunOptions;
import dev.tidemark.internal.spi.warehouse.Warehouse;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;

/** Breaks a run after each call that changes something, in turn. The next run must end as an undisturbed one does. */
class EveryStepTest extends OnBothWarehouses {
    private static final String ROWS = "SELECT _key, price / 1, _deleted FROM %s ORDER BY _key, _read_at";

    /** The calls that only a first run makes, or in which it differs. */
    /** The warehouses share out the kinds of fault, so both always run. */
    @Override
    void takeTurn(TestInfo test) {}

    @Test
    void aFirstRun() {
        breakEveryStep(
                Set.of("addColumns", "defineView", "execute", "transact"),
                () -> {},
                List.of(),
                List.of(row("a", 2.0, false), row("b", 1.0, false), row("d", 3.5, false)));
    }

    @Test
    void aRunThatWidensAddsAndDeletes() {
        List<List<Object>> before = List.of(row("a", 1.0, false), row("b", 1.0, false), row("c", 1.0, false));
        breakEveryStep(
                Rig.WRITES,
                this::firstRun,
                before,
                List.of(
                        row("a", 1.0, false),
                        row("a", 2.0, false),
                        row("b", 1.0, false),
                        row("c", 1.0, false),
                        row("c", null, true),
                        row("d", 3.5, false)));
    }

    @Test
    void aReloadNeverLosesTheOldRows() {
        rig.destination = "mode: merge";
        RunOptions reload = RunOptions.DEFAULT.withReload(true);
        for (String step : List.of("load", "keepAs", "addColumns", "transact")) {
            rig.table = "at_" + step;
            firstRun();
            rig.lines("{'id':'a','price':2}", "{'id':'b','price':1}");
            // The state table gets its columns first, and the table only after its move.
            AtomicInteger calls = new AtomicInteger(step.equals("addColumns") ? 0 : 1);
            Rig.Tap kill = Crash.after(method -> method.equals(step) && calls.incrementAndGet() == 2);
            assertThat(Crash.survive(() -> rig.engine("home", kill).run(reload, event -> {})))
                    .isNull();
            // Once the old table has moved, any run completes the reload.
            rig.run(step.equals("load") ? reload : RunOptions.DEFAULT);
            assertThat(rig.values("SELECT price FROM " + rig.table + " ORDER BY id"))
                    .containsExactly(2L, 1L);
            assertThat(rig.tables().stream()
                            .filter(name -> name.startsWith(rig.table + "_backup_"))
                            .map(rig::count))
                    .containsExactly(3L);
        }
    }

    private void prepare(String table, Runnable setUp) {
        rig.table = table;
        setUp.run();
        rig.lines("{'id':'a','price':2}", "{'id':'b','price':1}", "{'id':'d','price':3.5,'new':{'n':1}}");
    }

    private void firstRun() {
        rig.lines("{'id':'a','price':1}", "{'id':'b','price':1}", "{'id':'c','price':1}");
        rig.run();
    }

    private void breakEveryStep(
            Set<String> methods, Runnable setUp, List<List<Object>> before, List<List<Object>> after) {
        List<String> steps = new CopyOnWriteArrayList<>();
        prepare("undisturbed", setUp);
        rig.run(Rig.sampleOfFirst(1).over((method, arguments, call) -> {
            steps.add(method);
            return call.get();
        }));
        assertThat(rig.rows(ROWS.formatted(rig.table))).isEqualTo(after);
        steps.retainAll(methods);
        assertThat(steps).containsAll(methods);

        for (int step = 0; step < steps.size(); step++) {
            prepare("step_" + step, setUp);
            String name = steps.get(step);
            // Counted by name, because loading and reading interleave differently each time.
            int occurrence = Collections.frequency(steps.subList(0, step + 1), name);
            AtomicInteger calls = new AtomicInteger();
            Predicate<String> chosen = method -> method.equals(name) && calls.incrementAndGet() == occurrence;
            boolean dies = (step % 2 == 0) == (into == Rig.Into.DUCKDB);
            Rig.Tap fault = dies ? Crash.after(chosen) : Crash.loseReply(chosen);
            Crash.survive(
                    () -> rig.engine("home", fault.over(Rig.sampleOfFirst(1))).run(RunOptions.DEFAULT, event -> {}));
            assertThat(calls).as("calls of %s", name).hasPositiveValue();
            if (rig.describe(rig.table).isPresent()) {
                assertThat(rig.rows(ROWS.formatted(rig.table)))
                        .as("all rows or none, after %s %d", name, occurrence)
                        .isIn(before, after);
            }
            Rig.succeeded(rig.engine("another-home", Rig.Tap.NONE).run(RunOptions.DEFAULT, event -> {}));
            assertThat(rig.rows(ROWS.formatted(rig.table)))
                    .as("after %s %d", name, occurrence)
                    .isEqualTo(after);
            assertThat(rig.types()).containsOnlyKeys("id", "price", "new", "new.n");
            assertThat(rig.count(rig.table + "_latest")).isEqualTo(3);
            assertThat(rig.staged()).isEmpty();
        }
        assertThat(rig.tables()).noneMatch(name -> name.startsWith(Warehouse.STAGING_PREFIX));
    }
}
