package dev.tidemark.workbench.members;

import dev.tidemark.internal.exportfile.SetFile;
import dev.tidemark.internal.support.Json;
import dev.tidemark.internal.support.Words;
import dev.tidemark.workbench.yaml.SettingsFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The home's copies of rosters, from which members are listed without a call. Losing one costs only a read. */
final class RosterCopies {
    private final Path folder;
    private final Map<Path, Copy> parsed = new ConcurrentHashMap<>();

    /** @param seen what a look that wrote nothing has found since, which lasts as long as this process */
    private record Copy(String text, Roster stored, Roster seen) {}

    RosterCopies(Path folder) {
        this.folder = folder;
    }

    /** As it was in the destination when this home last read or wrote it. */
    Roster stored(SetFile file) {
        return copy(place(file)).stored();
    }

    Roster seen(SetFile file) {
        return copy(place(file)).seen();
    }

    void keep(SetFile file, Roster stored, Roster seen) {
        Path place = place(file);
        String text = stored.version() == 0 ? "" : Json.write(stored);
        parsed.compute(place, (key, old) -> {
            if (!text.equals(read(place))) {
                SettingsFiles.replace(place, text);
            }
            return new Copy(text, stored, seen);
        });
    }

    private Copy copy(Path place) {
        return parsed.compute(place, (key, old) -> {
            String text = read(place);
            if (old != null && old.text().equals(text)) {
                return old;
            }
            Roster roster = parse(text);
            return new Copy(text, roster, roster);
        });
    }

    private Path place(SetFile file) {
        String identity = file.sourceIdentity() + "\n"
                + file.set().template().destination().identity();
        return folder.resolve(Words.digest(identity, 16) + ".json");
    }

    private static String read(Path place) {
        try {
            return Files.readString(place);
        } catch (IOException e) {
            return "";
        }
    }

    private static Roster parse(String text) {
        try {
            Roster roster = Json.read(text, Roster.class);
            return roster.format() == Roster.FORMAT ? roster : Roster.EMPTY;
        } catch (UncheckedIOException e) {
            return Roster.EMPTY;
        }
    }
}
