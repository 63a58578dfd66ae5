package dev.tidemark.internal.connector.file;

import dev.tidemark.api.CommonCode;
import dev.tidemark.api.TidemarkException;
import java.io.IOException;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;

/**
 * A file as it was when it was listed. Two are equal only if the file did not change in between.
 *
 * @param name relative to the export's folder where it can be, so that it means the same on another machine
 */
record SourceFile(String name, Path path, long size, FileTime modified) {
    TidemarkException unreadable(IOException cause) {
        return Thread.currentThread().isInterrupted()
                ? TidemarkException.stopped()
                : CommonCode.FILE_ERROR.needsFix(
                        path + " cannot be read.", "Check that it is there, and that you may read it.", cause);
    }
}
