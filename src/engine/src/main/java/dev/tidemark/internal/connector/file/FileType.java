package dev.tidemark.internal.connector.file;

import dev.tidemark.internal.secret.Secrets;
import dev.tidemark.internal.settings.Export;
import dev.tidemark.internal.settings.key.Input;
import dev.tidemark.internal.settings.key.Key;
import dev.tidemark.internal.settings.key.Keys;
import dev.tidemark.internal.settings.key.Section;
import dev.tidemark.internal.settings.key.Syntax;
import dev.tidemark.internal.spi.SourceType;
import dev.tidemark.internal.spi.source.Source;
import dev.tidemark.internal.support.FileNames;
import dev.tidemark.internal.support.Retries;

/** {@code type: file}. */
public final class FileType implements SourceType<FileSettings> {
    private static final Key<String> PATH = Key.of(
                    "path", Syntax.text(FileNames::expandTilde), "A file or a glob; plain or .gz.")
            .shown(Input.export("Files")
                    .hint("A file, or a pattern such as dumps/*.jsonl.gz.")
                    .wide());

    @Override
    public String name() {
        return "file";
    }

    @Override
    public String label() {
        return "JSON files";
    }

    @Override
    public Keys keys() {
        return Keys.of(PATH);
    }

    @Override
    public Class<FileSettings> settingsClass() {
        return FileSettings.class;
    }

    @Override
    public FileSettings read(Section source) {
        return new FileSettings(source.setting(PATH).folder(), source.get(PATH));
    }

    @Override
    public Source open(FileSettings settings, Export export, Secrets secrets, Retries retries) {
        return new FileSource(settings, export);
    }
}
