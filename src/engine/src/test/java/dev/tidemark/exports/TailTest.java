package dev.tidemark.exports;

import static dev.tidemark.exports.OnBothWarehouses.T;
import static dev.tidemark.exports.OnBothWarehouses.row;
import static dev.tidemark.exports.OnBothWarehouses.stamp;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.cloud.firestore.Firestore;
import dev.tidemark.api.Artifact;
import dev.tidemark.api.RunEvent;
import dev.tidemark.api.RunOptions;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.follow.Change;
import dev.tidemark.internal.follow.HandTail;
import dev.tidemark.internal.follow.StartOverException;
import dev.tidemark.internal.schema.Column;
import dev.tidemark.internal.support.Events;
import dev.tidemark.internal.support.RunIds;
import dev.tidemark.internal.table.retain.Pruner;
import dev.tidemark.internal.table.state.State;
import dev.tidemark.internal.table.state.StateTable;
import dev.tidemark.testkit.google.Bill;
import dev.tidemark.testkit.google.Call;
import dev.tidemark.testkit.google.Fault;
import dev.tidemark.testkit.google.GoogleServer;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Changes that wait in a tail, while other things happen to the table at moments that the test chooses. */
class TailTest {
    private final GoogleServer google = GoogleServer.shared();
    private Rig rig;
    private Firestore firestore;

    @BeforeEach
    void fillSource(@TempDir Path folder) {
        google.reset();
        rig = new Rig(Rig.Into.BIGQUERY, folder);
        firestore = rig.firestore("orders");
        rig.set("orders/a", Map.of("n", 1, "at", stamp(T), "box", Map.of("w", 1)));
        rig.set("orders/b", Map.of("n", 1, "at", stamp(T)));
    }

    @AfterEach
    void closeRig() {
        rig.close();
        google.reset();
    }

    @Test
    void noChangeIsLostOrDoubledByALostAcknowledgementAKillATakeoverOrARun() {
        rig.settings = "views: {history: true, flat: true}";
        rig.run();
        AtomicReference<String> killAt = new AtomicReference<>("");
        HandFollower first = new HandFollower(rig, firestore, (method, arguments, call) -> {
            if (method.equals(killAt.get())) {
                throw TidemarkException.stopped();
            }
            return call.get();
        });
        Fault lost = google.inject(Fault.on(Call.APPEND_ROWS).loseReply());
        Change edit = first.set("orders/a", Map.of("n", 2));
        Change gone = first.delete("orders/b");
        first.stream(edit, gone);
        // New columns start another tail, which also gets what a listener tells twice.
        first.stream(
                edit, first.toldAgain(gone), first.set("orders/a", Map.of("n", 3, "box", Map.of("h", 4), "note", "x")));

        assertThat(lost.hits()).isOne();
        assertThat(rig.events(RunEvent.ColumnsAdded.class))
                .containsExactly(new RunEvent.ColumnsAdded(List.of("box.h", "note")));
        assertThat(rig.count("orders")).isEqualTo(2);
        assertThat(rig.rows("SELECT _id, n, box_h, note FROM orders_flat")).containsExactly(row("a", 3L, 4L, "x"));
        assertThat(history("orders_history")).containsExactly("a=1", "a=2", "a=3", "b=1");

        killAt.set("defineView");
        assertThatThrownBy(first::fold).isInstanceOf(TidemarkException.class);
        killAt.set("");
        assertThat(tails()).as("folded, and not dropped").hasSize(2);
        assertThat(history("orders_history")).containsExactly("a=1", "a=2", "a=3", "b=1");

        first.stream(first.set("orders/c", Map.of("n", 1)));
        HandFollower second = new HandFollower(rig, firestore);
        assertThat(second.position).isEqualTo(first.position);
        assertThat(tails()).isEmpty();
        Change late = second.set("orders/c", Map.of("n", 2));
        assertThatThrownBy(() -> first.stream(late)).hasMessageContaining("Another follower");
        second.stream(late);

        // The run reads the last of three versions, and has to leave the others their place in the history.
        rig.run(Rig.Tap.before(
                "read",
                () -> second.stream(second.set("orders/c", Map.of("n", 3)), second.set("orders/c", Map.of("n", 4)))));
        assertThat(history("orders")).containsExactly("a=1", "a=2", "a=3", "b=1", "b=null", "c=1", "c=2", "c=3", "c=4");

        second.stream(second.set("orders/c", Map.of("n", 4.5)));
        assertThat(rig.values("SELECT n FROM orders_latest ORDER BY _id")).containsExactly(3.0, 4.5);
        assertThat(rig.tidemark().verify().consistent()).isTrue();
        assertThat(tails()).isEmpty();
    }

