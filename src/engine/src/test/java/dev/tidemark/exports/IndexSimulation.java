package dev.tidemark.exports;

import static dev.tidemark.exports.AliasedIndices.document;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Sets;
import dev.tidemark.api.RunOptions;
import dev.tidemark.api.RunSummary;
import dev.tidemark.api.Verdict;
import dev.tidemark.testkit.FaultProxy;
import dev.tidemark.testkit.elasticsearch.ElasticsearchServer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Changes real indices at random between and during runs, and after each run holds the table against a plain search. */
final class IndexSimulation implements AutoCloseable {
    enum Variant {
        PLAIN,
        QUERY,
        /** The table's keys show no index, so nothing expires. */
        FIELD_KEY,
        HASHED_ID,
        /** Behind a proxy that refuses to name shards. Edits then move the cursor, and nothing is turned back. */
        NO_SEQUENCE_NUMBERS
    }

    private static final int ROUNDS = Integer.getInteger("simulation.rounds", 6);

    private final Random random;
    private final Rig rig;
    private final AliasedIndices indices;
    private final FaultProxy proxy;
    private final Variant variant;
    private final String mode;
    private final List<String> log = new ArrayList<>();
    private final List<String> retained = new ArrayList<>();
    private final Map<String, String> snapshots = new HashMap<>();
    private final Map<Object, Object> keys = new HashMap<>();
    private Set<String> published = Set.of();
    private int clock;
    private int turn;

    IndexSimulation(long seed, Rig rig, ElasticsearchServer server, Variant variant, String mode) {
        this.random = new Random(seed * 7_919);
        this.turn = (int) (seed * 3 % 8);
        this.rig = rig;
        this.indices = new AliasedIndices(server);
        this.proxy = FaultProxy.to(server.endpoint());
        this.variant = variant;
        this.mode = mode;
        if (variant == Variant.NO_SEQUENCE_NUMBERS) {
            proxy.on("_shards:").always().answer(400, Rig.json("{'error':{'type':'illegal_argument_exception'}}"));
        }
        rig.source = indices.source(proxy.endpoint(), variant == Variant.QUERY ? ", query: {term: {shown: true}}" : "");
        rig.destination = "mode: " + mode;
        rig.settings = "cursor: at\nbatch: {documents: 40}\n"
                + switch (variant) {
                    case FIELD_KEY -> "key: uid";
                    case HASHED_ID -> "fields: {hash: [_id], hashKey: '${env:HASH_KEY}'}";
                    default -> "";
                };
    }

    void play() {
        insert(indices.add(3), 40);
        insert(indices.add(2), 30);
        indices.refresh();
        for (int round = 0; round < ROUNDS; round++) {
            boolean disturbed = false;
            if (round > 0) {
                if (round % 3 != 0) {
                    operate();
                }
                change();
                disturbed = disturb();
            }
            check(disturbed);
            indices.refresh();
            if (random.nextInt(3) == 0) {
                check(false);
                RunSummary idle = rig.run();
                assertThat(List.of(idle.published(), mode.equals("replace") ? 0L : idle.read()))
                        .as("%s, idle", log)
                        .containsOnly(0L);
            }
        }
        rig.run(RunOptions.DEFAULT.withAllowDeletes(true));
        assertThat(rig.tidemark().verify().consistent()).as("%s, verified", log).isTrue();
    }

    @Override
    public void close() {
        proxy.close();
        indices.close();
    }

    /** In turn, so that a short play meets each. */
    private void operate() {
        String index = anyIndex();
        switch (turn++ % 8) {
            case 0 -> note("reindex", indices.reindex(index, 1 + random.nextInt(3)));
            case 1 -> insert(note("rollover", indices.add(2)), 20);
            case 2 -> note("shrink", indices.shrink(index));
            case 3 -> snapshots.put(note("snapshot", index), indices.snapshot(index));
            case 4 ->
                snapshots.forEach((saved, snapshot) -> {
                    if (indices.names.contains(saved) && variant != Variant.NO_SEQUENCE_NUMBERS) {
                        indices.turnBack(note("restore", saved), snapshot);
                    }
                });
            case 5 -> expire(indices.names.get(0));
            case 6 -> note("mount", indices.mount(index));
            default -> {
                List<JsonNode> documents = indices.documents(index);
                snapshots.remove(index);
                indices.rebuild(note("rebuild", index), 1 + random.nextInt(3));
                indices.write(
                        index,
                        documents.stream()
                                .skip(3)
                                .map(old -> edited(old, false))
                                .toList());
            }
        }
        indices.refresh();
    }

    private void expire(String index) {
        if (indices.names.size() > 1 && variant != Variant.FIELD_KEY && variant != Variant.HASHED_ID) {
            check(false);
            retained.addAll(mode.equals("replace") ? List.of() : expected(index));
            indices.expire(note("expire", index));
        }
    }

