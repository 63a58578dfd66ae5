package dev.tidemark.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** Tidemark in a process of its own, which inherits the variables that keep clients off the network. */
final class Child implements AutoCloseable {
    private final Path out;
    private final Path err;
    private final Process process;

    /** @param scratch takes the output, and the native libraries that a killed process leaves unpacked */
    Child(Path scratch, Path home, Map<String, String> environment, String... arguments) throws IOException {
        this(
                scratch,
                home,
                environment,
                List.of("-Xmx256m", "-cp", System.getProperty("java.class.path"), ImpatientMain.class.getName()),
                arguments);
    }

    /** @param program Java's options and the main class */
    Child(Path scratch, Path home, Map<String, String> environment, List<String> program, String... arguments)
            throws IOException {
        out = Files.createTempFile(scratch, "out", "");
        err = Files.createTempFile(scratch, "err", "");
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-XX:-UsePerfData",
                "-Djava.io.tmpdir=" + scratch));
        command.addAll(program);
        command.addAll(List.of(arguments));
        ProcessBuilder builder =
                new ProcessBuilder(command).redirectOutput(out.toFile()).redirectError(err.toFile());
        builder.environment().putAll(environment);
        builder.environment().put("TIDEMARK_HOME", home.toString());
        process = builder.start();
    }

    /** Returns when the condition holds or the process has ended. */
    void runUntil(BooleanSupplier condition) {
        await().atMost(Duration.ofMinutes(2))
                .pollInterval(Duration.ofMillis(10))
                .until(() -> condition.getAsBoolean() || !process.isAlive());
    }

    Outcome terminate() throws IOException {
        process.destroy();
        return finish();
    }

    /** Sends SIGKILL, unless the process ends before that. */
    Outcome killAfter(Duration delay) throws IOException {
        process.onExit()
                .completeOnTimeout(process, delay.toMillis(), TimeUnit.MILLISECONDS)
                .join()
                .destroyForcibly();
        return finish();
    }

    Outcome finish() throws IOException {
        runUntil(() -> false);
        return new Outcome(process.exitValue(), Files.readString(out), Files.readString(err));
    }

    String errors() {
        try {
            return new String(Files.readAllBytes(err), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
