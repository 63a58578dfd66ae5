package dev.tidemark.internal.connector.local;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.tidemark.api.CheckReport.Finding;
import dev.tidemark.internal.spi.result.Folder;
import dev.tidemark.internal.spi.store.Store;
import dev.tidemark.internal.support.NewFiles;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;

/** An unload's files on a disk. Unlike staged work they are meant for others, so they get the usual permissions. */
public final class LocalFolder implements Folder {
    /** Readers of data skip names that start with a dot. */
    private static final String DRAFT_START = ".";

    private static final String DRAFT_END = ".partial";

    private interface Step<T> {
        T run() throws IOException;
    }

    private interface Action {
        void run() throws IOException;
    }

    private final Path folder;

    public LocalFolder(Path folder) {
        this.folder = folder.toAbsolutePath().normalize();
    }

    @Override
    public Store.Upload create(String name) {
        Path draft = folder.resolve(DRAFT_START + name + "." + UUID.randomUUID() + DRAFT_END);
        return ask(() -> {
            if (!Files.isDirectory(folder)) {
                Files.createDirectories(folder);
            }
            return new Draft(draft, FileChannel.open(draft, CREATE_NEW, WRITE), folder.resolve(name));
        });
    }

    @Override
    public void put(String name, String content) {
        try (Store.Upload upload = create(name)) {
            perform(() -> upload.write(content.getBytes(UTF_8)));
            upload.commit();
        }
    }

    @Override
    public Optional<String> get(String name) {
        return ask(() -> {
            try {
                return Optional.of(new String(Files.readAllBytes(folder.resolve(name)), UTF_8));
            } catch (NoSuchFileException e) {
                return Optional.empty();
            }
        });
    }

    @Override
    public List<String> list(String prefix) {
        return ask(() -> {
            try (Stream<Path> entries = Files.list(folder)) {
                return entries.filter(entry -> entry.getFileName().toString().startsWith(prefix))
                        .filter(Files::isRegularFile)
                        .map(entry -> entry.getFileName().toString())
                        .toList();
            } catch (NoSuchFileException e) {
                return List.of();
            }
        });
    }

    @Override
    public void delete(String name) {
        perform(() -> Files.deleteIfExists(folder.resolve(name)));
    }

    @Override
    public void abandon(String prefix) {
        list(DRAFT_START + prefix).stream()
                .filter(name -> name.endsWith(DRAFT_END))
                .forEach(this::delete);
    }

    @Override
    public List<Finding> check(Optional<String> location) {
        return List.of(FolderErrors.TARGET.check(SUBJECT, folder));
    }

    @Override
    public void close() {}

    private <T> T ask(Step<T> step) {
        try {
            return step.run();
        } catch (IOException e) {
            throw FolderErrors.TARGET.of(folder, e);
        }
    }

    private void perform(Action action) {
        ask(() -> {
            action.run();
            return true;
        });
    }

    private final class Draft extends Store.Upload {
        private final Path path;
        private final FileChannel channel;
        private final OutputStream out;
        private final Path file;

        Draft(Path path, FileChannel channel, Path file) {
            this.path = path;
            this.channel = channel;
            this.out = Channels.newOutputStream(channel);
            this.file = file;
        }

        @Override
        public void write(int value) {
            perform(() -> out.write(value));
        }

        @Override
        public void write(byte[] bytes, int offset, int length) {
            perform(() -> out.write(bytes, offset, length));
        }

        @Override
        public void commit() {
            perform(() -> {
                channel.force(false);
                channel.close();
                NewFiles.replace(path, file);
            });
        }

        @Override
        public void close() {
            perform(() -> {
                channel.close();
                Files.deleteIfExists(path);
            });
        }
    }
}
