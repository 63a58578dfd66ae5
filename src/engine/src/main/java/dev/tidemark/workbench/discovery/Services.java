package dev.tidemark.workbench.discovery;

import dev.tidemark.api.CheckReport.Finding;
import dev.tidemark.api.CommonCode;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.exportfile.ConnectionsReader;
import dev.tidemark.internal.exportfile.DestinationReader;
import dev.tidemark.internal.exportfile.SourceReader;
import dev.tidemark.internal.exportfile.UnloadSourceReader;
import dev.tidemark.internal.home.Home;
import dev.tidemark.internal.settings.key.Section;
import dev.tidemark.internal.spi.CatalogType;
import dev.tidemark.internal.spi.DestinationType;
import dev.tidemark.internal.spi.ResultType;
import dev.tidemark.internal.spi.result.ResultCatalog;
import dev.tidemark.internal.spi.source.Catalog;
import dev.tidemark.internal.spi.source.Source;
import dev.tidemark.internal.spi.warehouse.Warehouse;
import dev.tidemark.internal.support.Retries;
import dev.tidemark.internal.support.TextFiles;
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
            CatalogType<?> type = sourceType(connection);
            try (Catalog catalog =
                    type.catalog(section(connection).allowing(SourceReader.keys(type)), vault.secrets(), BRIEF)) {
                return action.apply(catalog);
            }
        });
    }

    <T> T withSource(Connection connection, String entry, Function<Source, T> action) {
        return withSource(connection, entry, "", action);
    }

    /** @param filter empty for none */
    <T> T withSource(Connection connection, String entry, String filter, Function<Source, T> action) {
        return vault.forgettingRefused(() -> {
            CatalogType<?> type = sourceType(connection);
            Section whole = section(connection).with(type.entryKey(), entry);
            Section section =
                    filter.isEmpty() ? whole : whole.with(type.filterKey().orElseThrow(), filter);
            try (Source source = type.entry(section.allowing(SourceReader.keys(type)), vault.secrets(), BRIEF)) {
                return action.apply(source);
            }
        });
    }

    <T> T withResults(Connection connection, Function<ResultCatalog, T> action) {
        if (!(connection.type().connector() instanceof ResultType type)) {
            throw CommonCode.INVALID_OPTION.needsFix(connection + " has no datasets.", "Name a BigQuery connection.");
        }
        return vault.forgettingRefused(() ->
                action.apply(type.catalog(UnloadSourceReader.server(section(connection)), vault.secrets(), BRIEF)));
    }

    public List<Finding> test(Connection connection) {
        String subject = connection.type().label();
        try {
            if (connection.type().isSource()) {
                int count = withCatalog(connection, Catalog::list).size();
                return List.of(Finding.ok(
                        subject, "Connected. " + sourceType(connection).entriesLabel() + ": " + count + "."));
            }
            return vault.forgettingRefused(() -> {
                try (Warehouse warehouse = Connectors.warehouse(
                        DestinationReader.read(section(connection)
                                .with(destinationType(connection).tableKey(), "connection_test")),
                        vault.secrets(),
                        BRIEF)) {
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

    public static DestinationType<?> destinationType(Connection connection) {
        if (connection.type().connector() instanceof DestinationType<?> type) {
            return type;
        }
        throw CommonCode.INVALID_OPTION.needsFix(connection + " is a source.", "Name a connection to a destination.");
    }

    public static CatalogType<?> sourceType(Connection connection) {
        if (connection.type().connector() instanceof CatalogType<?> type) {
            return type;
        }
        throw CommonCode.INVALID_OPTION.needsFix(connection + " is a destination.", "Name a connection to a source.");
    }

    /** Reads the file as it would be with the connection saved, so that lines and further keys are the file's own. */
    private Section section(Connection connection) {
        YamlText saved = YamlText.of(Files.exists(file) ? TextFiles.read(file) : "", file);
        return new ConnectionsReader(ConnectionText.write(saved, connection).text(), file, environment)
                .connection(connection.name());
    }
}
