package dev.tidemark.installer;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.io.file.PathUtils;
import org.apache.commons.io.file.StandardDeleteOption;

/** A folder that runs wherever it is copied to: a trimmed runtime, the jars and two launchers. */
final class AppImage {
    private static final String MAIN_JAR = "tidemark.jar";
    private static final String OPTIONS = "src/cli/src/main/launcher";

    private final Build build;
    private final Platform platform;
    private final Path work;

    AppImage(Build build) {
        this.build = build;
        this.platform = build.platform();
        this.work = build.target("work");
    }

    void create() throws IOException, InterruptedException {
        delete(work);
        delete(build.image());
        Libraries libraries = new Libraries(build.jars(), new NativeCode(platform, System.getProperty("os.arch")));
        Path input = Files.createDirectories(work.resolve("input"));
        libraries.writeIndex(input.resolve(MAIN_JAR));
        addLaunchers(linkRuntime(), input);

        // Added only now: jpackage would list each jar itself, in any order, and a long list can crash its Linux
        // launcher (JDK-8380085).
        Path app = platform.appFolder(build.image());
        libraries.copyTo(app);
        new Licences(build).writeTo(app.resolve("licences"));
        if (platform == Platform.LINUX) {
            addLinuxFiles(app);
        } else if (platform == Platform.MACOS) {
            // The added files broke the bundle's seal, which macOS reports as damage.
            Tools.run(Tools.program(
                    "codesign",
                    "--force",
                    "--deep",
                    "--sign",
                    "-",
                    build.image().toString()));
        }
        delete(work);
    }

    /** Only the JDK is linked. Google's clients have split packages, so all else stays on the class path. */
    private Path linkRuntime() throws IOException, InterruptedException {
        List<String> modules = new ArrayList<>(Build.entries(build.source("modules.txt")));
        if (platform == Platform.WINDOWS) {
            modules.add("jdk.crypto.mscapi");
        }
        Path runtime = work.resolve("runtime");
        Tools.run(Tools.ofJdk(
                "jlink",
                List.of(
                        "--add-modules=" + String.join(",", modules),
                        "--strip-java-debug-attributes",
                        "--no-header-files",
                        "--no-man-pages",
                        "--compress=2",
                        "--output=" + runtime)));
        // The archive of the JDK's own classes, which shortens each start.
        Tools.run(Tools.program(runtime.resolve("bin/java").toString(), "-Xshare:dump")
                .redirectOutput(Redirect.DISCARD));
        return runtime;
    }

    private void addLaunchers(Path runtime, Path input) throws IOException, InterruptedException {
        List<String> options = new ArrayList<>(build.identity());
        options.addAll(List.of(
                "--type=app-image",
                "--runtime-image=" + runtime,
                "--input=" + input,
                "--main-jar=" + MAIN_JAR,
                "--main-class=dev.tidemark.cli.Main",
                "--dest=" + work));
        if (platform != Platform.LINUX) {
            options.add("--add-launcher=" + Platform.COMMAND + "=" + build.source("command.properties"));
        }
        if (platform == Platform.MACOS) {
            options.addAll(List.of("--mac-package-identifier=dev.tidemark", "--mac-package-name=Tidemark"));
        }
        // Quoted, since jpackage splits the value at spaces.
        javaOptions().forEach(option -> options.add("--java-options='" + option + "'"));
        Tools.run(Tools.jpackage(options));
        Files.move(work.resolve(platform.bundleName()), build.image());
    }

    /** The command is a script here, since cron and containers need a locale, which only a script can give Java. */
    private void addLinuxFiles(Path app) throws IOException, InterruptedException {
        Path command = addScript("linux/command", platform.command(build.image()));
        addScript("linux/archive-classes", app.resolve("archive-classes"));
        PathUtils.copyDirectory(build.checkout().resolve(OPTIONS), app);
        Files.copy(build.source("linux/tidemark.desktop"), app.resolve("tidemark.desktop"));
        Tools.run(Tools.program(command.toString(), "completion")
                .redirectOutput(app.resolve("completion.bash").toFile()));
        listClasses(app);
    }

    /** Those that a rehearsal loads, for {@code archive-classes}. */
    private void listClasses(Path app) throws IOException, InterruptedException {
        ProcessBuilder rehearsal = Tools.program(
                        app.resolveSibling("runtime/bin/java").toString(),
                        "@" + app.resolve("java.options"),
                        "-XX:TieredStopAtLevel=1",
                        "-XX:DumpLoadedClassList=" + app.resolve("classes.txt"),
                        "-Djava.library.path=" + app,
                        "-cp",
                        app.resolve(MAIN_JAR).toString(),
                        "dev.tidemark.cli.Rehearsal")
                .redirectErrorStream(true)
                .redirectOutput(build.target("rehearsal.log").toFile());
        rehearsal.environment().put("TIDEMARK_HOME", work.resolve("home").toString());
        Tools.run(rehearsal);
    }

    private Path addScript(String source, Path place) throws IOException {
        return Files.setPosixFilePermissions(
                Files.copy(build.source(source), place), PosixFilePermissions.fromString("rwxr-xr-x"));
    }

    private List<String> javaOptions() throws IOException {
        List<String> options =
                new ArrayList<>(Build.entries(build.checkout().resolve(OPTIONS).resolve("java.options")));
        options.add("-Djava.library.path=$APPDIR");
        options.add("-Dtidemark.libraries=$APPDIR");
        options.add("-Dtidemark.launcher=$BINDIR/" + platform.executable(Platform.COMMAND));
        return options;
    }

    private static void delete(Path folder) throws IOException {
        if (Files.exists(folder)) {
            PathUtils.deleteDirectory(folder, StandardDeleteOption.OVERRIDE_READ_ONLY);
        }
    }
}
