package dev.tidemark.internal.connector.local;

import dev.tidemark.api.CheckReport.Finding;
import dev.tidemark.api.CommonCode;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.spi.store.StoreCode;
import dev.tidemark.internal.spi.store.StoreRole;
import dev.tidemark.internal.support.NewFiles;
import dev.tidemark.internal.support.Words;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;

/** Puts a file system's failures in plain words. */
record FolderErrors(Path folder, StoreRole role) {
    /** Java has no exception for a full disk, only the system's own message. */
    private static final Pattern FULL = Pattern.compile("(?i)no space left|not enough space|quota exceeded");

    /** Finds out without writing whether files could be written. */
    Finding check() {
        String subject = role.subject("folder");
        Path existing = NewFiles.nearestExisting(folder);
        if (!Files.isDirectory(existing)) {
            return Finding.failed(CommonCode.FILE_ERROR, subject, existing + " is a file, not a folder.", elsewhere());
        } else if (!Files.isWritable(existing) || !Files.isReadable(existing)) {
            return Finding.failed(
                    CommonCode.FILE_ERROR, subject, "You may not read and write in " + existing + ".", elsewhere());
        }
        return Finding.ok(subject, folder + (existing.equals(folder) ? " is writable." : " can be created."));
    }

    <T> T ask(DraftFiles.Step<T> step) {
        try {
            return step.run();
        } catch (IOException e) {
            throw of(e);
        }
    }

    TidemarkException of(IOException failure) {
        String message = String.valueOf(failure.getMessage());
        Path existing = NewFiles.nearestExisting(folder);
        if (Thread.currentThread().isInterrupted()) {
            return TidemarkException.stopped();
        } else if (FULL.matcher(message).find()) {
            return StoreCode.DISK_FULL.unavailable(
                    "The disk that holds the " + named() + " is full.",
                    "Free some space and run the export again.",
                    failure);
        } else if (!Files.isDirectory(existing)) {
            return CommonCode.FILE_ERROR.needsFix(existing + " is a file, not a folder.", elsewhere(), failure);
        } else if (failure instanceof AccessDeniedException || !Files.isWritable(existing)) {
            return CommonCode.FILE_ERROR.needsFix(
                    "You may not read and write in the " + named() + ".", elsewhere(), failure);
        }
        return CommonCode.FILE_ERROR.unavailable(
                "The " + named() + " cannot be used: " + Words.sentence(message),
                "Check the disk and run the export again.",
                failure);
    }

    private String named() {
        return (role == StoreRole.STAGING ? "staging folder " : "folder ") + folder;
    }

    private String elsewhere() {
        return "Set " + role.setting() + " to a folder that you may write in.";
    }
}
