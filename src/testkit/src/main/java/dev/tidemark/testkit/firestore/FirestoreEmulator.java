package dev.tidemark.testkit.firestore;

import com.google.common.base.Splitter;
import com.google.common.base.Suppliers;
import com.google.common.util.concurrent.Uninterruptibles;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Google's emulator in a JVM of its own, where the Google Cloud CLI has installed it. */
public final class FirestoreEmulator implements LocalFirestore {
    private static final String JAR = "platform/cloud-firestore-emulator/cloud-firestore-emulator.jar";
    private static final String HOST = "127.0.0.1";
    private static final Duration START_LIMIT = Duration.ofMinutes(2);
    private static final Supplier<Optional<Path>> INSTALLED = Suppliers.memoize(FirestoreEmulator::find);
    private static final Supplier<FirestoreEmulator> SHARED = Suppliers.memoize(FirestoreEmulator::start);

    private final Process process;
    private final int port;
    private final Path log;

    private FirestoreEmulator(Process process, int port, Path log) {
        this.process = process;
        this.port = port;
        this.log = log;
    }

    /** For {@code @EnabledIf}. Says on standard error when the answer is no. */
    public static boolean isInstalled() {
        return INSTALLED.get().isPresent();
    }

    public static FirestoreEmulator shared() {
        return SHARED.get();
    }

    /** It stops with this JVM at the latest. */
    public static FirestoreEmulator start() {
        Path jar = INSTALLED.get().orElseThrow(() -> new IllegalStateException("The Firestore emulator is absent"));
        try {
            int port = freePort();
            Path log = Files.createTempFile("firestore-emulator", ".log");
            Process process = new ProcessBuilder(
                            Path.of(System.getProperty("java.home"), "bin", "java")
                                    .toString(),
                            "-Xmx1g",
                            "-XX:+UseSerialGC",
                            "-XX:TieredStopAtLevel=1",
                            "-Duser.language=en",
                            "-cp",
                            jar.toString(),
                            "com.google.cloud.datastore.emulator.firestore.CloudFirestore",
                            "--host",
                            HOST,
                            "--port",
                            Integer.toString(port))
                    .redirectErrorStream(true)
                    .redirectOutput(log.toFile())
                    .start();
            FirestoreEmulator emulator = new FirestoreEmulator(process, port, log);
            Runtime.getRuntime().addShutdownHook(new Thread(emulator::close));
            emulator.awaitStart();
            return emulator;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public String hostAndPort() {
        return HOST + ":" + port;
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
        log.toFile().delete();
    }

    private void awaitStart() throws IOException {
        Instant deadline = Instant.now().plus(START_LIMIT);
        while (!Files.readString(log).contains("is now running")) {
            if (!process.isAlive() || Instant.now().isAfter(deadline)) {
                throw new IllegalStateException("The Firestore emulator did not start:\n" + Files.readString(log));
            }
            Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(100));
        }
    }

    private static int freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }

    private static Optional<Path> find() {
        Stream<Path> besideGcloud = Splitter.on(File.pathSeparator)
                .splitToStream(System.getenv().getOrDefault("PATH", ""))
                .map(folder -> Path.of(folder, "gcloud"))
                .filter(Files::exists)
                .map(gcloud -> realPath(gcloud).getParent().resolveSibling(JAR));
        Optional<Path> jar = Stream.concat(besideGcloud, Stream.of(Path.of("/usr/lib/google-cloud-sdk", JAR)))
                .filter(Files::isRegularFile)
                .findFirst();
        if (jar.isEmpty()) {
            System.err.println("""
                    ********************************************************************************
                    GOOGLE'S FIRESTORE EMULATOR IS NOT INSTALLED, SO ITS TESTS ARE SKIPPED.
                    Firestore is tested against the test kit's own server only. To fix that, install
                    google-cloud-cli-firestore-emulator, or the gcloud component cloud-firestore-emulator.
                    ********************************************************************************""");
        }
        return jar;
    }

    private static Path realPath(Path link) {
        try {
            return link.toRealPath();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
