package dev.tidemark.workbench.members;

import dev.tidemark.api.CommonCode;
import dev.tidemark.internal.exportfile.ExportReader;
import dev.tidemark.internal.exportfile.SetFile;
import dev.tidemark.internal.home.Home;
import dev.tidemark.internal.settings.ExportSet;
import dev.tidemark.internal.settings.Job;
import dev.tidemark.internal.support.TextFiles;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The members of files as this home knows them. It contacts no service, and works a file out again only when its text,
 * its connections or its roster have changed.
 */
public final class Memberships {
    private final ExportReader reader;
    private final RosterCopies copies;
    private final Map<Path, Parsed> parsed = new ConcurrentHashMap<>();

    private record Parsed(String text, Map<Path, String> connections, Membership membership) {}

    public Memberships(Home home, ExportReader reader) {
        this.reader = reader;
        this.copies = new RosterCopies(home.rosters());
    }

    /** Empty for a single export and for an unload. */
    public Optional<Membership> of(Path file) {
        return of(file, TextFiles.read(file));
    }

    /** As if the file held this text. */
    public Optional<Membership> of(Path file, String text) {
        return Optional.ofNullable(parsed.compute(file, (key, old) -> parse(file, text, old)))
                .map(Parsed::membership);
    }

    /** What the whole file describes, whether or not it has members. */
    public Job job(Path file, String text) {
        // Most files are single exports, which are not kept, and should not be parsed twice.
        Job single = parsed.containsKey(file) ? null : reader.readJob(text, file);
        return single != null && !(single instanceof ExportSet)
                ? single
                : of(file, text).<Job>map(Membership::set).orElseGet(() -> reader.readJob(text, file));
    }

    /** Refuses a single export. */
    public Membership require(Path file, String text) {
        return of(file, text)
                .orElseThrow(() -> CommonCode.INVALID_OPTION.needsFix(
                        ExportReader.nameOf(file) + " is a single export, which has no members.", "Name it alone."));
    }

    RosterCopies copies() {
        return copies;
    }

    private @Nullable Parsed parse(Path file, String text, @Nullable Parsed old) {
        if (old != null
                && old.text().equals(text)
                && old.connections().equals(reader.connections(file).texts())) {
            Membership known = old.membership();
            return new Parsed(text, old.connections(), known.with(copies.seen(known.file())));
        }
        SetFile set = reader.readSet(text, file).orElse(null);
        return set == null
                ? null
                : new Parsed(text, set.connectionTexts(), new Membership(file, set, copies.seen(set)));
    }
}
