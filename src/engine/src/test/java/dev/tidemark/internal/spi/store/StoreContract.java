package dev.tidemark.internal.spi.store;

import static dev.tidemark.internal.spi.warehouse.Failures.assertFails;
import static dev.tidemark.internal.spi.warehouse.Failures.assertStopsWhenInterrupted;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tidemark.api.CheckReport.Finding;
import dev.tidemark.api.CheckReport.Outcome;
import dev.tidemark.api.TidemarkException.Kind;
import dev.tidemark.internal.spi.warehouse.Threads;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What every {@link Store} does. */
public abstract class StoreContract {
    protected Store store;

    /** A store at an address that is new for each test, and the same within one. */
    protected abstract Store open();

    /** Whether an upload fails if its name is in use after all. */
    protected boolean guardsUploads() {
        return true;
    }

    @BeforeEach
    void openStore() {
        store = open();
    }

    @AfterEach
    void closeStore() {
        store.close();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2 << 20, (5 << 20) + 17})
    void anObjectAppearsWholeAtCommit(int size) throws IOException {
        byte[] content = noise(size);
        try (Store.Upload upload = store.create("run/a.json.gz")) {
            for (int at = 0; at < size; at += 70_001) {
                upload.write(content, at, Math.min(70_001, size - at));
            }
            upload.flush();
            assertThat(store.list("run/")).isEmpty();
            upload.commit();
        }
        assertThat(store.list("run/")).containsExactly("run/a.json.gz");
        assertThat(read("run/a.json.gz")).isEqualTo(content);
    }

    @ParameterizedTest
    @ValueSource(ints = {10, 5 << 20})
    void anUploadClosedWithoutCommitLeavesNothing(int size) throws IOException {
        try (Store.Upload upload = store.create("run/a")) {
            upload.write(noise(size));
        }
        assertThat(store.list("run/")).isEmpty();
        assertThat(store.get("run/a")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(ints = {10, 3 << 20})
    void anUploadNeverReplacesAnObject(int size) {
        assumeTrue(guardsUploads());
        store.putIfAbsent("run/a", "first");
        assertFails(Kind.UNAVAILABLE, () -> write("run/a", noise(size))).contains("exists already");
        assertThat(store.get("run/a")).contains("first");
    }

    @Test
    void theFirstWriterWins() {
        assertThat(store.putIfAbsent("run/plan.json", "şehir 名前")).isEqualTo("şehir 名前");
        assertThat(store.putIfAbsent("run/plan.json", "second")).isEqualTo("şehir 名前");
        assertThat(store.get("run/plan.json")).contains("şehir 名前");
    }

    @Test
    void writersAtOnceAgreeOnOneContent() {
        List<String> answers = Threads.atOnce(6, writer -> {
            try (Store own = open()) {
                return own.putIfAbsent("run/plan.json", "writer " + writer);
            }
        });
        assertThat(answers).containsOnly(store.get("run/plan.json").orElseThrow());
    }

    @Test
    void listsEverythingBelowAPrefixAndNothingBesideIt() {
        List.of("run/b/2", "run/a", "run2/c", "other").forEach(name -> store.putIfAbsent(name, ""));
        assertThat(store.list("run/")).containsExactly("run/a", "run/b/2");
        assertThat(store.list("none/")).isEmpty();
    }

    @Test
    void listsTheTopWithoutWhatIsBelow() {
        List.of("part-1", "part-2/below", "other").forEach(name -> store.put(name, ""));
        assertThat(store.listTop("part-")).containsExactly("part-1");
        assertThat(store.listTop("")).containsExactlyInAnyOrder("part-1", "other");
    }

    @Test
    void putReplaces() {
        store.put("run/a", "first");
        store.put("run/a", "şehir");
        assertThat(store.get("run/a")).contains("şehir");
    }

    @Test
    void deletesWhatIsThereAndPassesOverTheRest() {
        List.of("run/a", "run/b").forEach(name -> store.putIfAbsent(name, "x"));
        store.delete(List.of("run/gone", "run/a", "never/was"));
        assertThat(store.list("run/")).containsExactly("run/b");
    }

    @Test
    void deletingLeavesAnUploadInProgressAlone() throws IOException {
        store.putIfAbsent("run/old", "x");
        try (Store.Upload upload = store.create("run/new")) {
            upload.write('y');
            store.delete(List.of("run/old"));
            upload.commit();
        }
        assertThat(store.get("run/new")).contains("y");
    }

    @Test
    void aMissingObjectCannotBeOpened() {
        assertFails(Kind.UNAVAILABLE, () -> store.open("run/gone")).contains("run", "gone");
    }

    @Test
    void anInterruptEndsAWrite() {
        assertStopsWhenInterrupted(() -> {
            Thread.currentThread().interrupt();
            write("run/a", noise(100));
        });
        assertThat(store.list("run/")).isEmpty();
    }

    @Test
    void checkPasses() {
        // A real bucket has soft delete unless its owner has turned it off.
        assertThat(store.check())
                .filteredOn(finding -> !StoreCode.SOFT_DELETE.id().equals(finding.code()))
                .extracting(Finding::outcome)
                .containsOnly(Outcome.OK);
    }

    protected void write(String name, byte[] content) throws IOException {
        try (Store.Upload upload = store.create(name)) {
            upload.write(content);
            upload.commit();
        }
    }

    protected byte[] read(String name) throws IOException {
        try (InputStream in = store.open(name)) {
            return in.readAllBytes();
        }
    }

    protected static byte[] noise(int size) {
        byte[] bytes = new byte[size];
        new Random(size).nextBytes(bytes);
        return bytes;
    }
}
