package dev.tidemark.exports;

import static dev.tidemark.exports.OnBothWarehouses.row;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.Resources;
import dev.tidemark.api.RunSummary;
import dev.tidemark.internal.spi.store.Store;
import dev.tidemark.internal.support.Json;
import dev.tidemark.testkit.google.GoogleServer;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Opens what the first release stored: a table with its state, and a run that was staged but not loaded. The fixtures
 * never change. If one stops working, the product needs a migration.
 */
class FormatOneTest {
    static final String SETTINGS =
            "cursor: at\ndeleted: {field: gone, equals: true}\nfields: {hash: [email], hashKey: '${env:HASH_KEY}'}";

    private Rig rig;
    private String tables;
    private Map<String, String> staged;

    @BeforeEach
    void readFixtures(@TempDir Path folder) throws IOException {
        GoogleServer.shared().reset();
        rig = new Rig(Rig.Into.BIGQUERY, folder, "format_one");
        rig.settings = SETTINGS;
        rig.write("data.jsonl", fixture("source.jsonl"));
        tables = fixture("tables.sql");
        staged = Json.MAPPER.readerForMapOf(String.class).readValue(fixture("staged.json"));
    }

    @Test
    void stagedWorkIsFinishedAndItsVersionsStillMatch() throws IOException {
        install();
        RunSummary resumed = rig.run();
        assertThat(List.of(resumed.resumed(), resumed.read(), resumed.published()))
                .containsExactly(true, 0L, 2L);
        assertThat(rig.rows("SELECT id, price, plan_tier_2, tags FROM orders_latest ORDER BY id"))
                .containsExactly(
                        row("a", 1.0, "x", List.of()),
                        row("b", 2.0, null, List.of()),
                        row("c", 3.5, "y", List.of("new")));
        assertThat(rig.tidemark().verify().consistent()).isTrue();
    }

    @Test
    void aReleasedTableIsMigratedAndItsHashesStay() throws IOException {
        install();
        List<Object> hashes = rig.values("SELECT email FROM orders ORDER BY _key");
        rig.settings = SETTINGS.replace("{hash: [email]", "{rename: {email: mail}, exclude: [price], hash: [email]");

        Stored.migrate(rig);

        assertThat(rig.values("SELECT mail FROM orders ORDER BY _key")).isEqualTo(hashes);
        assertThat(rig.types()).doesNotContainKey("price");
        assertThat(rig.staged()).isEmpty();
        assertThat(rig.run().resumed()).isFalse();
        assertThat(rig.tidemark().verify().consistent()).isTrue();
    }

    @Test
    void aNewerStateIsRefused() throws IOException {
        install();
        rig.execute("UPDATE _tidemark_orders SET format_version = 3 WHERE TRUE");
        assertThat(rig.refusal()).contains("format version 3", "Upgrade Tidemark");
    }

    @ParameterizedTest
    @ValueSource(strings = {"/plan.json", "/manifest-"})
    void newerStagedWorkIsRefused(String object) throws IOException {
        staged.replaceAll(
                (name, content) -> name.contains(object) ? content.replace("\"format\":1", "\"format\":3") : content);
        install();
        assertThat(rig.refusal()).contains(object, "format version 3", "Upgrade Tidemark");
    }

    private void install() throws IOException {
        GoogleServer.shared().execute(tables);
        try (Store store = rig.store()) {
            for (Map.Entry<String, String> object : staged.entrySet()) {
                try (Store.Upload upload = store.create(object.getKey())) {
                    OutputStream out = object.getKey().endsWith(".gz") ? new GZIPOutputStream(upload) : upload;
                    out.write(object.getValue().getBytes(UTF_8));
                    if (out instanceof GZIPOutputStream gzip) {
                        gzip.finish();
                    }
                    upload.commit();
                }
            }
        }
    }

    private static String fixture(String name) throws IOException {
        return Resources.toString(FormatOneTest.class.getResource("format-1/" + name), UTF_8);
    }
}
