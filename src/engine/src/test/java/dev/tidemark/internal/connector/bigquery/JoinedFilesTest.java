package dev.tidemark.internal.connector.bigquery;

import static dev.tidemark.internal.spi.warehouse.Failures.assertFails;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.api.TidemarkException.Kind;
import dev.tidemark.internal.connector.local.LocalStore;
import dev.tidemark.internal.spi.store.Store;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.util.List;
import org.junit.jupiter.api.Test;

class JoinedFilesTest extends StandInFixture {
    @Override
    protected Store openStore() {
        return new LocalStore(folder.resolve("staged"));
    }

    @Test
    void filesTooLargeForOneGzipFileGoUncompressed() {
        ByteArrayOutputStream upload = new ByteArrayOutputStream();
        JoinedFiles.write(store, List.of(file("{'n':1}"), file("{'n':2}")), upload, 30);
        assertThat(upload.toString(UTF_8)).isEqualTo("{\"n\":1}\n{\"n\":2}\n");
    }

    @Test
    void aDamagedFileAsksForARestart() {
        store.putIfAbsent("run/damaged", "not gzip");
        List<String> files = List.of(file("{}"), "run/damaged");
        assertFails(Kind.NEEDS_FIX, () -> JoinedFiles.write(store, files, OutputStream.nullOutputStream(), 1000))
                .contains("Restart the export");
    }
}
