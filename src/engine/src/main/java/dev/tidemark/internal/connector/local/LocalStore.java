package dev.tidemark.internal.connector.local;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.api.CheckReport.Finding;
import dev.tidemark.api.CommonCode;
import dev.tidemark.api.Remedy;
import dev.tidemark.internal.spi.store.Store;
import dev.tidemark.internal.spi.store.StoreRole;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.io.input.ProxyInputStream;

/** Objects as files under a folder, which several processes may share. */
public final class LocalStore implements Store {
    private final Path folder;
    private final DraftFiles drafts;
    private final FolderErrors errors;

    /** For staged work. */
    public LocalStore(Path folder) {
        this(folder, StoreRole.STAGING);
    }

    public LocalStore(Path folder, StoreRole role) {
        this.folder = folder.toAbsolutePath().normalize();
        this.drafts = role == StoreRole.STAGING ? new PrivateDrafts(this.folder) : new SharedDrafts(this.folder);
        this.errors = new FolderErrors(this.folder, role);
    }

    @Override
    public Upload create(String name) {
        return upload(name);
    }

    @Override
    public void put(String name, String content) {
        byte[] bytes = content.getBytes(UTF_8);
        try (LocalUpload upload = upload(name)) {
            upload.write(bytes, 0, bytes.length);
            upload.commitReplacing();
        }
    }

    @Override
    public String putIfAbsent(String name, String content) {
        byte[] bytes = content.getBytes(UTF_8);
        Optional<String> held = get(name);
        while (held.isEmpty()) {
            try (LocalUpload upload = upload(name)) {
                upload.write(bytes, 0, bytes.length);
                held = upload.commitIfAbsent() ? Optional.of(content) : get(name);
            }
        }
        return held.get();
    }

    @Override
    public Optional<String> get(String name) {
        try {
            return Optional.of(new String(Files.readAllBytes(file(name)), UTF_8));
        } catch (NoSuchFileException e) {
            return Optional.empty();
        } catch (IOException e) {
            throw errors.of(e);
        }
    }

    @Override
    public InputStream open(String name) {
        try {
            return new ProxyInputStream(Files.newInputStream(file(name))) {
                @Override
                protected void handleIOException(IOException e) {
                    throw errors.of(e);
                }
            };
        } catch (NoSuchFileException e) {
            throw CommonCode.STAGING_DAMAGED
                    .unavailable(
                            "The staged file " + file(name) + " is gone.",
                            "Restart the export, which discards its staged work.",
                            e)
                    .offering(Remedy.RESTART);
        } catch (IOException e) {
            throw errors.of(e);
        }
    }

    @Override
    public List<String> list(String prefix) {
        List<String> names = new ArrayList<>();
        try {
            collect(prefix, names);
        } catch (IOException e) {
            throw errors.of(e);
        }
        return names.stream().sorted().toList();
    }

    @Override
    public List<String> listTop(String start) {
        return errors.ask(() -> filesIn(folder, start));
    }

    @Override
    public void delete(List<String> names) {
        List<Path> files = names.stream().map(this::file).toList();
        try {
            for (Path file : files) {
                Files.deleteIfExists(file);
            }
            drafts.tidyAfter(files);
        } catch (IOException e) {
            throw errors.of(e);
        }
    }

    @Override
    public void abandon(String start) {
        try {
            drafts.abandon(start);
        } catch (IOException e) {
            throw errors.of(e);
        }
    }

    @Override
    public URI locate(String name) {
        return file(name).toUri();
    }

    @Override
    public Optional<String> location() {
        return Optional.empty();
    }

    @Override
    public List<Finding> check() {
        return List.of(errors.check());
    }

    @Override
    public void close() {}

    static List<String> filesIn(Path folder, String start) throws IOException {
        try (Stream<Path> entries = Files.list(folder)) {
            return entries.filter(entry -> entry.getFileName().toString().startsWith(start))
                    .filter(Files::isRegularFile)
                    .map(entry -> entry.getFileName().toString())
                    .toList();
        } catch (NoSuchFileException e) {
            return List.of();
        }
    }

    private LocalUpload upload(String name) {
        Path file = file(name);
        return errors.ask(() -> new LocalUpload(drafts, drafts.start(file), file, errors));
    }

    private void collect(String prefix, List<String> names) throws IOException {
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(file(prefix))) {
            for (Path entry : entries) {
                String name = prefix + entry.getFileName();
                if (Files.isRegularFile(entry)) {
                    names.add(name);
                } else if (Files.isDirectory(entry) && !name.equals(PrivateDrafts.FOLDER)) {
                    collect(name + "/", names);
                }
            }
        } catch (NoSuchFileException e) {
            // Never made, or tidied away by another run: it holds nothing.
        } catch (DirectoryIteratorException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    private Path file(String name) {
        Path file = folder.resolve(name).normalize();
        if (!file.startsWith(folder)) {
            throw CommonCode.STAGING_DAMAGED
                    .needsFix(
                            "The staged work names " + name + ", which is outside " + folder + ".",
                            "Restart the export, which discards its staged work.")
                    .offering(Remedy.RESTART);
        }
        return file;
    }
}
