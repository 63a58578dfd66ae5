package dev.tidemark.internal.service;

import static java.util.Objects.requireNonNull;

import com.google.common.base.CharMatcher;
import dev.tidemark.api.CommonCode;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.home.Home;
import dev.tidemark.internal.support.Backoff;
import dev.tidemark.internal.support.PrivateFiles;
import dev.tidemark.internal.support.Words;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@code tidemark schedule} as a service of the user's. Each home has its own. */
public final class Service {
    private final Home home;
    private final Programs programs;
    private final ServiceManager manager;

    /** @param system as in the property {@code os.name} */
    public Service(Home home, Map<String, String> environment, String system, Backoff backoff) {
        this.home = home;
        this.programs = new Programs(environment);
        String id = Words.digest(home.folder().toString(), 8);
        if (system.startsWith("Windows")) {
            manager = new TaskScheduler(id, home.folder(), programs);
        } else if (system.startsWith("Mac")) {
            manager = new Launchd(id, logs().resolve("launchd.log"), programs, backoff);
        } else {
            manager = new Systemd(id, programs);
        }
    }

    public String manager() {
        return manager.name();
    }

    public Path file() {
        return manager.file();
    }

    public Path log() {
        return logs().resolve("schedule.log");
    }

    public boolean isInstalled() {
        boolean hasFolder = manager instanceof TaskScheduler
                || programs.folder("HOME")
                        .or(() -> programs.folder("XDG_CONFIG_HOME"))
                        .isPresent();
        return hasFolder && Files.exists(file());
    }

    /**
     * Replaces an earlier installation. If the system refuses, the file is as it was before.
     *
     * @return what the user should know
     */
    public List<String> install(Path launcher, String... arguments) {
        if (launcher.toString().contains("/AppTranslocation/")) {
            throw ServiceCode.NOT_INSTALLABLE.needsFix(
                    "macOS runs Tidemark from a temporary place, where a service would not find it again.",
                    "Move Tidemark to Applications, and open it there.");
        }
        List<String> command = Stream.concat(
                        Stream.of(launcher.toString(), "schedule", "--service", file().toString()),
                        Stream.of(arguments))
                .toList();
        Map<String, String> environment = Variables.given(programs, home.folder());
        Stream.concat(command.stream(), environment.values().stream()).forEach(Service::requireOneLine);
        try {
            PrivateFiles.createFolders(logs());
            byte[] earlier = isInstalled() ? Files.readAllBytes(file()) : null;
            write(manager.describe(command, environment));
            try {
                return manager.register();
            } catch (TidemarkException e) {
                if (earlier == null) {
                    withdraw(e);
                }
                write(earlier);
                throw e;
            }
        } catch (IOException e) {
            throw unwritable(e);
        }
    }

    /** Registering takes several steps, of which the first may have worked. */
    private void withdraw(TidemarkException refusal) {
        try {
            manager.unregister();
        } catch (TidemarkException e) {
            refusal.addSuppressed(e);
        }
    }

    /** @return false if it was not installed */
    public boolean uninstall() {
        if (!isInstalled()) {
            return false;
        }
        manager.unregister();
        try {
            write(null);
            return true;
        } catch (IOException e) {
            throw unwritable(e);
        }
    }

    private Path logs() {
        return home.folder().resolve("logs");
    }

    private void write(byte @Nullable [] content) throws IOException {
        if (content == null) {
            Files.deleteIfExists(file());
        } else {
            Files.createDirectories(requireNonNull(file().getParent()));
            Files.write(PrivateFiles.createFile(file()), content);
        }
    }

    private TidemarkException unwritable(IOException cause) {
        return CommonCode.FILE_ERROR.needsFix(
                file() + " or " + logs() + " cannot be written.",
                "Check that you may write there, and that the disk has room.",
                cause);
    }

    private static void requireOneLine(String text) {
        if (CharMatcher.javaIsoControl().matchesAnyOf(text)) {
            throw ServiceCode.NOT_INSTALLABLE.needsFix(
                    text + " holds a line break or another control character, which a service cannot be given.",
                    "Rename it.");
        }
    }
}
