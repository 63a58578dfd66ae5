package dev.tidemark.exports;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.api.RunOptions;
import dev.tidemark.api.RunSummary;
import dev.tidemark.api.VerifySummary;
import dev.tidemark.exports.ChangingSource.Life;
import dev.tidemark.internal.table.Publication;
import dev.tidemark.internal.wiring.Engine;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;

/** Drives the real engine against a changing source, through faults and rivals that a seed chooses. */
final class Simulation {
    private static final int ROUNDS = 8;
    private static final int KEYS = 9;
    private static final List<String> STEPS = List.of(
            "describe",
            "query",
            "greatest",
            "list",
            "putIfAbsent",
            "open",
            "read",
            "create",
            "createStaging",
            "load",
            "addColumns",
            "execute",
            "defineView",
            "transact",
            "drop",
            "delete");

    /** A safeguard to take out, to show that the simulation can fail. */
    enum Without {
        NOTHING,
        FENCE,
        LOOKBACK,
        CLOCK_CAP
    }

    private final Random random;
    private final Without without;
    private final Rig rig;
    private final ChangingSource source;
    private final Model model;
    private final boolean alwaysFull;

    Simulation(long seed, Without without, Rig rig) {
        String mode = List.of("append", "merge", "append", "replace").get(Math.floorMod(seed, 4));
        boolean cursor = Math.floorMod(seed, 5) != 2;
        this.random = new Random(new SplittableRandom(seed).nextLong());
        this.without = without;
        this.rig = rig;
        this.source = new ChangingSource(random.nextBoolean());
        this.model = new Model(rig, source, mode.equals("append"));
        this.alwaysFull = !cursor || mode.equals("replace");
        rig.madeSource = source;
        rig.source = "{type: firestore, project: demo-simulation, collection: orders, emulator: '127.0.0.1:1'}";
        rig.settings = "deleted: {field: life, equals: MARKED}\nbatch: {documents: 3}\nreaders: 1\n"
                + (cursor ? "cursor: {field: changed, lookback: " + (without == Without.LOOKBACK ? "0s}" : "5m}") : "");
        rig.destination = "mode: " + mode;
        // It keeps the table's columns the same whatever else is removed.
        source.write("first", source.now(), Life.LIVE);
    }

    void play() {
        for (int round = 0; round < ROUNDS; round++) {
            change(random, 2 + random.nextInt(4));
            source.advance(Duration.ofSeconds(random.nextInt(random.nextBoolean() ? 60 : 1800)));
            change(random, 1 + random.nextInt(2));
            switch (random.nextInt(10)) {
                case 0, 1, 2 -> run("home", busy().over(fault()));
                case 3, 4, 5 -> race();
                case 6 -> run("home", Rig.Tap.before(random.nextBoolean() ? "list" : "transact", model::truncate));
                case 7 -> repair(busy());
                default -> run("home", busy());
            }
            model.check();
        }
        // The first may only finish what an earlier one planned.
        Rig.succeeded(run("home", Rig.Tap.NONE));
        Rig.succeeded(run("home", Rig.Tap.NONE));
        model.check();
        long ghosts = model.ghosts();
        VerifySummary repaired = repair(Rig.Tap.NONE);
        assertThat(List.of(repaired.missing() + repaired.stale() + repaired.deleted(), repaired.repaired()))
                .containsExactly(ghosts, ghosts);
        model.check();
        assertThat(model.ghosts()).isZero();
        assertThat(rig.staged()).isEmpty();
    }

    /** A second machine runs while the first is under way, and may die before it tidies up. */
    private void race() {
        AtomicReference<List<List<Object>>> afterRival = new AtomicReference<>();
        Rig.Tap rival = Rig.Tap.before(random.nextInt(3) == 0 ? "read" : "transact", () -> {
            change(random, 8);
            Runnable promised = model.promise(alwaysFull);
            AtomicBoolean ownPlan = new AtomicBoolean();
            Rig.Tap death = random.nextInt(3) == 0 ? Rig.Tap.NONE : Crash.after("transact"::equals);
            RunOptions options = RunOptions.DEFAULT
                    .withAllowDeletes(true)
                    .withSince(alwaysFull || random.nextBoolean() ? null : "2025-01-01");
            Crash.survive(() -> engine("rival", death.over(Rig.Tap.before("greatest", () -> ownPlan.set(true))))
                    .run(options, event -> {}));
            if (ownPlan.get()) {
                promised.run();
            }
            afterRival.set(model.rows());
        });
        if (run("home", rival).status() == RunSummary.Status.SUPERSEDED) {
            assertThat(model.rows()).as("rows after a superseded run").isEqualTo(afterRival.get());
        }
    }

    private RunSummary run(String home, Rig.Tap tap) {
        Runnable promised = model.promise(alwaysFull);
        RunSummary summary =
                Crash.survive(() -> engine(home, tap).run(RunOptions.DEFAULT.withAllowDeletes(true), event -> {}));
        if (summary != null && summary.failure() == null && !summary.resumed()) {
            promised.run();
        }
        return summary;
    }

    private VerifySummary repair(Rig.Tap tap) {
        if (model.rows().isEmpty()) {
            Rig.succeeded(run("home", Rig.Tap.NONE));
        }
        Runnable promised = model.promise(true);
        VerifySummary summary = engine("home", tap).repair(true, event -> {});
        promised.run();
        return summary;
    }

    private Engine engine(String home, Rig.Tap tap) {
        return rig.engine(home, tap.over((method, arguments, call) -> {
            if (without == Without.CLOCK_CAP && method.equals("greatest")) {
                arguments[1] = Long.MAX_VALUE;
            } else if (without == Without.FENCE && method.equals("transact")) {
                arguments[1] = ((List<?>) arguments[1])
                        .stream()
                                .filter(sql -> !sql.toString().contains(Publication.Guard.FENCE.message()))
                                .toList();
            }
            return method.equals("now") ? source.now() : call.get();
        }));
    }

    private Rig.Tap fault() {
        String step = STEPS.get(random.nextInt(STEPS.size()));
        AtomicInteger left = new AtomicInteger(random.nextInt(3) == 0 ? 2 : 1);
        Predicate<String> chosen = method -> method.equals(step) && left.decrementAndGet() == 0;
        return random.nextBoolean() ? Crash.after(chosen) : Crash.loseReply(chosen);
    }

    /** The source goes on changing between the calls of a run. */
    private Rig.Tap busy() {
        Random own = new Random(random.nextLong());
        AtomicBoolean mayLoseSnapshot = new AtomicBoolean(random.nextInt(3) == 0);
        return (method, arguments, call) -> {
            Object result = call.get();
            if (Set.of("greatest", "open", "read").contains(method)) {
                change(own, own.nextInt(2));
            }
            if (method.equals("read") && mayLoseSnapshot.getAndSet(false)) {
                source.loseSnapshots();
            }
            return result;
        };
    }

    private void change(Random random, int writes) {
        for (int i = 0; i < writes; i++) {
            Instant now = source.now();
            Instant cursor =
                    switch (random.nextInt(10)) {
                        case 0, 1 -> now.minusSeconds(120);
                        case 2, 3 -> now.truncatedTo(ChronoUnit.MINUTES);
                        case 4 -> now.plus(Duration.ofHours(3));
                        case 5 -> Instant.parse("2099-01-01T00:00:00Z");
                        default -> now;
                    };
            int fate = random.nextInt(8);
            source.write(
                    "k" + random.nextInt(KEYS), cursor, fate == 0 ? Life.REMOVED : fate <= 2 ? Life.MARKED : Life.LIVE);
        }
    }
}
