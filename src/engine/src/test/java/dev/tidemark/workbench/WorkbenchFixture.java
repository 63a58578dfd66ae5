package dev.tidemark.workbench;

import dev.tidemark.Impatient;
import dev.tidemark.workbench.connections.Connection;
import dev.tidemark.workbench.editing.NewExports;
import dev.tidemark.workbench.secrets.Keychain;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A workbench on a home that does not exist yet. */
public abstract class WorkbenchFixture {
    protected static final Connection LOCAL =
            new Connection("local", new Connection.Type("duckdb"), Map.of("path", "shop.duckdb"));

    protected final Keychain keychain = Keychain.inMemory();
    protected Path home;
    protected Workbench workbench;

    @BeforeEach
    void openWorkbench(@TempDir Path folder) {
        home = folder.resolve("my home?#%20");
        workbench = open(keychain);
    }

    protected Workbench open(Keychain chosen) {
        return Workbench.open(Map.of("TIDEMARK_HOME", home.toString()), chosen, Impatient.BACKOFF.firstDelay());
    }

    protected static Connection search(String name, String password) {
        return new Connection(
                name,
                new Connection.Type("elasticsearch"),
                Map.of("url", "https://search.example", "user", "me", "password", password));
    }

    protected List<NewExports.Created> create(Connection source, String... entries) {
        return workbench
                .newExports()
                .create(
                        source,
                        Stream.of(entries)
                                .map(entry -> new NewExports.Choice(entry, "@timestamp", "Two\nlines."))
                                .toList(),
                        new NewExports.Target(LOCAL, null, "merge", null));
    }
}
