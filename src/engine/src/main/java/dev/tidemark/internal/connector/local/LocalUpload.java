package dev.tidemark.internal.connector.local;

import dev.tidemark.api.CommonCode;
import dev.tidemark.internal.spi.store.Store;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.file.Path;

/** Writes a draft, and gives it the object's name at the end. */
final class LocalUpload extends Store.Upload {
    private static final int BUFFER_BYTES = 64 * 1024;

    private final DraftFiles.Draft draft;
    private final OutputStream out;
    private final Path file;
    private final Path folder;

    LocalUpload(DraftFiles.Draft draft, Path file, Path folder) {
        this.draft = draft;
        this.out = new BufferedOutputStream(Channels.newOutputStream(draft.channel()), BUFFER_BYTES);
        this.file = file;
        this.folder = folder;
    }

    @Override
    public void write(int value) {
        write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
        try {
            out.write(bytes, offset, length);
        } catch (IOException e) {
            throw FolderErrors.STAGING.of(folder, e);
        }
    }

    @Override
    public void commit() {
        if (!commitIfAbsent()) {
            throw CommonCode.ALREADY_EXISTS.unavailable(
                    "The staged file " + file + " exists already.", "Run the export again.", null);
        }
    }

    boolean commitIfAbsent() {
        try {
            out.flush();
            return draft.publish(file);
        } catch (IOException e) {
            throw FolderErrors.STAGING.of(folder, e);
        }
    }

    @Override
    public void close() {
        try {
            draft.close();
        } catch (IOException e) {
            throw FolderErrors.STAGING.of(folder, e);
        }
    }
}
