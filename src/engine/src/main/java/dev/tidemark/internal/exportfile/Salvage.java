package dev.tidemark.internal.exportfile;

import static java.util.stream.Collectors.joining;

import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.settings.Destination;
import dev.tidemark.internal.settings.Export;
import dev.tidemark.internal.settings.Unattended;
import dev.tidemark.internal.settings.key.Key;
import dev.tidemark.internal.settings.key.Section;
import dev.tidemark.internal.settings.yaml.Setting;
import dev.tidemark.internal.spi.ConnectorTypes;
import dev.tidemark.internal.support.TextFiles;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What can still be read of a file that has a mistake, so that the mistake itself is heard of and leaves word.
 *
 * @param destination null if the mistake is there, or if the file has no table
 */
public record Salvage(Unattended settings, @Nullable Destination destination, Export.@Nullable Staging staging) {
    /** @param standIn takes the place of a member's name in the table's */
    public static Salvage of(Path file, String standIn, ExportReader reader, Map<String, String> environment) {
        Optional<String> text = attempt(() -> Optional.of(TextFiles.read(file)));
        Function<Key<?>, Optional<Section>> root = key -> text.flatMap(yaml ->
                section(yaml, file, environment).or(() -> section(block(yaml, key.name()), file, environment)));
        return new Salvage(
                new Unattended(
                        value(root, ScheduleReader.SCHEDULE).orElse(null),
                        value(root, ScheduleReader.PAUSED).orElse(false),
                        value(root, ScheduleReader.WEBHOOK).orElse(null),
                        value(root, ScheduleReader.HEARTBEAT).orElse(null)),
                value(root, ExportKeys.DESTINATION)
                        .flatMap(written -> attempt(() ->
                                Optional.of(destination(reader.connections(file).resolve(written), standIn))))
                        .orElse(null),
                value(root, ExportKeys.STAGING).orElse(null));
    }

    private static Destination destination(Section section, String standIn) {
        Key<?> table = ConnectionsReader.type(section, ConnectorTypes.destinations(), DestinationReader::keys)
                .tableKey();
        String written = section.written(table).map(Setting::raw).orElse(SetKeys.PLACEHOLDER);
        return DestinationReader.read(section.with(table, written.replace(SetKeys.PLACEHOLDER, standIn)));
    }

    private static <T> Optional<T> value(Function<Key<?>, Optional<Section>> root, Key<T> key) {
        return root.apply(key).flatMap(section -> attempt(() -> section.find(key)));
    }

    private static Optional<Section> section(String yaml, Path file, Map<String, String> environment) {
        return attempt(() -> Setting.parse(yaml, file, environment).map(Section::new));
    }

    /** For a file that is no YAML: the line that starts with the key, and the indented lines after it. */
    private static String block(String yaml, String key) {
        List<String> rest =
                yaml.lines().dropWhile(line -> !line.startsWith(key + ":")).toList();
        return Stream.concat(
                        rest.stream().limit(1),
                        rest.stream()
                                .skip(1)
                                .takeWhile(line -> line.isBlank() || line.startsWith(" ") || line.startsWith("#")))
                .collect(joining("\n"));
    }

    private static <T> Optional<T> attempt(Supplier<Optional<T>> reading) {
        try {
            return reading.get();
        } catch (TidemarkException e) {
            return Optional.empty();
        }
    }
}
