package dev.tidemark.internal.connector.local;

import static dev.tidemark.internal.spi.warehouse.Failures.assertFails;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.api.CheckReport.Finding;
import dev.tidemark.api.CheckReport.Outcome;
import dev.tidemark.api.TidemarkException.Kind;
import dev.tidemark.internal.spi.store.Store;
import dev.tidemark.internal.spi.store.StoreContract;
import dev.tidemark.internal.spi.store.StoreRole;
import dev.tidemark.internal.spi.warehouse.Threads;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class LocalStoreTest extends StoreContract {
    @TempDir
    Path temp;

    @Override
    protected Store open() {
        return new LocalStore(root());
    }

    private Path root() {
        return temp.resolve("staging area");
    }

    @Test
    void onlyWritingCreatesTheFolder() {
        store.list("run/");
        store.get("run/a");
        store.check();
        store.delete(List.of("run/a"));
        assertThat(temp).isEmptyDirectory();
    }

    @Test
    @EnabledOnOs({OS.LINUX, OS.MAC})
    void filesArePrivate() throws IOException {
        store.putIfAbsent("run/a", "x");
        assertThat(Files.getPosixFilePermissions(Path.of(store.locate("run/a"))))
                .isEqualTo(PosixFilePermissions.fromString("rw-------"));
        assertThat(Files.getPosixFilePermissions(root())).isEqualTo(PosixFilePermissions.fromString("rwx------"));
    }

    @Test
    void deletingTidiesEmptyFoldersAndWhatAKilledProcessLeft() throws IOException {
        store.putIfAbsent("run/batch/a", "x");
        try (OtherProcess other = new OtherProcess("upload", root())) {
            store.delete(List.of("run/batch/a"));
            assertThat(root().resolve(PrivateDrafts.FOLDER)).isNotEmptyDirectory();
            assertThat(store.list("")).isEmpty();
            other.kill();
        }
        store.delete(List.of("run/batch/a"));
        assertThat(root()).isEmptyDirectory();
    }

    @Test
    void tidyingDisturbsNoWriter() {
        Threads.atOnce(4, writer -> {
            for (int i = 0; i < 100; i++) {
                String name = "run/batch/" + writer;
                assertThat(store.putIfAbsent(name, "v" + i)).isEqualTo("v" + i);
                assertThat(store.list("run/")).contains(name);
                store.delete(List.of(name));
            }
            return writer;
        });
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void aFullDiskIsSaidPlainly() throws IOException {
        try (FileChannel full = FileChannel.open(Path.of("/dev/full"), WRITE)) {
            DraftFiles.Draft draft = new DraftFiles.Draft(temp.resolve("draft"), full);
            LocalUpload upload = new LocalUpload(
                    new PrivateDrafts(root()), draft, root().resolve("a"), new FolderErrors(root(), StoreRole.STAGING));
            assertFails(Kind.UNAVAILABLE, () -> upload.write(noise(1 << 20))).contains("is full", "Free some space");
        }
    }

    @Test
    void aFileInTheFoldersPlaceIsNamed() throws IOException {
        Files.createFile(root());
        assertFails(Kind.NEEDS_FIX, () -> store.putIfAbsent("run/a", "x")).contains("is a file, not a folder");
        assertThat(store.check()).extracting(Finding::outcome).containsExactly(Outcome.FAILED);
    }

    @Test
    void aNameCannotLeaveTheFolder() throws IOException {
        Path outside = Files.createFile(temp.resolve("outside"));
        assertFails(Kind.NEEDS_FIX, () -> store.delete(List.of("../outside")));
        assertThat(outside).exists();
    }
}
