package dev.tidemark.internal.home;

import dev.tidemark.internal.support.FileNames;
import java.nio.file.Path;
import java.util.Map;

/** The user's Tidemark folder. Nothing in it is needed to make the next run correct. */
public record Home(Path folder) {
    public Home {
        folder = folder.toAbsolutePath().normalize();
    }

    public static Home find(Map<String, String> environment) {
        String chosen = environment.getOrDefault("TIDEMARK_HOME", "");
        return new Home(
                chosen.isBlank()
                        ? usual(environment, System.getProperty("os.name"), Path.of(System.getProperty("user.home")))
                        : Path.of(FileNames.expandTilde(chosen)));
    }

    /** Not from a library: on Windows those start PowerShell, and answer "null" where that is restricted. */
    public static Path usual(Map<String, String> environment, String system, Path user) {
        if (system.startsWith("Windows")) {
            return absolute(environment, "LOCALAPPDATA", user.resolve("AppData/Local"))
                    .resolve("Tidemark/data");
        } else if (system.startsWith("Mac")) {
            return user.resolve("Library/Application Support/dev.Tidemark");
        }
        return absolute(environment, "XDG_DATA_HOME", user.resolve(".local/share"))
                .resolve("tidemark");
    }

    private static Path absolute(Map<String, String> environment, String variable, Path otherwise) {
        Path path = Path.of(environment.getOrDefault(variable, ""));
        return path.isAbsolute() ? path : otherwise;
    }

    public Path exports() {
        return folder.resolve("exports");
    }

    public Path connections() {
        return folder.resolve("connections.yaml");
    }

    public Path history() {
        return folder.resolve("history.db");
    }

    /** Copies of what the destinations know about the members of files. */
    public Path rosters() {
        return folder.resolve("rosters");
    }

    public Path staging() {
        return folder.resolve("staging");
    }

    public Path locks() {
        return folder.resolve("locks");
    }
}
