package dev.tidemark.testkit.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Stopwatch;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.tidemark.testkit.firestore.FirestoreServer;
import dev.tidemark.testkit.google.Call;
import dev.tidemark.testkit.google.GoogleServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.IntConsumer;

/** One {@code tidemark follow} from the test kit's Firestore into the stand-in. Each collection's table has its name. */
final class FollowProcess implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(6);

    private final Process process;
    private final Path output;
    private final List<Double> megabytes = new ArrayList<>();

    /** @param flush null for the default */
    FollowProcess(Rig rig, FirestoreServer firestore, List<String> collections, String mode, String flush)
            throws IOException {
        GoogleServer google = GoogleServer.shared();
        Path folder = rig.emptyFolder("follow");
        List<String> command =
                new ArrayList<>(List.of(rig.root().resolve("tidemark").toString(), "follow"));
        for (String collection : collections) {
            String export = """
                    source: {type: firestore, project: %s, collection: %s, emulator: "%s"}
                    destination:
                      {type: bigquery, table: %s.raw.%s, mode: %s, credentials: none, endpoint: "%s", storageEndpoint: "%s"}
                    """.formatted(
                            Origin.PROJECT,
                            collection,
                            firestore.hostAndPort(),
                            GoogleServer.PROJECT,
                            collection,
                            mode,
                            google.endpoint(),
                            google.storageEndpoint());
            Path file = folder.resolve(collection + ".yaml");
            command.add(Files.writeString(file, export + (flush == null ? "" : "flush: " + flush))
                    .toString());
        }
        output = folder.resolve("output");
        ProcessBuilder builder =
                new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(output.toFile());
        builder.environment().put("TIDEMARK_HOME", folder.resolve("home").toString());
        process = builder.start();
    }

    /** Throws, with what the follower said, if it ends first or the wait is in vain. */
    void await(String what, BooleanSupplier condition) throws IOException {
        Stopwatch clock = Stopwatch.createStarted();
        while (!condition.getAsBoolean()) {
            if (clock.elapsed().compareTo(PATIENCE) > 0) {
                throw new IOException("Waited in vain for " + what + ":\n" + Files.readString(output));
            }
            sample();
            Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(500));
        }
    }

    /** Until for three seconds no job has run and no change was appended. A position alone is one row. */
    void awaitRest() throws IOException {
        GoogleServer google = GoogleServer.shared();
        Stopwatch quiet = Stopwatch.createStarted();
        AtomicLong appends = new AtomicLong();
        await("the work to end", () -> {
            long now = google.requests().stream()
                    .filter(request -> request.call() == Call.APPEND_ROWS
                            && !request.subject().endsWith("rows=1"))
                    .count();
            if (appends.getAndSet(now) != now) {
                quiet.reset().start();
            }
            Instant lately = google.now().minusSeconds(3);
            return quiet.elapsed().toSeconds() >= 3
                    && google.jobs().stream()
                            .allMatch(job -> job.ended() != null && job.ended().isBefore(lately));
        });
    }

    /**
     * Takes the steps at an even pace.
     *
     * @return the resident memory after each second
     */
    List<Double> play(int seconds, int stepsPerSecond, IntConsumer step) throws IOException {
        int earlier = megabytes.size();
        Stopwatch clock = Stopwatch.createStarted();
        for (int i = 1; i <= seconds * stepsPerSecond; i++) {
            step.accept(i);
            if (i % stepsPerSecond == 0) {
                sample();
            }
            Uninterruptibles.sleepUninterruptibly(
                    Duration.ofSeconds(i).dividedBy(stepsPerSecond).minus(clock.elapsed()));
        }
        return List.copyOf(megabytes.subList(earlier, megabytes.size()));
    }

    /** Since the start, with the first runs. */
    double peakMegabytes() {
        return megabytes.stream().mapToDouble(Double::doubleValue).max().orElseThrow();
    }

    Duration cpu() {
        return process.info().totalCpuDuration().orElseThrow();
    }

    @Override
    public void close() {
        process.destroy();
        process.onExit().join();
    }

    private void sample() throws IOException {
        Process ps = new ProcessBuilder("ps", "-o", "rss=", "-p", Long.toString(process.pid())).start();
        String kibibytes = new String(ps.getInputStream().readAllBytes(), UTF_8).strip();
        if (!process.isAlive() || kibibytes.isEmpty()) {
            throw new IOException("The follower has ended:\n" + Files.readString(output));
        }
        megabytes.add(Double.parseDouble(kibibytes) * 1024 / 1e6);
    }
}
