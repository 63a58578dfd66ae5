package dev.tidemark.internal.exportfile;

import dev.tidemark.internal.settings.SourceSettings;
import dev.tidemark.internal.settings.key.Keys;
import dev.tidemark.internal.settings.key.Section;
import dev.tidemark.internal.spi.ConnectorTypes;
import dev.tidemark.internal.spi.SourceType;

/** Reads a {@code source} section through the type that it names. */
public final class SourceReader {
    private SourceReader() {}

    public static Keys keys(SourceType<?> type) {
        return ConnectionsReader.keys(type.name()).and(type.keys());
    }

    public static SourceSettings read(Section source) {
        SourceType<?> type = ConnectionsReader.type(source, ConnectorTypes.sources(), SourceReader::keys);
        return type.read(source.allowing(keys(type)));
    }
}
