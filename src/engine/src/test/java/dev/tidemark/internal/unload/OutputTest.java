package dev.tidemark.internal.unload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.reflect.Reflection;
import dev.tidemark.internal.connector.local.LocalStore;
import dev.tidemark.internal.spi.store.Store;
import dev.tidemark.internal.spi.store.StoreRole;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What happens to a folder just as a run is publishing in it. */
class OutputTest {
    private static final String EARLIER = "20260301_060000_00000000";
    private static final String FIRST = "20260302_060000_aaaaaaaa";
    private static final String SECOND = "20260302_060001_bbbbbbbb";

    private Store folder;

    @BeforeEach
    void anEarlierUnload(@TempDir Path path) {
        folder = new LocalStore(path, StoreRole.TARGET);
        Output earlier = new Output(folder, "out", EARLIER);
        earlier.claim();
        earlier.publish(write(earlier, EARLIER));
        earlier.release();
    }

    @Test
    void aRunThatIsTakenOverAsItWritesItsManifestSparesTheEarlierFiles() {
        Output second = new Output(folder, "out", SECOND);
        Output first = new Output(beforeManifest(second::claim), "out", FIRST);
        first.claim();
        UnloadManifest manifest = write(first, FIRST);

        assertThatThrownBy(() -> first.publish(manifest)).hasMessageContaining("taken over");
        first.withdraw(Optional.of(""));

        assertThat(folder.listTop(""))
                .containsExactlyInAnyOrder(file(EARLIER), UnloadManifest.NAME, "_unfinished-" + SECOND + ".json");
        second.publish(write(second, SECOND));
        second.release();
        assertThat(folder.listTop("")).containsExactlyInAnyOrder(file(SECOND), UnloadManifest.NAME, Output.SUCCESS);
    }

    @Test
    void aRunWhoseFileIsGoneSparesTheEarlierFiles() {
        Output first = new Output(beforeManifest(() -> folder.delete(file(FIRST))), "out", FIRST);
        first.claim();
        UnloadManifest manifest = write(first, FIRST);

        assertThatThrownBy(() -> first.publish(manifest)).hasMessageContaining("are gone");
        first.withdraw(Optional.of(""));

        assertThat(folder.listTop("")).contains(file(EARLIER)).doesNotContain(Output.SUCCESS);
    }

    private Store beforeManifest(Runnable meanwhile) {
        return Reflection.newProxy(Store.class, (proxy, method, arguments) -> {
            if (method.getName().equals("put") && arguments[0].equals(UnloadManifest.NAME)) {
                meanwhile.run();
            }
            return method.invoke(folder, arguments);
        });
    }

    private UnloadManifest write(Output output, String run) {
        output.removeMarker();
        folder.put(file(run), "");
        List<UnloadManifest.File> files = List.of(new UnloadManifest.File(file(run), 0, 0, ""));
        return new UnloadManifest(
                1, "orders", run, LocalDate.EPOCH, Instant.EPOCH, "csv", "none", 0, 0, List.of(), files);
    }

    private static String file(String run) {
        return Output.prefix(run) + "0001-00001.csv";
    }
}
