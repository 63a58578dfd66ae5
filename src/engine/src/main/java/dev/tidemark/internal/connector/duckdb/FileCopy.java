package dev.tidemark.internal.connector.duckdb;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.tidemark.internal.spi.warehouse.WarehouseCode;
import java.io.File;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import org.apache.commons.io.FileUtils;

/** A copy of a database that is to take its place. The original is locked meanwhile, as DuckDB itself would lock it. */
final class FileCopy implements AutoCloseable {
    private final Path original;
    private final Path folder;
    private final FileChannel lock;

    /** It copies before it locks, since closing any channel to a file drops the process's locks on it. */
    FileCopy(Path file) throws IOException {
        original = file.toRealPath();
        folder = Files.createDirectories(Attachment.scratchFolder(original));
        lock = FileChannel.open(original, WRITE);
        try {
            FileTime copied = Files.getLastModifiedTime(original);
            Files.copy(original, path(), COPY_ATTRIBUTES);
            if (lock.tryLock() == null
                    || !copied.equals(Files.getLastModifiedTime(original))
                    || Files.exists(original.resolveSibling(original.getFileName() + ".wal"))
                    || !Files.exists(path())) {
                throw WarehouseCode.DATABASE_BUSY.transientFailure(file + " is open in another program.", null);
            }
        } catch (IOException | RuntimeException e) {
            close();
            throw e;
        }
    }

    Path path() {
        return folder.resolve("copy.duckdb");
    }

    void replaceOriginal() throws IOException {
        if (File.separatorChar == '\\') {
            // Windows replaces no file that anyone has open.
            lock.close();
        }
        Files.move(path(), original, ATOMIC_MOVE);
    }

    @Override
    public void close() throws IOException {
        FileUtils.deleteQuietly(folder.toFile());
        lock.close();
    }
}
