package dev.tidemark.internal.settings;

import java.util.Optional;
import java.util.stream.Stream;

/** Reads an export file whose source is BigQuery. */
final class UnloadReader {
    private static final String KEYS = "source destination readers schedule webhook";
    private static final int DEFAULT_READERS = 4;

    private UnloadReader() {}

    static Unload read(String name, Section root, ConnectionsReader connections, Unattended unattended) {
        root.allowing(KEYS);
        UnloadSourceReader sourceReader = UnloadSourceReader.of(root.require("source"), connections);
        Unload.Source source = sourceReader.read();
        Section destination = connections.resolve(root.require("destination"));
        return new Unload(
                name,
                source,
                UnloadTargetReader.read(destination, source.server()),
                root.find("readers")
                        .map(readers -> (int) readers.count(ExportReader.MOST_READERS))
                        .orElse(DEFAULT_READERS),
                unattended,
                Stream.concat(
                                sourceReader.warnings(),
                                plainSecrets(sourceReader.find("credentials"), destination, root))
                        .toList());
    }

    private static Stream<String> plainSecrets(Optional<Setting> credentials, Section destination, Section root) {
        return ExportReader.inPlainText(Stream.of(
                credentials.filter(SourceReader::holdsKey),
                destination.find("credentials").filter(SourceReader::holdsKey),
                destination.find("secretAccessKey"),
                root.find("webhook")));
    }
}
