package dev.tidemark.exports;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.cloud.firestore.Firestore;
import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.Iterables;
import com.google.common.collect.Multiset;
import dev.tidemark.api.CommonCode;
import dev.tidemark.api.RunEvent;
import dev.tidemark.api.RunOptions;
import dev.tidemark.api.RunSummary;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.document.ColumnType;
import dev.tidemark.internal.follow.Change;
import dev.tidemark.internal.follow.StartOverException;
import dev.tidemark.internal.schema.Column;
import dev.tidemark.internal.spi.source.FeedPosition;
import dev.tidemark.internal.spi.warehouse.TableName;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A follower's side of the publish, by a flush or by a fold. The listener has tests of its own. */
class FlushTest extends OnBothWarehouses {
    private Firestore firestore;

    @BeforeEach
    void fillSource() {
        firestore = rig.firestore("orders");
        rig.set("orders/a", Map.of("n", 1, "at", stamp(T), "box", Map.of("w", 1)));
        rig.set("orders/b", Map.of("n", 1, "at", stamp(T)));
    }

    @Test
    void appendKeepsEveryChangeOnceAndLeavesTheRunsStateAlone() {
        rig.settings = "cursor: at";
        rig.run();
        String runState = "SELECT run_id, watermark, published, published_at FROM _tidemark_orders";
        List<List<Object>> before = rig.rows(runState);
        List<String> sent = new ArrayList<>();
        Multiset<String> operations = ConcurrentHashMultiset.create();
        HandFollower follower = new HandFollower(rig, firestore, (method, arguments, call) -> {
            if (method.equals("transact")) {
                sent.add(arguments[1].toString());
            } else if (Rig.WRITES.contains(method)) {
                Stream.of(arguments)
                        .filter(TableName.class::isInstance)
                        .forEach(table -> operations.add(method + " " + table));
            }
            return call.get();
        });
        Instant start = follower.position;
        Change created = follower.set("orders/c", Map.of("n", 1));
        Change edited = follower.set("orders/c", Map.of("n", 2));
        Change deleted = follower.delete("orders/b");

        assertThat(follower.flush(created, created, edited, deleted, follower.toldAgain(deleted)))
                .isEqualTo(3);
        assertThat(Iterables.getLast(sent))
                .as("nothing in the table can be as new")
                .contains("AS r WHERE FALSE");
        assertThat(follower.flusher.position()).contains(FeedPosition.at(follower.position));

        follower.position = start;
        Change again = follower.toldAgain(deleted);
        assertThat(follower.flush(
                        created, edited, again, follower.set("orders/b", Map.of("n", 3)), follower.delete("orders/b")))
                .isEqualTo(2);
        assertThat(Iterables.getLast(sent))
                .contains(into == Rig.Into.BIGQUERY ? "t._inserted_at >= " : "t._read_at > ");

        assertThat(rig.rows("SELECT _id, n, _deleted FROM orders ORDER BY _id, _read_at"))
                .containsExactly(
                        row("a", 1L, false),
                        row("b", 1L, false),
                        row("b", null, true),
                        row("b", 3L, false),
                        row("b", null, true),
                        row("c", 1L, false),
                        row("c", 2L, false));
        assertThat(operations)
                .as("daily quotas go by table, so no table is loaded or altered twice")
                .doesNotHaveDuplicates()
                .filteredOn(operation -> operation.startsWith("load "))
                .hasSize(2);
        assertThat(rig.count("orders_latest")).isEqualTo(2);
        assertThat(rig.rows(runState)).isEqualTo(before);
        assertThat(rig.tables()).containsExactlyInAnyOrder("orders", "orders_latest", "_tidemark_orders");
        assertThat(rig.staged()).isEmpty();
        assertThat(rig.tidemark().verify().consistent()).isTrue();
    }

