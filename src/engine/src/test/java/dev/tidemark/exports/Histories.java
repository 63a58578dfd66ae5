package dev.tidemark.exports;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Maps;
import dev.tidemark.api.RunOptions;
import dev.tidemark.internal.wiring.Engine;
import java.time.Instant;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.TreeMap;

/**
 * Gives documents a few versions in any order, so that content and cursors come again, and runs or repairs after each
 * step. The source has no versions of its own, and so nothing but the table tells an old version from the newest.
 */
final class Histories {
    private static final int STEPS = 12;

    private final Random random;
    private final Rig rig;
    private final Rig.Tap tap;
    private final ChangingSource source = new ChangingSource(true);
    private final Instant start = source.now();

    Histories(long seed, Rig rig, Rig.Tap tap) {
        this.random = new Random(new SplittableRandom(seed).nextLong());
        this.rig = rig;
        this.tap = tap;
        rig.madeSource = source;
        rig.source = "{type: firestore, project: demo-simulation, collection: orders, emulator: '127.0.0.1:1'}";
        rig.settings = "cursor: changed";
        source.write("anchor", start, ChangingSource.Life.LIVE);
    }

    void play() {
        Rig.succeeded(engine().run(RunOptions.DEFAULT, event -> {}));
        for (int step = 0; step < STEPS; step++) {
            String id = "k" + random.nextInt(2);
            int version = random.nextInt(3);
            boolean beforeTheLookback = version == 0;
            source.restore(
                    id,
                    new ChangingSource.Entry(
                            100 + version,
                            beforeTheLookback ? start.minusSeconds(3600) : start,
                            ChangingSource.Life.LIVE));
            if (beforeTheLookback) {
                engine().repair(false, event -> {});
            } else {
                Rig.succeeded(engine().run(RunOptions.DEFAULT, event -> {}));
            }

            Map<Object, Object> shown = new TreeMap<>();
            rig.rows("SELECT _key, revision FROM orders_latest").forEach(row -> shown.put(row.get(0), row.get(1)));
            assertThat(shown)
                    .as("the table is stale after step %d", step)
                    .isEqualTo(Maps.transformValues(source.entries(), ChangingSource.Entry::revision));
        }
    }

    private Engine engine() {
        return rig.engine(
                "home", tap.over((method, arguments, call) -> method.equals("now") ? source.now() : call.get()));
    }
}
