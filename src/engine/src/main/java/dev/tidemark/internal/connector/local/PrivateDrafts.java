package dev.tidemark.internal.connector.local;

import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;

import dev.tidemark.internal.support.PrivateFiles;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Drafts of staged work, which only its owner may read. Each is locked by its writer, so one that can be locked was abandoned. */
final class PrivateDrafts implements DraftFiles {
    static final String FOLDER = ".tidemark-partial";

    /** Marks this process's drafts, which it must not probe: closing any channel to a file drops all its locks on it. */
    private static final String OURS = UUID.randomUUID() + "-";

    /** Far past the content, because a lock on Windows also keeps readers out. */
    private static final long LOCKED_BYTE = Long.MAX_VALUE - 1;

    private static final int ATTEMPTS = 100;

    private final Path root;

    PrivateDrafts(Path root) {
        this.root = root;
    }

    @Override
    public Draft start(Path file) throws IOException {
        return despiteTidying(() -> {
            Path path = PrivateFiles.createFile(root.resolve(FOLDER).resolve(OURS + UUID.randomUUID()));
            FileChannel channel = FileChannel.open(path, WRITE);
            try {
                if (channel.tryLock(LOCKED_BYTE, 1, false) == null || !Files.exists(path)) {
                    throw new NoSuchFileException(path.toString());
                }
                return new Draft(path, channel);
            } catch (IOException e) {
                channel.close();
                throw e;
            }
        });
    }

    /** It stays open, and so locked, until it has its name. */
    @Override
    public void written(Draft draft) {}

    @Override
    public <T> T inFolderOf(Path file, Step<T> step) throws IOException {
        return despiteTidying(() -> {
            PrivateFiles.createFolders(requireNonNull(file.getParent()));
            return step.run();
        });
    }

    /** Whatever its name, a draft that no writer holds is of no use. */
    @Override
    public void abandon(String start) throws IOException {
        sweep();
    }

    @Override
    public void tidyAfter(List<Path> deleted) throws IOException {
        sweep();
        deleted.stream().map(Path::getParent).distinct().forEach(this::removeIfEmpty);
    }

    private void sweep() throws IOException {
        try (DirectoryStream<Path> drafts = Files.newDirectoryStream(root.resolve(FOLDER))) {
            for (Path draft : drafts) {
                if (!draft.getFileName().toString().startsWith(OURS)) {
                    deleteIfAbandoned(draft);
                }
            }
        } catch (NoSuchFileException e) {
            return;
        }
        removeIfEmpty(root.resolve(FOLDER));
    }

    /** Removes the folder and then its parents, short of the root, for as long as they are empty. */
    private void removeIfEmpty(@Nullable Path folder) {
        if (folder != null
                && !folder.equals(root)
                && Files.isDirectory(folder, LinkOption.NOFOLLOW_LINKS)
                && folder.toFile().delete()) {
            removeIfEmpty(folder.getParent());
        }
    }

    private static void deleteIfAbandoned(Path draft) throws IOException {
        try (FileChannel channel = FileChannel.open(draft, WRITE)) {
            if (channel.tryLock(LOCKED_BYTE, 1, false) != null) {
                Files.deleteIfExists(draft);
            }
        } catch (NoSuchFileException | OverlappingFileLockException | AccessDeniedException e) {
            // Its writer has finished, or another is sweeping it, which Windows answers with a refusal.
        }
    }

    /** Another run may remove an empty folder, or a draft that is not locked yet, between two steps of ours. */
    private static <T> T despiteTidying(Step<T> step) throws IOException {
        for (int attempt = 1; ; attempt++) {
            try {
                return step.run();
            } catch (NoSuchFileException | FileAlreadyExistsException e) {
                if (attempt == ATTEMPTS) {
                    throw e;
                }
            }
        }
    }
}
