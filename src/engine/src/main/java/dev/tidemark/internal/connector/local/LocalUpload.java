package dev.tidemark.internal.connector.local;

import dev.tidemark.api.CommonCode;
import dev.tidemark.internal.spi.store.Store;
import dev.tidemark.internal.support.NewFiles;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.file.Path;

/** Writes a draft, and gives it the object's name at the end. */
final class LocalUpload extends Store.Upload {
    private static final int BUFFER_BYTES = 64 * 1024;

    private final DraftFiles drafts;
    private final DraftFiles.Draft draft;
    private final OutputStream out;
    private final Path file;
    private final FolderErrors errors;

    LocalUpload(DraftFiles drafts, DraftFiles.Draft draft, Path file, FolderErrors errors) {
        this.drafts = drafts;
        this.draft = draft;
        this.out = new BufferedOutputStream(Channels.newOutputStream(draft.channel()), BUFFER_BYTES);
        this.file = file;
        this.errors = errors;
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
            throw errors.of(e);
        }
    }

    @Override
    public void commit() {
        if (!commitIfAbsent()) {
            throw CommonCode.ALREADY_EXISTS.unavailable(
                    "The file " + file + " exists already.", "Run the export again.", null);
        }
    }

    boolean commitIfAbsent() {
        return finish(() -> NewFiles.publish(draft.path(), file));
    }

    void commitReplacing() {
        finish(() -> {
            NewFiles.replace(draft.path(), file);
            return true;
        });
    }

    @Override
    public void close() {
        try {
            draft.close();
        } catch (IOException e) {
            throw errors.of(e);
        }
    }

    private boolean finish(DraftFiles.Step<Boolean> naming) {
        return errors.ask(() -> {
            try (draft) {
                out.flush();
                draft.channel().force(false);
                drafts.written(draft);
                return drafts.inFolderOf(file, naming);
            }
        });
    }
}
