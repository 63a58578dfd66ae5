package dev.tidemark.internal.connector.local;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Where a folder's files lie while they are being written, and how those of killed writers are found again. */
interface DraftFiles {
    Draft start(Path file) throws IOException;

    /** Called when the draft has all its content, just before it is named. */
    void written(Draft draft) throws IOException;

    /** Does the step that names a draft, with the file's folder in place. */
    <T> T inFolderOf(Path file, Step<T> step) throws IOException;

    /** @param start what the names of the drafts' files start with */
    void abandon(String start) throws IOException;

    void tidyAfter(List<Path> deleted) throws IOException;

    interface Step<T> {
        T run() throws IOException;
    }

    record Draft(Path path, FileChannel channel) implements Closeable {
        @Override
        public void close() throws IOException {
            channel.close();
            Files.deleteIfExists(path);
        }
    }
}
