package dev.tidemark.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** The real script in a small checkout, with scripts in the place of Maven and Java that say how they were called. */
@DisabledOnOs(OS.WINDOWS)
@Timeout(120)
class LauncherTest {
    private Path root;
    private Path launcher;

    @TempDir
    Path folder;

    @BeforeEach
    void checkOut() throws IOException {
        root = folder.resolve("my checkout");
        Files.createDirectories(root.resolve("src/engine/src/main"));
        launcher = copy("tidemark");
        copy("src/cli/src/main/launcher/options.bash");
        source("one");
        tool("java", "printf '%s\\n' \"$PWD\" \"$@\"; exit 3");
        tool("mvn", """
                echo "Maven talks"
                echo build >> "$JAVA_HOME/builds"
                ! grep broken src/engine/src/main/A.java || exit 1
                mkdir -p src/cli/target && cd src/cli/target
                touch tidemark-cli-1.jar "$JAVA_HOME/library.jar"
                printf %s "$JAVA_HOME/library.jar" > classpath
                """);
    }

    @Test
    void buildsOnFirstUseAndAfterAChangeOnly() throws Exception {
        Outcome first = finish(start(launcher)).exits(3);
        assertThat(first.err()).startsWith("Building Tidemark.");
        assertThat(first.out()).doesNotContain("Building", "Maven");
        assertThat(finish(start(launcher))).isEqualTo(new Outcome(3, first.out(), ""));
        assertThat(builds()).isEqualTo(1);

        source("two");
        finish(start(launcher)).exits(3);
        assertThat(builds()).isEqualTo(2);

        Files.delete(folder.resolve("library.jar"));
        finish(start(launcher)).exits(3);
        assertThat(builds()).isEqualTo(3);
    }

    @Test
    void worksThroughALinkAndKeepsFolderAndArguments() throws Exception {
        Path link = Files.createSymbolicLink(folder.resolve("bin/tm"), Path.of("../my checkout/tidemark"));

        assertThat(finish(start(link, "query", "a b", "SELECT * '$x'", ""))
                        .out()
                        .lines())
                .startsWith(folder.toRealPath().toString())
                .contains("-Dtidemark.launcher=" + launcher.toRealPath())
                .endsWith("dev.tidemark.cli.Main", "query", "a b", "SELECT * '$x'", "");
    }

    @Test
    void neverRunsAnOldBuildAfterAFailedOne() throws Exception {
        finish(start(launcher));
        source("broken");

        Outcome outcome = finish(start(launcher)).exits(2);

        assertThat(outcome.out()).isEmpty();
        assertThat(outcome.err()).contains("Maven talks", "The build failed");
    }

    @Test
    void buildsOnceForSeveralStartsAfterAKilledBuild() throws Exception {
        Process gone = new ProcessBuilder("true").start();
        gone.waitFor();
        Files.createSymbolicLink(
                Files.createDirectories(root.resolve(".build")).resolve("lock"), Path.of("" + gone.pid()));
        finish(start(launcher)).exits(3);
        source("two");

        for (Process process : List.of(start(launcher), start(launcher), start(launcher))) {
            finish(process).exits(3);
        }

        assertThat(builds()).isEqualTo(2);
    }

    private Path copy(String name) throws IOException {
        Files.createDirectories(root.resolve(name).getParent());
        return Files.copy(
                Path.of(System.getProperty("tidemark.root"), name),
                root.resolve(name),
                StandardCopyOption.COPY_ATTRIBUTES);
    }

    private Process start(Path script, String... arguments) throws IOException {
        ProcessBuilder builder =
                new ProcessBuilder(Lists.asList(script.toString(), arguments)).directory(folder.toFile());
        builder.environment().put("JAVA_HOME", folder.toString());
        builder.environment().put("PATH", folder.resolve("bin") + ":" + System.getenv("PATH"));
        return builder.start();
    }

    private static Outcome finish(Process process) throws Exception {
        String out = new String(process.getInputStream().readAllBytes(), UTF_8);
        String err = new String(process.getErrorStream().readAllBytes(), UTF_8);
        return new Outcome(process.waitFor(), out, err);
    }

    private int builds() throws IOException {
        return Files.readAllLines(folder.resolve("builds")).size();
    }

    private void source(String text) throws IOException {
        Files.writeString(root.resolve("src/engine/src/main/A.java"), text);
    }

    private void tool(String name, String script) throws IOException {
        Path file =
                Files.writeString(Files.createDirectories(folder.resolve("bin")).resolve(name), "#!/bin/sh\n" + script);
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
    }
}