    /** The last writes may stay unrefreshed, and show only to a later run. */
    private void change() {
        int changes = variant == Variant.NO_SEQUENCE_NUMBERS ? 1 : 1 + random.nextInt(4);
        for (int i = 0; i < changes; i++) {
            indices.refresh();
            String index = anyIndex();
            List<JsonNode> some = new ArrayList<>(indices.documents(index));
            Collections.shuffle(some, random);
            some = some.subList(0, 1 + random.nextInt(3));
            switch (random.nextInt(6)) {
                case 0 -> insert(note("insert", index), 3);
                case 1 ->
                    indices.write(
                            note("late", index), List.of(document("late" + ++clock, 0, -random.nextInt(9_999), true)));
                case 2 -> indices.write(note("no cursor", index), List.of(document("bare" + ++clock, 0, null, true)));
                case 3 ->
                    some.forEach(old -> indices.delete(
                            note("delete", index), old.path("uid").asText()));
                case 4 ->
                    indices.write(
                            note("hide or show", index),
                            some.stream().map(old -> edited(old, true)).toList());
                default ->
                    indices.write(
                            note("edit", index),
                            some.stream().map(old -> edited(old, false)).toList());
            }
        }
        if (random.nextInt(4) > 0 || variant == Variant.NO_SEQUENCE_NUMBERS) {
            indices.refresh();
        }
    }

    /** Returns whether another run was begun, which the next may finish. */
    private boolean disturb() {
        Runnable change = () -> {
            change();
            indices.refresh();
        };
        RunOptions options = RunOptions.DEFAULT.withAllowDeletes(true);
        switch (variant == Variant.NO_SEQUENCE_NUMBERS ? -1 : random.nextInt(7)) {
            case 0 -> {
                note("writes after the plan", "");
                RunSummary run =
                        rig.engine("home", Rig.Tap.before("open", change)).run(options, event -> {});
                assertThat(Rig.succeeded(run).verdict().outcome()).as("%s", log).isEqualTo(Verdict.Outcome.MATCHES);
                assertTable();
            }
            case 1 -> {
                String step =
                        note("crash after", List.of("read", "load", "transact").get(random.nextInt(3)));
                Crash.survive(
                        () -> rig.engine("home", Crash.after(step::equals)).run(options, event -> {}));
                change.run();
            }
            case 2 -> {
                note("lost points in time", "");
                proxy.on(request ->
                                request.body().contains("pit") && request.body().contains("constant_score"))
                        .answer(404, Rig.json("{'error':{'type':'search_context_missing_exception'}}"));
                return false;
            }
            default -> {
                return false;
            }
        }
        return true;
    }

    private void check(boolean disturbed) {
        RunOptions options = RunOptions.DEFAULT.withAllowDeletes(true);
        RunSummary run = rig.run(options);
        if (run.resumed() && run.verdict().outcome() != Verdict.Outcome.MATCHES) {
            run = rig.run(options);
        }
        Set<String> before = published;
        assertTable();
        assertThat(run.verdict().outcome()).as("%s: %s", log, run.verdict()).isEqualTo(Verdict.Outcome.MATCHES);
        assertThat(run.verdict().rows())
                .as("%s", log)
                .isEqualTo(rig.count(mode.equals("append") ? "orders_latest" : "orders"));
        assertThat(run.verdict().apart().getOrDefault(Verdict.Apart.RETAINED, 0L))
                .as("%s", log)
                .isEqualTo(retained.size());
        if (!disturbed && mode.equals("append")) {
            long changed = Stream.concat(
                            Sets.difference(published, before).stream(), Sets.difference(before, published).stream())
                    .map(line -> line.substring(0, line.indexOf('@')))
                    .distinct()
                    .count();
            assertThat(run.published()).as("%s: rows added", log).isEqualTo(changed);
        }
        note("run", "");
    }

    private void assertTable() {
        String table = mode.equals("append") ? "orders_latest" : "orders";
        List<String> expected = new ArrayList<>(retained);
        expected.addAll(expected(indices.alias));
        assertThat(AliasedIndices.lines(rig, table)).as("%s", log).containsExactlyInAnyOrderElementsOf(expected);
        for (List<Object> row : rig.rows("SELECT uid, _key FROM " + table)) {
            assertThat(row.get(1))
                    .as("%s: the key", log)
                    .isEqualTo(keys.computeIfAbsent(row.get(0), uid -> row.get(1)));
        }
        published = Set.copyOf(expected);
    }

    private List<String> expected(String index) {
        return indices.documents(index).stream()
                .filter(document ->
                        variant != Variant.QUERY || document.path("shown").asBoolean())
                .map(AliasedIndices::line)
                .toList();
    }

    private void insert(String index, int count) {
        indices.write(
                index,
                IntStream.range(0, count)
                        .mapToObj(i -> document("d/" + ++clock, 0, 100 * clock, true))
                        .toList());
    }

    private String edited(JsonNode old, boolean flips) {
        ObjectNode edited = old.deepCopy();
        edited.put("rev", ++clock).put("shown", old.path("shown").asBoolean() != flips);
        if (variant == Variant.NO_SEQUENCE_NUMBERS || random.nextBoolean()) {
            edited.put("at", AliasedIndices.START.plusSeconds(100L * clock).toString());
        }
        return edited.toString();
    }

    private String anyIndex() {
        return indices.names.get(random.nextInt(indices.names.size()));
    }

    private String note(String event, String subject) {
        log.add((event + " " + subject.replace(indices.alias, "")).strip());
        return subject;
    }
}