    @Test
    void erasingMigratingReloadingAndRemovingCoverTails() {
        rig.destination = "mode: merge";
        rig.run();
        HandFollower follower = new HandFollower(rig, firestore);
        follower.stream(follower.set("orders/secret", Map.of("n", 7)), follower.delete("orders/b"));
        assertThat(history("orders_latest")).containsExactly("a=1", "secret=7");

        follower.delete("orders/secret");
        assertThat(rig.tidemark()
                        .previewErasure(List.of("orders/secret"))
                        .tables()
                        .get(0)
                        .rows())
                .isOne();
        rig.tidemark().erase(List.of("orders/secret"));
        assertThat(tails()).isEmpty();
        assertThat(history("orders_latest")).containsExactly("a=1");
        assertThatThrownBy(follower::stream).isInstanceOf(StartOverException.class);

        HandFollower unmasked = new HandFollower(rig, firestore);
        unmasked.stream(unmasked.set("orders/c", Map.of("n", 1, "card", "4111")));
        rig.settings = "fields: {exclude: [card]}";
        Stored.migrate(rig);
        assertThat(tails()).isEmpty();
        assertThat(rig.rows("SELECT * FROM orders_latest").toString())
                .contains("orders/c")
                .doesNotContain("4111");
        assertThatThrownBy(unmasked::stream).isInstanceOf(StartOverException.class);

        HandFollower reloaded = new HandFollower(rig, firestore);
        reloaded.stream();
        Instant beforeReload = reloaded.position;
        rig.engine("home", Rig.Tap.before("read", () -> reloaded.stream(reloaded.set("orders/c", Map.of("n", 2)))))
                .run(RunOptions.DEFAULT.withReload(true).withConfirmed(true), event -> {});
        assertThat(tails()).isEmpty();
        HandFollower last = new HandFollower(rig, firestore);
        assertThat(last.position).isEqualTo(beforeReload);

        last.stream(last.set("orders/c", Map.of("n", 3)));
        List<Artifact> artifacts = rig.tidemark().artifacts();
        rig.tidemark()
                .remove(artifacts.stream()
                        .filter(artifact -> artifact.kind() == Artifact.Kind.STATE)
                        .toList());
        assertThat(history("orders_latest")).containsExactly("a=1", "c=3");
        rig.tidemark().remove(artifacts);
        assertThat(rig.tables()).isEmpty();
    }

    @Test
    void viewsShowWhatAFoldWouldLeaveWhereDocumentsShareAKeyAndALostTailMovesNoPosition() {
        rig.settings = "cursor: at\nkey: n";
        rig.run();
        HandFollower follower = new HandFollower(rig, firestore);
        follower.stream(
                follower.set("orders/old", Map.of("n", 1, "at", stamp(T.minusSeconds(60)))),
                follower.set("orders/other", Map.of("n", 2, "at", stamp(T))));
        assertThat(history("orders_latest")).containsExactly("b=1", "other=2");
        assertThat(follower.fold()).isOne();

        Instant folded = follower.position;
        follower.stream(follower.set("orders/c", Map.of("n", 3, "at", stamp(T))));
        String dropped = tails().get(0);
        follower.stream(follower.set("orders/d", Map.of("n", 4, "at", stamp(T), "note", "x")));
        rig.execute("DROP TABLE " + dropped);

        assertThat(new HandFollower(rig, firestore).position).isEqualTo(folded);
        assertThat(history("orders_latest")).containsExactly("b=1", "other=2");
    }

    /** What a fold bills must not grow with an {@code append} table, and must not hold a {@code merge} table twice. */
    @ParameterizedTest
    @CsvSource({"append, 0", "merge, 1.2"})
    void aFoldBillsLittleOfTheTable(String mode, double share) {
        rig.destination = "mode: " + mode;
        IntStream.range(0, 20).forEach(i -> rig.set("orders/o" + i, Map.of("n", i, "text", "x".repeat(1_000))));
        rig.run();
        HandFollower follower = new HandFollower(rig, firestore);
        long tableBytes = rig.describe("orders").orElseThrow().bytes();
        google.clearBill();

        follower.stream(follower.set("orders/a", Map.of("n", 2)), follower.delete("orders/b"));
        assertThat(follower.fold()).isEqualTo(2);

        Bill bill = google.bill();
        assertThat(bill.charges().stream()
                        .mapToDouble(charge -> charge.bytes().getOrDefault(rig.dataset + ".orders", 0L))
                        .sum())
                .isLessThanOrEqualTo(share * tableBytes);
        assertThat(bill.charges()).hasSizeLessThanOrEqualTo(11);
    }

    @Test
    void pruningFoldsFirstSoThatNoTailKeepsWhatHasExpired() {
        rig.settings = "retain: {history: 1h, deleted: 1h}";
        rig.run();
        HandFollower follower = new HandFollower(rig, firestore);
        follower.stream(follower.set("orders/a", Map.of("n", 2)), follower.delete("orders/b"));
        Instant later = Instant.now().plus(Duration.ofHours(3));
        Rig.Tap clock = (method, arguments, call) -> method.equals("now") ? later : call.get();

        new Pruner(rig.session(clock).table(), Events.unheard()).pruneIfDue(later);

        assertThat(history("_tidemark_rows_orders")).containsExactly("a=2");
        assertThat(tails()).isEmpty();
    }

