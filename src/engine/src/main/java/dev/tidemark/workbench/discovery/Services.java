package dev.tidemark.workbench.discovery;

import dev.tidemark.api.CheckReport.Finding;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.home.Home;
import dev.tidemark.internal.settings.ConnectionsReader;
import dev.tidemark.internal.settings.SourceSettings;
import dev.tidemark.internal.spi.source.Catalog;
import dev.tidemark.internal.spi.source.Source;
import dev.tidemark.internal.spi.warehouse.Warehouse;
import dev.tidemark.internal.support.Retries;
import dev.tidemark.internal.support.TextFiles;
import dev.tidemark.internal.wiring.BigQueryBrowser;
import dev.tidemark.internal.wiring.Connectors;
import dev.tidemark.workbench.connections.Connection;
import dev.tidemark.workbench.connections.ConnectionText;
import dev.tidemark.workbench.secrets.Vault;
import dev.tidemark.workbench.yaml.YamlText;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Opens what a connection points at, for the length of one call. */
public final class Services {
    /** About three seconds in all: somebody is waiting, and can try again. */
    private static final Retries BRIEF = new Retries(Duration.ofMillis(25), (problem, attempt, delay) -> {});

    private final Path file;
    private final Map<String, String> environment;
    private final Vault vault;

    public Services(Home home, Map<String, String> environment, Vault vault) {
        this.file = home.connections();
        this.environment = environment;
        this.vault = vault;
    }

    <T> T withCatalog(Connection connection, Function<Catalog, T> action) {
        return vault.forgettingRefused(() -> {
            ConnectionsReader reader = sourceReader(connection);
            try (Catalog catalog = connection.type() == Connection.Type.FIRESTORE
                    ? Connectors.catalog(reader.firestore(connection.name()), vault.secrets(), BRIEF)
                    : Connectors.catalog(reader.elasticsearch(connection.name()), vault.secrets(), BRIEF)) {
                return action.apply(catalog);
            }
        });
    }

    <T> T withSource(Connection connection, String entry, Function<Source, T> action) {
        return vault.forgettingRefused(() -> {
            ConnectionsReader reader = sourceReader(connection);
            SourceSettings settings = connection.type() == Connection.Type.FIRESTORE
                    ? reader.collection(connection.name(), entry)
                    : new SourceSettings.Elasticsearch(reader.elasticsearch(connection.name()), entry, null);
            try (Source source = Connectors.source(settings, vault.secrets(), BRIEF)) {
                return action.apply(source);
            }
        });
    }

    <T> T withBigQuery(Connection connection, Function<BigQueryBrowser, T> action) {
        if (connection.type() != Connection.Type.BIGQUERY) {
            throw TidemarkException.needsFix(connection + " has no datasets.", "Name a BigQuery connection.");
        }
        return vault.forgettingRefused(() -> action.apply(
                new BigQueryBrowser(reader(connection).bigQuery(connection.name()), vault.secrets(), BRIEF)));
    }

    public List<Finding> test(Connection connection) {
        String subject = connection.type().label();
        try {
            if (connection.type().isSource()) {
                int count = withCatalog(connection, Catalog::list).size();
                String kind = connection.type() == Connection.Type.FIRESTORE ? "Collections" : "Indices and aliases";
                return List.of(Finding.ok(subject, "Connected. " + kind + ": " + count + "."));
            }
            return vault.forgettingRefused(() -> {
                try (Warehouse warehouse = Connectors.warehouse(
                        reader(connection).destination(connection.name(), "connection_test"), vault.secrets(), BRIEF)) {
                    return warehouse.check(null);
                }
            });
        } catch (TidemarkException e) {
            if (e.kind() == TidemarkException.Kind.STOPPED) {
                throw e;
            }
            return List.of(Finding.failed(subject, e));
        }
    }

    private ConnectionsReader sourceReader(Connection connection) {
        if (!connection.type().isSource()) {
            throw TidemarkException.needsFix(
                    connection + " is a destination.", "Name a Firestore or Elasticsearch connection.");
        }
        return reader(connection);
    }

    /** Reads the file as it would be with the connection saved, so that lines and further keys are the file's own. */
    private ConnectionsReader reader(Connection connection) {
        YamlText saved = YamlText.of(Files.exists(file) ? TextFiles.read(file) : "", file);
        return new ConnectionsReader(ConnectionText.write(saved, connection).text(), file, environment);
    }
}
