package dev.tidemark.workbench.editing;

import static java.util.Objects.requireNonNull;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import dev.tidemark.api.CommonCode;
import dev.tidemark.api.RunOptions;
import dev.tidemark.api.RunSummary;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.exportfile.ConnectionsReader;
import dev.tidemark.internal.exportfile.ExportReader;
import dev.tidemark.internal.exportfile.MemberNames;
import dev.tidemark.internal.home.Home;
import dev.tidemark.internal.settings.Export;
import dev.tidemark.internal.settings.Job;
import dev.tidemark.internal.support.FileNames;
import dev.tidemark.internal.support.TextFiles;
import dev.tidemark.internal.support.Words;
import dev.tidemark.workbench.members.Member;
import dev.tidemark.workbench.members.Membership;
import dev.tidemark.workbench.members.Memberships;
import dev.tidemark.workbench.text.Shell;
import dev.tidemark.workbench.yaml.SettingsFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.FileSystem;
import org.jspecify.annotations.Nullable;

/** Export files: those in the home, and any other by its path. Nothing here contacts a service. */
public final class Exports {
    private static final Pattern FILE_NAME = Pattern.compile("(?is)[^.].*\\.ya?ml");

    private final Home home;
    private final ExportReader reader;
    private final Memberships memberships;
    private final Map<String, String> environment;

    /** The window asks every few seconds, and a membership is the same object for as long as nothing changes. */
    private final LoadingCache<Membership, List<ExportFile>> described =
            CacheBuilder.newBuilder().weakKeys().build(CacheLoader.from(Exports::describeMembers));

    public Exports(Home home, ExportReader reader, Memberships memberships, Map<String, String> environment) {
        this.home = home;
        this.reader = reader;
        this.memberships = memberships;
        this.environment = environment;
    }

    public static String nameOf(Path file) {
        return ExportReader.nameOf(file);
    }

    public BulkEdits bulk(BulkEdits.Overrides overrides) {
        return new BulkEdits(this, overrides);
    }

    public Path folder() {
        return home.exports();
    }

    /** The home's files by name, broken ones included. */
    public List<ExportFile> list() {
        return files(folder()).stream().map(ExportRef::of).map(this::describe).toList();
    }

    /** As {@link #list}, but with its {@link #members} in the place of each file that has any. */
    public List<ExportFile> tables() {
        return list().stream()
                .flatMap(file -> {
                    List<ExportFile> members =
                            file.outline() != null && file.outline().isSet() ? members(file.ref()) : List.of();
                    return members.isEmpty() ? Stream.of(file) : members.stream();
                })
                .toList();
    }

    /** The members of the file that this home knows of, held and vanished ones included. None for a broken file. */
    public List<ExportFile> members(ExportRef ref) {
        try {
            return memberships.of(ref.file()).map(described::getUnchecked).orElse(List.of());
        } catch (TidemarkException e) {
            return List.of();
        }
    }

    public ExportFile describe(ExportRef ref) {
        return (ref.member() == null ? List.<ExportFile>of() : members(ref))
                .stream()
                        .filter(member -> member.ref().equals(ref))
                        .findFirst()
                        .orElseGet(() -> describe(ref, null, () -> job(ref)));
    }

    /** For a member, it is the plain export that it stands for, as far as this home knows its cursor. */
    public Job job(ExportRef ref) {
        return job(ref, read(ref));
    }

    /** As if the file held this text. */
    public Job job(ExportRef ref, String text) {
        String member = ref.member();
        return member != null
                ? memberships.require(ref.file(), text).export(member)
                : memberships.job(ref.file(), text);
    }

    /** The file, the home's export of that name, or a member of either, as in {@code shop.orders}. */
    public ExportRef find(String fileOrName) {
        List<Path> files = files(folder());
        return findFile(fileOrName, files)
                .map(ExportRef::of)
                .or(() -> findMember(fileOrName, files))
                .orElseThrow(() -> CommonCode.NOT_FOUND.needsFix(
                        fileOrName + " is neither a file nor the name of an export in " + folder() + ".",
                        Words.nearest(
                                        fileOrName,
                                        files.stream().map(Exports::nameOf).toList())
                                .map(near -> "Did you mean " + near + "?")
                                .orElse("Check the path, or create an export first.")));
    }