    @Test
    void aFollowerThatAlwaysHasAFoldDueStillPrunesAndDropsATailOnlyAfterItHasLeftTheViews() {
        rig.run();
        HandFollower follower = new HandFollower(rig, firestore);
        follower.stream(follower.set("orders/a", Map.of("n", 2)));
        String first = tails().get(0);
        follower.stream(follower.set("orders/a", Map.of("n", 3, "note", "x")));
        List<List<String>> tailsAtPruning = new CopyOnWriteArrayList<>();
        List<String> shown = new CopyOnWriteArrayList<>();
        Runnable prune = () -> {
            if (shown.isEmpty()) {
                shown.addAll(history("_tidemark_rows_orders"));
            }
            tailsAtPruning.add(tails());
        };

        try (HandTail tail = follower.tail) {
            Awaitility.await().atMost(Duration.ofMinutes(1)).until(() -> {
                tail.tend(prune);
                return tailsAtPruning.stream().anyMatch(tails -> !tails.contains(first));
            });
        }

        assertThat(tailsAtPruning.get(0)).contains(first);
        assertThat(shown).containsOnlyOnce("a=2");
    }

    @Test
    void aTailThatIsOvertakenByAWiderOneOrLostTakesNothingFromTheOthers() {
        rig.run();
        AtomicReference<HandFollower> follower = new AtomicReference<>();
        follower.set(new HandFollower(rig, firestore, Rig.Tap.before("createStaging", () -> {
            follower.get().stream(follower.get().set("orders/a", Map.of("n", 2)));
            follower.get().stream(follower.get().set("orders/a", Map.of("n", 3, "note", "x")));
        })));
        assertThatThrownBy(follower.get()::stream).hasMessageContaining("while the follower was starting a tail");
        State state = rig.inWarehouse(warehouse -> new StateTable(warehouse).read());
        assertThat(state.columns().columns()).extracting(Column::name).contains("note");

        rig.execute("DROP TABLE " + state.tails().all().get(1).table());
        new HandFollower(rig, firestore);
        assertThat(history("orders")).containsExactly("a=1", "a=2", "b=1");
    }

    @Test
    @Tag("slow")
    void newFieldsInAWideTableNeverOutgrowTheView() {
        rig.settings = "cursor: at\nkey: n";
        rig.set(
                "orders/a",
                IntStream.range(0, 200).boxed().collect(toMap(i -> i == 0 ? "n" : "f".repeat(250) + i, i -> 0)));
        rig.run();
        HandFollower follower = new HandFollower(rig, firestore);
        for (int n = 2; n <= 4; n++) {
            follower.stream(follower.set("orders/c" + n, Map.of("n", n, "at", stamp(T), "new" + n, true)));
        }
        assertThat(history("orders_latest")).contains("c2=2", "c3=3", "c4=4");
    }

    @Test
    void aReloadDropsAFoldedTailThatWasLeftBehind() {
        rig.run();
        HandFollower follower = new HandFollower(rig, firestore, Rig.Tap.before("drop", () -> {
            throw TidemarkException.stopped();
        }));
        follower.stream(follower.set("orders/a", Map.of("n", 2)));
        assertThatThrownBy(follower::fold).isInstanceOf(TidemarkException.class);
        assertThat(tails()).hasSize(1);

        rig.attempt(RunOptions.DEFAULT.withReload(true).withConfirmed(true));
        assertThat(tails()).isEmpty();
    }

    @Test
    void theRowsOfRunsDoNotPassForStreamedOnesInAChangelogThatWasOnceFollowed() {
        rig.table = "orders_raw_changelog";
        rig.destination = "layout: firebase";
        rig.run();
        new HandFollower(rig, firestore).delete("orders/b");
        rig.execute("UPDATE _tidemark_orders_raw_changelog SET tails = '[]', tails_id = '"
                + RunIds.stamp(Instant.now().minus(Duration.ofHours(2))) + "' WHERE TRUE");

        assertThat(rig.attempt(RunOptions.DEFAULT.withReload(true).withConfirmed(true))
                        .failure()
                        .problem())
                .contains("will not rename");
        rig.tidemark().erase(List.of("orders/b"));
        assertThat(rig.values("SELECT document_id FROM orders_raw_changelog")).containsExactly("a");
    }

    private List<String> history(String from) {
        return rig.rows("SELECT _id, n FROM " + from + " ORDER BY _id, _read_at").stream()
                .map(row -> row.get(0) + "=" + row.get(1))
                .toList();
    }

    private List<String> tails() {
        return rig.tables().stream()
                .filter(table -> table.startsWith("_tidemark_tail_"))
                .toList();
    }
}
