package dev.tidemark.testkit.elasticsearch;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import com.google.common.util.concurrent.Uninterruptibles;
import com.sun.security.auth.module.UnixSystem;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** An Elasticsearch or OpenSearch process in a temporary folder. Both go when it is closed, or when this JVM ends in any way. */
final class Node implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(4);
    private static final int NOBODY = 65_534;

    private static final String SETTINGS = """
            network.host: 127.0.0.1
            http.port: 0
            transport.port: 0
            node.portsfile: true
            path.repo: [snapshots]
            cluster.routing.allocation.disk.threshold_enabled: false
            """;

    /** Standard input is a pipe from this JVM, so it ends even after {@code kill -9}. */
    private static final String WATCHDOG = """
            trap '' INT TERM HUP
            exec 3<&0
            "$@" </dev/null &
            server=$!
            { read -r <&3; kill -9 $server; } 2>/dev/null &
            wait $server
            until rm -rf "$0"; do sleep 1; done
            """;

    private final String product;
    private final Path home;
    private final Path log;
    private Process watchdog;

    private Node(String product, Path home) throws IOException {
        this.product = product;
        this.home = home;
        this.log = Files.createTempFile("elasticsearch-", ".log");
    }

    /** @param product elasticsearch or opensearch */
    static Node unpack(String product, String version) throws IOException {
        String downloads = Resources.toString(Resources.getResource(Node.class, "downloads.txt"), UTF_8);
        Path archive = Path.of(downloads.strip(), product + "-" + version + ".zip");
        if (!Files.exists(archive)) {
            throw new IOException(
                    archive + " is missing. Build the test kit with -D" + product + ".version=" + version);
        }
        Path home = Files.createTempDirectory("elasticsearch-");
        try (ZipFile zip = new ZipFile(archive.toFile())) {
            for (ZipEntry entry : Collections.list(zip.entries())) {
                Path target = home.resolve(entry.getName().replaceFirst("^[^/]*/", ""));
                Files.createDirectories(entry.isDirectory() ? target : target.getParent());
                if (!entry.isDirectory()) {
                    try (InputStream content = zip.getInputStream(entry)) {
                        Files.copy(content, target);
                    }
                    target.toFile().setExecutable(entry.getName().contains("/bin/"));
                }
            }
        }
        Files.createDirectories(home.resolve("tmp"));
        return new Node(product, home);
    }

    Path config() {
        return home.resolve("config");
    }

    /** Returns the host and port, once the server listens. */
    String launch(String settings, String javaOptions) throws IOException {
        Files.writeString(config().resolve(product + ".yml"), SETTINGS + settings);
        List<String> command = new ArrayList<>(List.of("bash", "-c", WATCHDOG, home.toString()));
        // Elasticsearch refuses to run as root.
        if (new UnixSystem().getUid() == 0) {
            try (Stream<Path> files = Files.walk(home)) {
                for (Path file : files.toList()) {
                    Files.setAttribute(file, "unix:uid", NOBODY);
                }
            }
            command.addAll(List.of("setpriv", "--reuid=" + NOBODY, "--regid=" + NOBODY, "--clear-groups"));
        }
        command.add(home.resolve("bin/" + product).toString());

        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(home.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        String prefix = product.equals("opensearch") ? "OPENSEARCH_" : "ES_";
        builder.environment().putIfAbsent(prefix + "JAVA_HOME", System.getProperty("java.home"));
        builder.environment().put(prefix + "TMPDIR", home.resolve("tmp").toString());
        builder.environment().put(prefix + "JAVA_OPTS", javaOptions);
        builder.environment().put("CLI_JAVA_OPTS", "-XX:TieredStopAtLevel=1");
        watchdog = builder.start();

        Path ports = home.resolve("logs/http.ports");
        await(() -> Files.exists(ports));
        return Files.readAllLines(ports).get(0);
    }

    /** The host and port on which other nodes reach it. */
    String transportAddress() throws IOException {
        return Files.readAllLines(home.resolve("logs/transport.ports")).get(0);
    }

    Duration processorTime() {
        return watchdog.descendants()
                .flatMap(process -> process.info().totalCpuDuration().stream())
                .reduce(Duration.ZERO, Duration::plus);
    }

    /** Fails with the server's log if it ends first, or takes too long. */
    void await(BooleanSupplier ready) throws IOException {
        Instant deadline = Instant.now().plus(PATIENCE);
        while (!ready.getAsBoolean()) {
            if (!watchdog.isAlive() || Instant.now().isAfter(deadline)) {
                String output = Files.readString(log);
                close();
                throw new IOException(product + " did not start:\n" + output);
            }
            Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(100));
        }
    }

    @Override
    public void close() {
        watchdog.descendants().forEach(ProcessHandle::destroyForcibly);
        log.toFile().delete();
    }
}
