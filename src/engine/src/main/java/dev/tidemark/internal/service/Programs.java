package dev.tidemark.internal.service;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.support.Words;
import java.io.File;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;

/** Calls the system's own programs, with no shell in between, as the given environment finds them. */
final class Programs {
    static final String OTHERWISE =
            "Or keep \"tidemark schedule\" running in another way, or have cron call \"tidemark schedule --once\".";

    private static final Duration LIMIT = Duration.ofSeconds(30);

    record Reply(int code, String text) {}

    /** Windows spells it Path. */
    private final Map<String, String> environment = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    Programs(Map<String, String> environment) {
        this.environment.putAll(environment);
    }

    Optional<Path> find(String program) {
        return Splitter.on(File.pathSeparatorChar)
                .splitToStream(environment.getOrDefault("PATH", ""))
                .map(folder -> new File(folder, program))
                .filter(file -> file.isAbsolute() && file.isFile() && file.canExecute())
                .map(File::toPath)
                .findFirst();
    }

    /** The folder that a variable names. */
    Optional<Path> folder(String variable) {
        return Optional.ofNullable(environment.get(variable)).map(Path::of).filter(Path::isAbsolute);
    }

    Path userHome() {
        return folder("HOME")
                .orElseThrow(
                        () -> ServiceCode.SERVICE_MANAGER.needsFix("HOME is not set.", "Set it to your home folder."));
    }

    String variable(String name) {
        return environment.getOrDefault(name, "");
    }

    void require(String remedy, String program, String... arguments) {
        Reply reply = call(program, arguments);
        if (reply.code() != 0) {
            throw ServiceCode.SERVICE_MANAGER.needsFix(refusal(program, reply), remedy + " " + OTHERWISE);
        }
    }

    static String refusal(String program, Reply reply) {
        return program + " ended with code " + reply.code() + ": "
                + Words.sentence(reply.text().isEmpty() ? null : Ascii.truncate(reply.text(), 500, "…"));
    }

    Reply call(String program, String... arguments) {
        List<String> command = new ArrayList<>(List.of(arguments));
        command.add(
                0,
                find(program)
                        .orElseThrow(() -> ServiceCode.SERVICE_MANAGER.needsFix(
                                program + " is not on the PATH.", "Add its folder. " + OTHERWISE))
                        .toString());
        try {
            // A pipe would have to be drained by another thread for the time limit to hold.
            Path output = Files.createTempFile("tidemark", ".out");
            try {
                ProcessBuilder builder =
                        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(output.toFile());
                int code = finish(program, builder.start());
                return new Reply(code, new String(Files.readAllBytes(output), Charset.defaultCharset()).strip());
            } finally {
                Files.deleteIfExists(output);
            }
        } catch (IOException e) {
            throw ServiceCode.SERVICE_MANAGER.needsFix(
                    program + " cannot be started: " + Words.sentence(e.getMessage()), "Fix that. " + OTHERWISE, e);
        }
    }

    private static int finish(String program, Process process) throws IOException {
        try {
            process.getOutputStream().close();
            if (!process.waitFor(LIMIT.toSeconds(), TimeUnit.SECONDS)) {
                throw ServiceCode.SERVICE_MANAGER.unavailable(
                        program + " did not answer in " + LIMIT.toSeconds() + " seconds.", "Try again.", null);
            }
            return process.exitValue();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw TidemarkException.stopped();
        } finally {
            process.destroyForcibly();
        }
    }
}
