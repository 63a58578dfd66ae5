package dev.tidemark.exports;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.cloud.firestore.Firestore;
import com.google.common.util.concurrent.Futures;
import dev.tidemark.testkit.firestore.LocalFirestore;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Follows a collection whose documents hold a number {@code n}. Rows are written as {@code a=1}, or {@code a gone}. */
abstract class FollowFixture {
    Rig rig;
    final Rig.Into into;
    private final LocalFirestore server;
    private final List<Followed> followers = new ArrayList<>();
    Firestore client;
    private String mode;

    FollowFixture(LocalFirestore server, Rig.Into into) {
        this.into = into;
        this.server = server;
    }

    @BeforeEach
    void openRig(@TempDir Path folder) {
        rig = new Rig(into, folder);
        client = server.client(rig.project);
        rig.source = "{type: firestore, project: %s, collection: orders, emulator: '%s'}"
                .formatted(rig.project, server.hostAndPort());
        export("append", "cursor: at");
    }

    @AfterEach
    void stopFollowers() {
        followers.forEach(Followed::close);
        client.shutdownNow();
        rig.close();
    }

    void export(String mode, String settings) {
        this.mode = mode;
        rig.destination = "mode: " + mode;
        rig.settings = "flush: 100ms\n" + settings;
    }

    Followed follow() {
        return follow("home", Rig.Tap.NONE);
    }

    Followed follow(String machine, Rig.Tap tap) {
        Followed follower = new Followed(rig.engine(machine, tap));
        followers.add(follower);
        return follower;
    }

    /** The cursor never moves, since a follower must not depend on it. */
    void set(String id, long n) {
        set(id, Map.of("n", n, "at", OnBothWarehouses.stamp(OnBothWarehouses.T)));
    }

    void set(String id, Map<String, ?> fields) {
        LocalFirestore.write(client, Map.of("orders/" + id, fields));
    }

    void create(String... ids) {
        List.of(ids).forEach(id -> set(id, 1));
    }

    void delete(String id) {
        Futures.getUnchecked(client.document("orders/" + id).delete());
    }

    boolean appends() {
        return mode.equals("append");
    }

    void awaitLatest(Followed follower, String... rows) {
        follower.awaitTable(() -> assertThat(latest()).containsExactly(rows));
    }

    List<String> latest() {
        return words("orders_latest");
    }

    List<String> history() {
        return words("orders");
    }

    /** Until the table itself has these rows, which in BigQuery takes a fold. */
    void awaitHistory(Followed follower, String... rows) {
        follower.awaitSlowly(() -> assertThat(history()).containsExactly(rows));
    }

    private List<String> words(String table) {
        return rig.rows("SELECT _id, n, _deleted FROM " + table + " ORDER BY _id, _read_at").stream()
                .map(row -> row.get(0) + ((Boolean) row.get(2) ? " gone" : "=" + row.get(1)))
                .toList();
    }
}
