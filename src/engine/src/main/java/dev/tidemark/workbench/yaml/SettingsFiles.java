package dev.tidemark.workbench.yaml;

import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static java.util.Objects.requireNonNull;

import dev.tidemark.api.CommonCode;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.support.NewFiles;
import dev.tidemark.internal.support.PrivateFiles;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;

/** Writes settings so that no reader sees half a file, in which a masking rule could be missing. */
public final class SettingsFiles {
    private SettingsFiles() {}

    /** An existing file keeps its permissions, and a link stays a link. A new file is private. */
    public static void replace(Path file, String text) {
        try {
            boolean exists = Files.exists(file);
            Path target = exists ? file.toRealPath() : file;
            Path draft = draftOf(target);
            try {
                Files.writeString(
                        exists ? Files.copy(target, draft, COPY_ATTRIBUTES) : PrivateFiles.createFile(draft), text);
                NewFiles.replace(draft, target);
            } finally {
                Files.deleteIfExists(draft);
            }
        } catch (IOException e) {
            throw unwritable(file, e);
        }
    }

    /** @return false, having changed nothing, if the file exists */
    public static boolean create(Path file, String text) {
        try {
            Path draft = PrivateFiles.createFile(draftOf(file));
            try {
                Files.move(Files.writeString(draft, text), file);
                return true;
            } catch (FileAlreadyExistsException e) {
                return false;
            } finally {
                Files.deleteIfExists(draft);
            }
        } catch (IOException e) {
            throw unwritable(file, e);
        }
    }

    public static TidemarkException unwritable(Path file, IOException cause) {
        return CommonCode.FILE_ERROR.needsFix(
                file + " cannot be written.", "Check that you may write there, and that the disk has room.", cause);
    }

    private static Path draftOf(Path file) {
        return requireNonNull(file.toAbsolutePath().getParent()).resolve("." + UUID.randomUUID() + ".tmp");
    }
}