    @Test
    void mergeMasksAddsColumnsAndKeepsMisfits() {
        rig.settings = "fields: {exclude: [card], hash: [email], hashKey: '${env:HASH_KEY}'}";
        rig.destination = "mode: merge";
        rig.run();
        HandFollower follower = new HandFollower(rig, firestore);
        long rows = follower.publish(
                follower.set("orders/a", Map.of("n", 2)),
                follower.set("orders/a", Map.of("n", 2.5, "card", "4111", "email", "ann@example.com", "box", "flat")),
                follower.delete("orders/b"));
        rig.events.clear();
        follower.publish(
                follower.set("orders/c", Map.of("box", "round")), follower.set("orders/d", Map.of("box", "tall")));

        assertThat(rows).isEqualTo(2);
        assertThat(rig.rows("SELECT _id, n, LENGTH(email) FROM orders ORDER BY 1"))
                .containsExactly(row("a", 2.5, 64L), row("c", null, null), row("d", null, null));
        assertThat(rig.trees("SELECT _extra FROM orders WHERE _id = 'a'")).containsExactly(Rig.tree("{'box':'flat'}"));
        assertThat(rig.types()).doesNotContainKey("card");
        assertThat(rig.events)
                .as("no stage, and no warning a second time")
                .allMatch(RunEvent.Retrying.class::isInstance);
    }

    @ParameterizedTest
    @ValueSource(strings = {"append", "merge"})
    void aBackfillThatReadEarlierUndoesNothing(String mode) {
        rig.destination = "mode: " + mode;
        rig.run();
        HandFollower follower = new HandFollower(rig, firestore);
        rig.set("orders/a", Map.of("n", 2));
        rig.set("orders/late", Map.of("n", 1));
        rig.set("orders/unheard", Map.of("n", 1, "box", Map.of("w", 2, "d", 3)));

        RunSummary backfill = rig.run(after(
                "read",
                () -> follower.publish(
                        follower.set("orders/a", Map.of("n", 3.5, "box", Map.of("h", 4), "note", "x")),
                        follower.delete("orders/late"),
                        follower.set("orders/new", Map.of("n", 1)))));
        follower.publish(follower.set("orders/b", Map.of("n", 5, "box", Map.of("d", 6))));

        assertThat(backfill.published()).isEqualTo(1);
        assertThat(rig.rows("SELECT _id, n, box.h, box.d, note FROM "
                        + (mode.equals("merge") ? "orders" : "orders_latest") + " ORDER BY 1"))
                .containsExactly(
                        row("a", 3.5, 4L, null, "x"),
                        row("b", 5.0, null, 6L, null),
                        row("new", 1.0, null, null, null),
                        row("unheard", 1.0, null, 3L, null));
    }

    @Test
    void aScanEndsNoDocumentThatCameAfterItsEmptyBatchAndNoneTwice() {
        rig.settings = "readers: 1\nbatch: {documents: 2}";
        "cdefghijkl".chars().forEach(id -> rig.set("orders/" + (char) id, Map.of("n", 1)));
        rig.run();
        HandFollower follower = new HandFollower(rig, firestore);
        List<Change> waiting = new ArrayList<>();

        rig.run(Rig.Tap.before(
                        "read",
                        () -> follower.publish(Stream.of("a", "b", "c", "d")
                                .map(id -> follower.delete("orders/" + id))
                                .toArray(Change[]::new)))
                .over(after("read", () -> {
                    follower.publish(follower.set("orders/0new", Map.of("n", 1)));
                    waiting.add(follower.delete("orders/l"));
                })));

        assertThat(follower.publish(waiting.get(0))).isZero();
        assertThat(rig.values("SELECT _id FROM orders WHERE _deleted ORDER BY 1"))
                .containsExactly("a", "b", "c", "d", "l");
    }

    @Test
    void aBackfillNeverSharesAColumnWithAnotherField() {
        rig.run();
        HandFollower follower = new HandFollower(rig, firestore);
        rig.set("orders/a", Map.of("plan-tier", "dash"));

        RunSummary clashed = rig.attempt(after(
                "read", () -> follower.publish(follower.set("orders/b", Map.of("plan:tier", "colon")))));
        rig.run();

        assertThat(clashed.failure().problem()).contains("a follower gave");
        assertThat(rig.rows("SELECT plan_tier, plan_tier_2 FROM orders_latest ORDER BY _id"))
                .containsExactly(row(null, "dash"), row("colon", null));
    }

