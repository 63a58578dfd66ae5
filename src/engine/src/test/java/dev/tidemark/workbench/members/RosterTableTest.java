package dev.tidemark.workbench.members;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.Impatient;
import dev.tidemark.internal.exportfile.ExportReader;
import dev.tidemark.internal.home.Home;
import dev.tidemark.internal.secret.Secrets;
import dev.tidemark.internal.settings.Export;
import dev.tidemark.internal.settings.ExportSet;
import dev.tidemark.internal.spi.warehouse.Warehouse;
import dev.tidemark.internal.wiring.Connectors;
import dev.tidemark.testkit.google.GoogleServer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RosterTableTest {
    private static final String ODD = "it's \"odd\" \\ `here`\n😀";

    private final GoogleServer google = GoogleServer.shared();

    @Test
    void onlyOneWriterOfAVersionIsKeptAndReadingStartsNoJob(@TempDir Path folder) {
        google.reset();
        google.setDefaultExpiration("raw", Duration.ofDays(1));
        Export template = ((ExportSet) new ExportReader(new Home(folder), Map.of())
                        .readJob("""
                source: {type: firestore, project: shop, collections: "*"}
                destination: {type: bigquery, table: "demo-tidemark.raw.{name}", credentials: none, endpoint: "%s"}
                """.formatted(google.endpoint()), folder.resolve("shop.yaml")))
                .template();
        try (Warehouse warehouse = Connectors.warehouse(
                template.destination(), new Secrets(Map.of(), name -> Optional.empty()), Impatient.BACKOFF.brief())) {
            RosterTable table = new RosterTable(warehouse, template.source().identity());

            Roster first = table.write(adding(table.read(), ODD)).orElseThrow();
            assertThat(table.write(adding(Roster.EMPTY, "one behind"))).isEmpty();
            Roster second = table.write(adding(first, "b")).orElseThrow();
            assertThat(table.write(adding(Roster.EMPTY, "two behind"))).isEmpty();
            assertThat(google.tables("raw")).singleElement().asString().matches("_tidemark_roster_\\w{12}_2");

            google.advanceClock(Duration.ofDays(2));
            int jobs = google.jobs().size();
            assertThat(table.read()).isEqualTo(second).extracting(Roster::paths).isEqualTo(List.of("b", ODD));
            assertThat(google.jobs()).hasSize(jobs);

            String name = "raw." + google.tables("raw").get(0);
            google.execute("UPDATE " + name + " SET roster = 'x' WHERE TRUE");
            assertThatThrownBy(table::read).hasMessageContaining("does not hold the list of members");
            google.execute("UPDATE " + name + " SET format_version = 3 WHERE TRUE");
            assertThatThrownBy(table::read).hasMessageContaining("Upgrade Tidemark");
        } finally {
            google.reset();
        }
    }

    private static Roster adding(Roster roster, String path) {
        return roster.with(List.of(Roster.Entry.found(path)));
    }
}
