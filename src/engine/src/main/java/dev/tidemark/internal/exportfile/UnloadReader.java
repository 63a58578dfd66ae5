package dev.tidemark.internal.exportfile;

import com.google.common.collect.Streams;
import dev.tidemark.internal.settings.Unload;
import dev.tidemark.internal.settings.key.Keys;
import dev.tidemark.internal.settings.key.Section;

/** Reads an export file whose source is BigQuery. */
public final class UnloadReader {
    public static final Keys KEYS = Keys.of(ExportKeys.SOURCE, ExportKeys.DESTINATION, ExportKeys.READERS)
            .and(ScheduleReader.UNLOAD_KEYS);
    private static final int DEFAULT_READERS = 4;

    private UnloadReader() {}

    static Unload read(String name, Section root, ConnectionsReader connections) {
        root.allowing(KEYS);
        Section sourceSection = UnloadSourceReader.resolve(root.get(ExportKeys.SOURCE), connections);
        Unload.Source source = UnloadSourceReader.read(sourceSection);
        Section destination = connections.resolve(root.get(ExportKeys.DESTINATION));
        return new Unload(
                name,
                source,
                UnloadTargetReader.read(destination, source.server()),
                root.find(ExportKeys.READERS).orElse(DEFAULT_READERS),
                ScheduleReader.readForUnload(root),
                Streams.concat(
                                UnloadSourceReader.warnings(sourceSection),
                                PlainSecrets.in(sourceSection, UnloadSourceReader.KEYS),
                                PlainSecrets.in(destination, UnloadTargetReader.KEYS),
                                PlainSecrets.in(root, KEYS))
                        .toList());
    }
}
