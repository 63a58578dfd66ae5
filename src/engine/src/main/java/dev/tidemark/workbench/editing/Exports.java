package dev.tidemark.workbench.editing;

import dev.tidemark.api.CommonCode;
import dev.tidemark.api.RunOptions;
import dev.tidemark.api.RunSummary;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.exportfile.ExportReader;
import dev.tidemark.internal.home.Home;
import dev.tidemark.internal.settings.Export;
import dev.tidemark.internal.settings.Job;
import dev.tidemark.internal.support.FileNames;
import dev.tidemark.internal.support.TextFiles;
import dev.tidemark.internal.support.Words;
import dev.tidemark.workbench.text.Shell;
import dev.tidemark.workbench.yaml.SettingsFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.io.FileSystem;

/** Export files: those in the home, and any other by its path. Nothing here contacts a service. */
public final class Exports {
    private final Home home;
    private final ExportReader reader;
    private final Map<String, String> environment;

    public Exports(Home home, ExportReader reader, Map<String, String> environment) {
        this.home = home;
        this.reader = reader;
        this.environment = environment;
    }

    public static String nameOf(Path file) {
        return ExportReader.nameOf(file);
    }

    public Path folder() {
        return home.exports();
    }

    /** The home's exports by name, broken ones included. */
    public List<ExportFile> list() {
        return files(folder()).stream().map(ExportRef::of).map(this::describe).toList();
    }

    public ExportFile describe(ExportRef ref) {
        try {
            return new ExportFile(ref.name(), ref, ExportOutline.of(job(ref)), null);
        } catch (TidemarkException e) {
            return new ExportFile(ref.name(), ref, null, RunSummary.Failure.of(e));
        }
    }

    public Job job(ExportRef ref) {
        return job(ref, read(ref));
    }

    /** As if the file held this text. */
    public Job job(ExportRef ref, String text) {
        return reader.readJob(text, ref.file());
    }

    /** The file, or the home's export of that name. */
    public ExportRef find(String fileOrName) {
        Path path = path(fileOrName);
        if (Files.isRegularFile(path)) {
            return ExportRef.of(path);
        }
        List<Path> files = files(folder());
        return files.stream()
                .filter(file -> nameOf(file).equals(fileOrName) || file.endsWith(fileOrName))
                .findFirst()
                .map(ExportRef::of)
                .orElseThrow(() -> CommonCode.NOT_FOUND.needsFix(
                        fileOrName + " is neither a file nor the name of an export in " + folder() + ".",
                        Words.nearest(
                                        fileOrName,
                                        files.stream().map(Exports::nameOf).toList())
                                .map(near -> "Did you mean " + near + "?")
                                .orElse("Check the path, or create an export first.")));
    }

    public String read(ExportRef ref) {
        return TextFiles.read(ref.file());
    }

    /** Reads the text as if it were the file's content, and throws what is wrong with it. */
    public ExportOutline validate(ExportRef ref, String text) {
        return ExportOutline.of(job(ref, text));
    }

    /** Replaces the file in one step, if the text is a valid export. */
    public ExportOutline save(ExportRef ref, String text) {
        ExportOutline outline = validate(ref, text);
        SettingsFiles.replace(ref.file(), text);
        return outline;
    }

    /** Writes a new export into the home, if the text is a valid one and the name is free. */
    public ExportRef create(String name, String text) {
        if (!name.matches("[\\p{L}\\p{N}][\\p{L}\\p{M}\\p{N} ._-]{0,99}(?<![ .])") || isDevice(name)) {
            throw CommonCode.INVALID_OPTION.needsFix(
                    "An export cannot be named \"" + name + "\".",
                    "Write up to 100 letters, digits, spaces, dots and dashes, such as daily-orders.");
        }
        Path file = folder().resolve(name + ".yaml");
        validate(ExportRef.of(file), text);
        if (!writeNew(file, text)) {
            throw CommonCode.ALREADY_EXISTS.needsFix(
                    "There is already an export " + name + ".", "Choose another name.");
        }
        return ExportRef.of(file);
    }

    /** Deletes the file. The table and its state stay. */
    public void delete(ExportRef ref) {
        Path file = ref.file();
        try {
            Files.deleteIfExists(file);
        } catch (IOException e) {
            throw CommonCode.FILE_ERROR.needsFix(
                    file + " cannot be deleted.", "Check that you may change its folder.", e);
        }
    }

    /** The same run for this system's usual shell. Touches no file. */
    public String command(ExportRef ref, RunOptions options) {
        Path file = ref.file();
        String export = folder().equals(file.getParent()) ? nameOf(file) : file.toString();
        boolean chosenHome = !environment.getOrDefault("TIDEMARK_HOME", "").isBlank();
        return Shell.ofThisSystem().run(chosenHome ? home.folder() : null, export, options);
    }

    Optional<Export> tryRead(Path file) {
        try {
            return Optional.of(reader.read(file));
        } catch (TidemarkException e) {
            return Optional.empty();
        }
    }

    Export parse(Path file, String text) {
        return reader.read(text, file);
    }

    /** @return false, having changed nothing, if an export of that name is in the file's folder */
    static boolean writeNew(Path file, String text) {
        return !isDevice(nameOf(file))
                && !Files.exists(file.resolveSibling(nameOf(file) + ".yml"))
                && SettingsFiles.create(file, text);
    }

    /** Windows has no file of such a name, whatever its suffix, and export files travel between systems. */
    private static boolean isDevice(String name) {
        return FileSystem.WINDOWS.isReservedFileName(name.toUpperCase(Locale.ROOT));
    }

    public static List<Path> files(Path folder) {
        if (!Files.isDirectory(folder)) {
            return List.of();
        }
        try (Stream<Path> files = Files.list(folder)) {
            return files.filter(file -> String.valueOf(file.getFileName()).matches("(?is)[^.].*\\.ya?ml"))
                    .filter(Files::isRegularFile)
                    .sorted(Comparator.comparing(Exports::nameOf, String.CASE_INSENSITIVE_ORDER))
                    .toList();
        } catch (IOException e) {
            throw CommonCode.FILE_ERROR.needsFix(folder + " cannot be listed.", "Check that you may read it.", e);
        }
    }

    private static Path path(String text) {
        try {
            return Path.of(FileNames.expandTilde(text)).toAbsolutePath().normalize();
        } catch (InvalidPathException e) {
            throw CommonCode.INVALID_OPTION.needsFix(
                    text + " is no path on this system.", "Correct it, or run Tidemark in a UTF-8 locale.", e);
        }
    }
}
