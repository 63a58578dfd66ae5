package dev.tidemark.internal.exportfile;

import dev.tidemark.internal.settings.Destination;
import dev.tidemark.internal.settings.key.Input;
import dev.tidemark.internal.settings.key.Key;
import dev.tidemark.internal.settings.key.Keys;
import dev.tidemark.internal.settings.key.Section;
import dev.tidemark.internal.settings.key.Syntax;
import dev.tidemark.internal.spi.ConnectorTypes;
import dev.tidemark.internal.spi.DestinationType;
import java.util.List;

/** Reads a {@code destination} section through the type that it names, and declares the keys that all types share. */
public final class DestinationReader {
    public static final Key<Destination.Mode> MODE = Key.of(
                    "mode",
                    Syntax.choice(List.of(Destination.Mode.values())),
                    "append keeps every change, merge one row per live key, replace the last full scan.")
            .orElse("append")
            .shown(Input.export("Mode")
                    .choices(
                            "Append: keep every change", "Merge: one row per document", "Replace: the last full scan"));

    private DestinationReader() {}

    public static Keys keys(DestinationType<?> type) {
        return ConnectionsReader.keys(type.name())
                .and(type.keys())
                .and(Keys.of(MODE))
                .and(FirebaseLayoutReader.KEYS);
    }

    public static Destination read(Section destination) {
        DestinationType<?> type =
                ConnectionsReader.type(destination, ConnectorTypes.destinations(), DestinationReader::keys);
        return type.read(destination.allowing(keys(type)), destination.get(MODE));
    }
}