    /** What the export's source bills for reading one document, in US dollars. */
    public double pricePerRead(ExportRef ref) {
        return job(ref).asExport().source().pricePerRead();
    }

    public String read(ExportRef ref) {
        return TextFiles.read(ref.file());
    }

    /** Reads the text as if it were the file's content, and throws what is wrong with it. */
    public ExportOutline validate(ExportRef ref, String text) {
        return ExportOutline.of(job(ref, text), ref);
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

    /** Deletes the file, or adds a member to its file's {@code except}. The table and its state stay. */
    public void delete(ExportRef ref) {
        Path file = ref.file();
        String member = ref.member();
        if (member != null) {
            ExportRef whole = ExportRef.of(file);
            String text = read(whole);
            String path = memberships.require(file, text).member(member).path();
            save(
                    whole,
                    ExportText.of(text, whole)
                            .withExcepted(member.equals(MemberNames.of(path)) ? path : "/" + path)
                            .text());
            return;
        }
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
        String export = (folder().equals(file.getParent()) ? nameOf(file) : file.toString())
                + (ref.member() == null ? "" : "." + ref.member());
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
                && !nameOf(file).equalsIgnoreCase("connections")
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
            return files.filter(file -> FILE_NAME
                            .matcher(String.valueOf(file.getFileName()))
                            .matches())
                    .filter(file -> Files.isRegularFile(file) && !ConnectionsReader.holdsConnections(file))
                    .map(file -> Map.entry(nameOf(file), file))
                    .sorted(Map.Entry.comparingByKey(String.CASE_INSENSITIVE_ORDER))
                    .map(Map.Entry::getValue)
                    .toList();
        } catch (IOException e) {
            throw CommonCode.FILE_ERROR.needsFix(folder + " cannot be listed.", "Check that you may read it.", e);
        }
    }

    private static List<ExportFile> describeMembers(Membership membership) {
        return membership.members().stream()
                .map(member -> describe(
                        member.ref(),
                        member,
                        () -> membership.export(requireNonNull(member.ref().member()))))
                .toList();
    }

    private static ExportFile describe(ExportRef ref, @Nullable Member member, Supplier<Job> job) {
        try {
            return new ExportFile(ref.name(), ref, ExportOutline.of(job.get(), ref), null, member);
        } catch (TidemarkException e) {
            return new ExportFile(ref.name(), ref, null, RunSummary.Failure.of(e), member);
        }
    }

    private static Optional<Path> findFile(String fileOrName, List<Path> inHome) {
        Path path = path(fileOrName);
        if (ConnectionsReader.holdsConnections(path)) {
            throw CommonCode.INVALID_OPTION.needsFix(path + " holds connections, and is no export.", "Leave it out.");
        }
        return Files.isRegularFile(path)
                ? Optional.of(path)
                : inHome.stream()
                        .filter(file -> nameOf(file).equals(fileOrName) || file.endsWith(fileOrName))
                        .findFirst();
    }

    /** The file's name may hold dots too, and may be given without its suffix. Its members are not asked for yet. */
    private Optional<ExportRef> findMember(String name, List<Path> inHome) {
        for (int dot = name.lastIndexOf('.', name.length() - 2); dot > 0; dot = name.lastIndexOf('.', dot - 1)) {
            String whole = name.substring(0, dot);
            String member = name.substring(dot + 1);
            Optional<Path> file = Stream.of(whole, whole + ".yaml", whole + ".yml")
                    .flatMap(each -> findFile(each, inHome).stream())
                    .findFirst();
            if (file.isPresent() && !member.matches("(?i)ya?ml")) {
                // A member that is given by its path gets its name, so that its runs have one history.
                return memberships
                        .of(file.get())
                        .map(known -> known.find(member).map(Member::ref).orElse(new ExportRef(file.get(), member)));
            }
        }
        return Optional.empty();
    }

    /** A path as a user has typed it. */
    public static Path path(String text) {
        try {
            return Path.of(FileNames.expandTilde(text)).toAbsolutePath().normalize();
        } catch (InvalidPathException e) {
            throw CommonCode.INVALID_OPTION.needsFix(
                    text + " is no path on this system.", "Correct it, or run Tidemark in a UTF-8 locale.", e);
        }
    }
}
