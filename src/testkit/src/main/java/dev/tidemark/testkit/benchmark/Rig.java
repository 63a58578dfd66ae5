package dev.tidemark.testkit.benchmark;

import com.google.common.base.Splitter;
import com.google.common.base.Stopwatch;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.tidemark.testkit.elasticsearch.ElasticsearchServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Runs and measures processes, in a scratch folder that goes when it is closed. */
final class Rig implements AutoCloseable {
    private final Path root;
    private final Options options;
    private final Path scratch;

    Rig(Path root, Options options) throws IOException {
        this.root = root;
        this.options = options;
        this.scratch = Files.createTempDirectory("tidemark-benchmark");
    }

    Path root() {
        return root;
    }

    int documents() {
        return options.documents();
    }

    int seconds() {
        return options.seconds();
    }

    /** @param type elasticsearch or opensearch */
    ElasticsearchServer searchServer(String type) throws IOException {
        // The server does not run as root, and has to pass through.
        scratch.toFile().setExecutable(true, false);
        return ElasticsearchServer.startForBenchmarks(
                type, (options.keep() == null ? scratch : options.keep()).resolve(type));
    }

    /** Whatever was there before is removed. */
    Path emptyFolder(String name) throws IOException {
        Path folder = scratch.resolve(name);
        if (Files.exists(folder)) {
            MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
        }
        return Files.createDirectory(folder);
    }

    /** Alternates between the contenders, so that a drift in the machine's speed touches them alike. */
    List<Measurement> inTurn(Contender... contenders) throws IOException {
        List<List<Measurement>> runs = Stream.of(contenders)
                .<List<Measurement>>map(unused -> new ArrayList<>())
                .toList();
        for (int round = 0; round < options.repeat(); round++) {
            for (int i = 0; i < contenders.length; i++) {
                runs.get(i).add(contenders[i].attempt().make());
            }
        }
        for (int i = 0; i < contenders.length; i++) {
            Report.runs(contenders[i].name(), runs.get(i));
        }
        return runs.stream().map(Measurement::summary).toList();
    }

    Measurement once(Contender contender) throws IOException {
        Measurement run = contender.attempt().make();
        Report.runs(contender.name(), List.of(run));
        return run;
    }

    Measurement tidemark(String... arguments) throws IOException {
        return run(Lists.asList(root.resolve("tidemark").toString(), arguments));
    }

    /** With the collector that Tidemark's launcher picks, and no limit on the heap but Java's own. */
    Measurement java(Class<?> main, Object... arguments) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:+UseSerialGC",
                "-cp",
                System.getProperty("java.class.path"),
                main.getName()));
        Stream.of(arguments).map(String::valueOf).forEach(command::add);
        return run(command);
    }

    /** Under GNU time, as only a process's parent learns its peak memory. */
    Measurement run(List<String> command) throws IOException {
        Path usage = scratch.resolve("usage");
        Path output = scratch.resolve("output");
        Path errors = scratch.resolve("errors");
        List<String> timed = new ArrayList<>(List.of("time", "--format=%U %S %M", "--output=" + usage));
        timed.addAll(command);
        ProcessBuilder builder = new ProcessBuilder(timed)
                .directory(scratch.toFile())
                .redirectOutput(output.toFile())
                .redirectError(errors.toFile());
        builder.environment().put("TIDEMARK_HOME", scratch.resolve("home").toString());
        Stopwatch clock = Stopwatch.createStarted();
        int status = builder.start().onExit().join().exitValue();
        double seconds = (double) clock.elapsed().toNanos() / 1e9;
        if (status != 0) {
            throw new IOException(command.get(0) + " ended with status " + status + ":\n" + Files.readString(errors)
                    + Files.readString(output));
        }
        List<Double> used = Splitter.on(' ')
                .splitToStream(Iterables.getLast(Files.readAllLines(usage)))
                .map(Double::valueOf)
                .toList();
        return new Measurement(seconds, used.get(0) + used.get(1), used.get(2) * 1024 / 1e6, Files.readString(output));
    }

    @Override
    public void close() {
        ProcessHandle.current().descendants().forEach(ProcessHandle::destroy);
        try {
            MoreFiles.deleteRecursively(scratch, RecursiveDeleteOption.ALLOW_INSECURE);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
