package dev.tidemark.internal.connector.local;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.api.CheckReport.Finding;
import dev.tidemark.api.CommonCode;
import dev.tidemark.api.Remedy;
import dev.tidemark.internal.spi.store.Store;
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
import org.apache.commons.io.input.ProxyInputStream;

/** Objects as private files under a folder, which several processes may share. */
public final class LocalStore implements Store {
    private static final String SUBJECT = "Staging folder";

    private final Path folder;
    private final DraftFiles drafts;

    public LocalStore(Path folder) {
        this.folder = folder.toAbsolutePath().normalize();
        this.drafts = new DraftFiles(this.folder);
    }

    @Override
    public Upload create(String name) {
        return upload(name);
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
            throw FolderErrors.STAGING.of(folder, e);
        }
    }

    @Override
    public InputStream open(String name) {
        try {
            return new ProxyInputStream(Files.newInputStream(file(name))) {
                @Override
                protected void handleIOException(IOException e) {
                    throw FolderErrors.STAGING.of(folder, e);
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
            throw FolderErrors.STAGING.of(folder, e);
        }
    }

    @Override
    public List<String> list(String prefix) {
        List<String> names = new ArrayList<>();
        try {
            collect(prefix, names);
        } catch (IOException e) {
            throw FolderErrors.STAGING.of(folder, e);
        }
        return names.stream().sorted().toList();
    }

    @Override
    public void delete(List<String> names) {
        try {
            for (String name : names) {
                Files.deleteIfExists(file(name));
            }
            drafts.sweep();
        } catch (IOException e) {
            throw FolderErrors.STAGING.of(folder, e);
        }
        names.stream().map(name -> file(name).getParent()).distinct().forEach(drafts::removeIfEmpty);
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
        return List.of(FolderErrors.STAGING.check(SUBJECT, folder));
    }

    @Override
    public void close() {}

    private LocalUpload upload(String name) {
        try {
            return new LocalUpload(drafts.start(), file(name), folder);
        } catch (IOException e) {
            throw FolderErrors.STAGING.of(folder, e);
        }
    }

    private void collect(String prefix, List<String> names) throws IOException {
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(file(prefix))) {
            for (Path entry : entries) {
                String name = prefix + entry.getFileName();
                if (Files.isRegularFile(entry)) {
                    names.add(name);
                } else if (Files.isDirectory(entry) && !name.equals(DraftFiles.FOLDER)) {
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
