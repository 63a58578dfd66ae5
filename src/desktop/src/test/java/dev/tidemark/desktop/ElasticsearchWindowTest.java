package dev.tidemark.desktop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.api.RunSummary;
import dev.tidemark.desktop.ui.Banner;
import dev.tidemark.desktop.ui.FindingsList;
import dev.tidemark.testkit.FaultProxy;
import dev.tidemark.testkit.data.Orders;
import dev.tidemark.testkit.elasticsearch.Account;
import dev.tidemark.testkit.elasticsearch.ElasticsearchServer;
import dev.tidemark.workbench.connections.Connection;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.secrets.Keychain;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class ElasticsearchWindowTest {
    private static final int DOCUMENTS = 1_200;
    private static final String MAPPING = "{\"mappings\": {\"properties\": {\"updatedAt\": {\"type\": \"date\"}}}}";
    private static final String COUNTS = "SELECT count(*) || '/' || count(DISTINCT _key) FROM orders";

    @TempDir
    Path home;

    @Test
    void connectsAfterAWrongPasswordThenPicksPreviewsAndRuns() throws Exception {
        Desk desk = new Desk(home, Keychain.inMemory());
        try (ElasticsearchServer server = ElasticsearchServer.startSecured();
                Pilot pilot = new Pilot(desk);
                InputOutput io = new InputOutput(home)) {
            fill(server, "orders");
            pilot.click("#connect");
            pilot.click("Elasticsearch");
            pilot.fill("#name", "search");
            pilot.fill("#url", "not an address");
            pilot.see("Write an address such as");
            pilot.fill("#url", server.endpoint());
            pilot.fill("#caCertificate", server.authority().certificate().toString());
            pilot.fill("#user", Account.EXPORTER.user());
            pilot.fill("#password", "guessed-wrong");
            pilot.click("#saveConnection");
            pilot.see("Save anyway");
            FindingsList findings = pilot.find("#testResult", FindingsList.class);
            assertThat(pilot.get(() -> findings.getChildren().get(0).getAccessibleText()))
                    .contains("password")
                    .doesNotContain("guessed-wrong", "Exception");
            assertThat(desk.workbench().connections().list()).isEmpty();

            pilot.fill("#password", Account.EXPORTER.password());
            pilot.click("#saveConnection");
            pilot.seeNoDialog();
            pilot.see("1,200");
            pilot.tick("orders");
            pilot.click("#exportTicked");
            pilot.click("#addDestination");
            pilot.click("DuckDB");
            pilot.fill("#name", "local");
            pilot.fill("#path", "local.duckdb");
            pilot.click("#saveConnection");
            pilot.see("updatedAt");
            pilot.click("#create");
            pilot.see("Documents to read | 1,200");
            assertThat(home.resolve("local.duckdb")).doesNotExist();

            pilot.click("#run");
            pilot.seeRow("orders", "Succeeded", "1,200");
            pilot.seeRow("Batch 1", "Loaded");
            pilot.seeRow("Load job 1", "Loaded");
            pilot.seeNotification("published 1,200");
            pilot.see("Watermark | 1 Jan 00:19 UTC");

            assertThat(io.threads())
                    .contains("window-files", "window-worker")
                    .doesNotContain(pilot.get(() -> Thread.currentThread().getName()));
            assertThat(desk.value(desk.workbench().exports().find("orders"), COUNTS))
                    .isEqualTo("1200/1200");
            assertThat(desk.read(ExportRef.of(desk.workbench().connections().file())))
                    .contains("${keychain:")
                    .doesNotContain(Account.EXPORTER.password());
        }
    }

    @Test
    void stopsAndResumesFromTheStagedBatches() throws Exception {
        Desk desk = new Desk(home, Keychain.inMemory());
        try (FaultProxy proxy = FaultProxy.to(ElasticsearchServer.shared().endpoint())) {
            ExportRef export = export(desk, proxy.endpoint());
            try (Pilot pilot = new Pilot(desk)) {
                pilot.see("Documents to read | 1,200");
                proxy.on(request -> hasStagedABatch()).hang();
                pilot.click("#run");
                pilot.seeRow("Batch 2", "Reading");
                pilot.click("Plan");
                pilot.click("#stop");
                pilot.seeRow("orders", "Stopped");

                proxy.reset();
                pilot.click("#resumeRun");
                pilot.seeRow("orders", "Succeeded");
            }
            assertResumed(desk, export);
        }
    }

    @Test
    void explainsAServerThatDiesInMidRunAndResumesAtItsNewAddress() throws Exception {
        Desk desk = new Desk(home, Keychain.inMemory());
        try (FaultProxy proxy = FaultProxy.to(ElasticsearchServer.shared().endpoint())) {
            ExportRef export = export(desk, proxy.endpoint());
            try (Pilot pilot = new Pilot(desk)) {
                pilot.see("Documents to read | 1,200");
                proxy.on(request -> hasStagedABatch()).die();
                pilot.click("#run");
                pilot.seeRow("orders", "Failed");
                Banner outcome = pilot.find("#runOutcome", Banner.class);
                assertThat(pilot.get(outcome::getAccessibleText))
                        .contains(URI.create(proxy.endpoint()).getAuthority())
                        .doesNotContain("Exception");

                pilot.menu("Connections…");
                pilot.click("#editConnection");
                pilot.fill("#url", ElasticsearchServer.shared().endpoint());
                pilot.click("#saveConnection");
                pilot.click("Close");
                pilot.click("#resumeRun");
                pilot.seeRow("orders", "Succeeded");
            }
            assertResumed(desk, export);
        }
    }

    private boolean hasStagedABatch() {
        try (Stream<Path> files = Files.walk(home.resolve("staged"))) {
            return files.anyMatch(file -> file.toString().contains("manifest-"));
        } catch (IOException | UncheckedIOException e) {
            return false;
        }
    }

    private static void assertResumed(Desk desk, ExportRef export) {
        RunSummary summary = desk.workbench().history().of(export, 1).get(0).summary();
        assertThat(summary.resumed()).isTrue();
        assertThat(summary.read()).isBetween(1L, DOCUMENTS - 1L);
        assertThat(desk.value(export, COUNTS)).isEqualTo("1200/1200");
    }

    private static ExportRef export(Desk desk, String url) {
        String index = ElasticsearchServer.uniqueName("orders");
        fill(ElasticsearchServer.shared(), index);
        desk.connect("search", new Connection.Type("elasticsearch"), Map.of("url", url));
        return desk.export("orders", """
                source: {connection: search, index: %s}
                cursor: {field: updatedAt}
                staging: ../staged
                destination: {type: duckdb, path: ../local.duckdb, table: orders}
                batch: {documents: 400}
                readers: 1
                """.formatted(index));
    }

    private static void fill(ElasticsearchServer server, String index) {
        server.createIndex(index, MAPPING);
        server.bulk(index, DOCUMENTS, Orders::json);
        server.refresh(index);
    }
}
