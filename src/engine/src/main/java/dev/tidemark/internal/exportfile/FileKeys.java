package dev.tidemark.internal.exportfile;

import dev.tidemark.internal.settings.Export;
import dev.tidemark.internal.settings.ExportSet;
import dev.tidemark.internal.settings.Job;
import dev.tidemark.internal.settings.key.Key;
import dev.tidemark.internal.settings.key.Keys;
import dev.tidemark.internal.settings.key.Syntax;
import dev.tidemark.internal.spi.CatalogType;
import dev.tidemark.internal.spi.ConnectorTypes;
import java.util.Map;

/** The keys of a whole file, with those of its source's and its destination's types filled in. */
public final class FileKeys {
    private FileKeys() {}

    public static Keys of(Job job) {
        if (job instanceof ExportSet set) {
            Export template = set.template();
            return ofSet(
                    (CatalogType<?>) ConnectorTypes.of(template.source()),
                    DestinationReader.keys(ConnectorTypes.of(template.destination())));
        }
        return job instanceof Export export
                ? ofExport(
                        SourceReader.keys(ConnectorTypes.of(export.source())),
                        DestinationReader.keys(ConnectorTypes.of(export.destination())))
                : ofUnload();
    }

    public static Keys ofExport(Keys source, Keys destination) {
        return filled(ExportKeys.ALL, source, destination);
    }

    /** What is below {@link SetKeys#OVERRIDES} is not filled in. Each override has the keys of a template, and a name. */
    public static Keys ofSet(CatalogType<?> source, Keys destination) {
        return filled(SetKeys.FILE, SetKeys.selecting(source).and(SourceReader.keys(source)), destination);
    }

    public static Keys ofUnload() {
        return filled(UnloadReader.KEYS, UnloadSourceReader.KEYS, UnloadTargetReader.KEYS);
    }

    private static Keys filled(Keys file, Keys source, Keys destination) {
        Map<Key<?>, Keys> members = Map.of(ExportKeys.SOURCE, source, ExportKeys.DESTINATION, destination);
        return Keys.of(file.all().stream()
                .map(key -> members.containsKey(key)
                        ? Key.of(key.name(), Syntax.section(members.get(key), section -> section), key.help())
                        : key)
                .toArray(Key<?>[]::new));
    }
}
