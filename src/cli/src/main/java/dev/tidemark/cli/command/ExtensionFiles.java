package dev.tidemark.cli.command;

import dev.tidemark.api.CommonCode;
import dev.tidemark.cli.output.Terminal;
import dev.tidemark.workbench.editing.ExtensionParameters;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/** The files of parameters that {@code init} was given. */
final class ExtensionFiles {
    private ExtensionFiles() {}

    /**
     * A folder stands for its {@code .env} files. It and a shell's {@code *.env} also yield those of other extensions, which
     * are passed over.
     */
    static List<ExtensionParameters> read(List<Path> given, Terminal terminal) {
        List<ExtensionParameters> all = given.stream()
                .map(path -> path.toAbsolutePath().normalize())
                .flatMap(ExtensionFiles::files)
                .distinct()
                .map(ExtensionParameters::read)
                .toList();
        if (all.isEmpty()) {
            throw CommonCode.NOT_FOUND.needsFix(
                    given.get(0) + " has no .env file.", "Have firebase ext:export write them.");
        }
        List<ExtensionParameters> ours =
                all.stream().filter(ExtensionParameters::namesATable).toList();
        if (ours.isEmpty()) {
            // The first then fails with what it lacks.
            return all;
        }
        all.stream()
                .filter(other -> !other.namesATable())
                .forEach(other -> terminal.warn(
                        other.file() + " is passed over: it has no TABLE_ID, so it belongs to another extension."));
        return ours;
    }

    private static Stream<Path> files(Path path) {
        return Files.isDirectory(path)
                ? FileUtils.listFiles(path.toFile(), new String[] {"env"}, false).stream()
                        .map(File::toPath)
                        .sorted()
                : Stream.of(path);
    }
}
