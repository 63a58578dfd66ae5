package dev.tidemark.internal.connector.local;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;

/**
 * Drafts of files that are meant for others, with the usual permissions. They are found by their names, because the folder
 * may be shared between machines, where locks cannot be trusted.
 */
final class SharedDrafts implements DraftFiles {
    /** Readers of data skip names that start with a dot. */
    private static final String START = ".";

    private static final String END = ".partial";

    private final Path root;

    SharedDrafts(Path root) {
        this.root = root;
    }

    @Override
    public Draft start(Path file) throws IOException {
        Path path = file.resolveSibling(START + file.getFileName() + "." + UUID.randomUUID() + END);
        return inFolderOf(file, () -> new Draft(path, FileChannel.open(path, CREATE_NEW, WRITE)));
    }

    /** A network drive or a mounted bucket may send a file, and report its errors, only when it is closed. */
    @Override
    public void written(Draft draft) throws IOException {
        draft.channel().close();
    }

    @Override
    public <T> T inFolderOf(Path file, Step<T> step) throws IOException {
        Path folder = requireNonNull(file.getParent());
        if (!Files.isDirectory(folder)) {
            Files.createDirectories(folder);
        }
        return step.run();
    }

    @Override
    public void abandon(String start) throws IOException {
        for (String name : LocalStore.filesIn(root, START + start)) {
            if (name.endsWith(END)) {
                Files.deleteIfExists(root.resolve(name));
            }
        }
    }

    /** The folder is the user's, so it stays when it is empty. */
    @Override
    public void tidyAfter(List<Path> deleted) {}
}
