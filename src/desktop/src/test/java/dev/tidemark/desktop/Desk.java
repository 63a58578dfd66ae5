package dev.tidemark.desktop;

import static java.util.stream.Collectors.joining;

import dev.tidemark.testkit.data.Orders;
import dev.tidemark.testkit.firestore.FirestoreServer;
import dev.tidemark.testkit.google.GoogleServer;
import dev.tidemark.workbench.Workbench;
import dev.tidemark.workbench.connections.Connection;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.secrets.Keychain;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A home of its own, with short ways to put connections and exports into it. */
public final class Desk {
    private final Workbench workbench;

    public Desk(Path home, Keychain keychain) {
        workbench = Workbench.open(
                Map.of(
                        "TIDEMARK_HOME",
                        home.toString(),
                        "HOME",
                        home.toString(),
                        "PATH",
                        home.resolve("bin").toString()),
                keychain,
                Duration.ofMillis(5));
    }

    public Workbench workbench() {
        return workbench;
    }

    public Connection connect(String name, Connection.Type type, Map<String, String> settings) {
        return workbench.connections().save(null, new Connection(name, type, settings));
    }

    public Connection firestore(String name, String project) {
        return connect(
                name,
                new Connection.Type("firestore"),
                Map.of(
                        "project",
                        project,
                        "credentials",
                        "none",
                        "emulator",
                        FirestoreServer.shared().hostAndPort()));
    }

    public Connection bigQuery(String name) {
        GoogleServer google = GoogleServer.shared();
        return connect(
                name,
                new Connection.Type("bigquery"),
                Map.of(
                        "project",
                        GoogleServer.PROJECT,
                        "dataset",
                        "raw",
                        "credentials",
                        "none",
                        "endpoint",
                        google.endpoint().toString(),
                        "storageEndpoint",
                        google.storageEndpoint().toString()));
    }

    /** The only program that this desk's scheduler can find. */
    public void systemctl(String script) {
        write("bin/systemctl", "#!/bin/sh\n" + script + "\n").toFile().setExecutable(true);
    }

    public Connection duckDb(String name) {
        return connect(name, new Connection.Type("duckdb"), Map.of("path", name + ".duckdb"));
    }

    public ExportRef export(String name, String yaml) {
        return ExportRef.of(write("exports/" + name + ".yaml", yaml));
    }

    /** An export of these many orders from a file into DuckDB. */
    public ExportRef orders(String name, int count) {
        lines(name, IntStream.range(0, count).mapToObj(Orders::json));
        return export(name, """
                # Orders, for the finance team.
                source: {type: file, path: ../%1$s.jsonl}
                key: number
                cursor:
                  field: updatedAt  # set by the shop
                destination:
                  type: duckdb
                  path: ../%1$s.duckdb
                  table: orders
                """.formatted(name));
    }

    public void lines(String name, Stream<String> documents) {
        write(name + ".jsonl", documents.collect(joining("\n", "", "\n")));
    }

    public String read(ExportRef file) {
        return workbench.exports().read(file);
    }

    public Object value(ExportRef export, String sql) {
        return workbench.operations().query(export, sql, 1).rows().get(0).get(0);
    }

    public Path write(String name, String content) {
        try {
            Path file = workbench.home().resolve(name);
            Files.createDirectories(file.getParent());
            return Files.writeString(file, content);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