    @Test
    void aLostReplyRepeatsNothingAndTheNewestFollowerWins() {
        rig.run();
        AtomicBoolean loseReply = new AtomicBoolean();
        HandFollower first = new HandFollower(rig, firestore, (method, arguments, call) -> {
            Object result = call.get();
            if (method.equals("transact") && loseReply.getAndSet(false)) {
                throw CommonCode.SERVICE_ERROR.transientFailure("The reply was lost.", null);
            }
            return result;
        });
        loseReply.set(true);
        assertThat(first.flush(first.set("orders/a", Map.of("n", 2)))).isEqualTo(1);

        HandFollower second = new HandFollower(rig, firestore);

        assertThat(second.position).isEqualTo(first.position);
        assertThatThrownBy(() -> first.flush(first.set("orders/a", Map.of("n", 3))))
                .isInstanceOfSatisfying(
                        TidemarkException.class, e -> assertThat(e.kind()).isEqualTo(TidemarkException.Kind.SUPERSEDED))
                .hasMessageContaining("Another follower");
        assertThat(rig.values("SELECT n FROM orders WHERE _id = 'a' ORDER BY 1"))
                .containsExactly(1L, 2L);
    }

    @Test
    void aReloadSendsTheFollowerBackAndAnEmptyTableHasNoPosition() {
        rig.run();
        HandFollower follower = new HandFollower(rig, firestore);
        Instant beforeReload = follower.position;

        Rig.succeeded(rig.engine("home", after("read", () -> follower.flush(follower.delete("orders/b"))))
                .run(RunOptions.DEFAULT.withReload(true), event -> {}));

        assertThatThrownBy(follower::flush)
                .isInstanceOf(StartOverException.class)
                .hasMessageContaining("built anew");
        assertThat(follower.flusher.claim(FeedPosition.at(follower.position)).time())
                .isEqualTo(beforeReload);

        rig.execute("DELETE FROM orders WHERE TRUE");
        assertThatThrownBy(follower::flush)
                .isInstanceOf(StartOverException.class)
                .hasMessageContaining("empty");
        assertThat(follower.flusher.position()).isEmpty();
    }

    @Test
    void ofDocumentsThatShareAKeyTheGreatestCursorStands() {
        rig.settings = "cursor: at\nkey: n";
        rig.run();
        HandFollower follower = new HandFollower(rig, firestore);

        long rows = follower.flush(
                follower.set("orders/old", Map.of("n", 1, "at", stamp(T.minusSeconds(60)))),
                follower.set("orders/other", Map.of("n", 2, "at", stamp(T))),
                follower.delete("orders/a"));

        assertThat(rows).isEqualTo(1);
        assertThat(rig.rows("SELECT _key, _id FROM orders_latest ORDER BY 1"))
                .containsExactly(row("1", "b"), row("2", "other"));
    }

    @Test
    void rowsOfAnotherToolAreEditedAndRemovedByTheirId() {
        rig.settings = "cursor: at\nkey: _id\nfields: {rename: {_id: id}}";
        rig.destination = "mode: merge";
        rig.create(Column.of("id", ColumnType.STRING), Column.of("at", ColumnType.TIMESTAMP));
        String time = dialect().time(T, ColumnType.TIMESTAMP);
        rig.execute("INSERT INTO orders VALUES ('a', " + time + "), ('b', " + time + ")");
        assertThat(rig.run().published()).isZero();
        HandFollower follower = new HandFollower(rig, firestore);

        follower.publish(follower.set("orders/a", Map.of("n", 2, "at", stamp(T))), follower.delete("orders/b"));

        assertThat(rig.rows("SELECT id, n FROM orders")).containsExactly(row("a", 2L));
    }

    /** Runs the action once, just after the first call of the method. */
    private static Rig.Tap after(String name, Runnable action) {
        AtomicBoolean done = new AtomicBoolean();
        return (method, arguments, call) -> {
            Object result = call.get();
            if (method.equals(name) && !done.getAndSet(true)) {
                action.run();
            }
            return result;
        };
    }
}
