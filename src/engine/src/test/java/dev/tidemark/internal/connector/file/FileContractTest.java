package dev.tidemark.internal.connector.file;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import dev.tidemark.internal.document.CursorKind;
import dev.tidemark.internal.spi.source.Source;
import dev.tidemark.internal.spi.source.SourceContract;
import dev.tidemark.internal.support.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;

class FileContractTest extends SourceContract {
    @TempDir
    Path folder;

    @Override
    protected Source newSource() {
        return new FileSource(new FileSettings(folder, "items.jsonl"));
    }

    @Override
    protected void write(List<Item> items) {
        try {
            Files.write(
                    folder.resolve("items.jsonl"),
                    items.stream().map(Json::write).toList(),
                    CREATE,
                    APPEND);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    protected CursorKind storedKind() {
        return CursorKind.ISO;
    }
}
