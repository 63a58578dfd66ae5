package dev.tidemark.internal.exportfile;

import com.google.common.collect.Streams;
import dev.tidemark.api.CommonCode;
import dev.tidemark.internal.home.Home;
import dev.tidemark.internal.settings.Destination;
import dev.tidemark.internal.settings.Export;
import dev.tidemark.internal.settings.FieldRules;
import dev.tidemark.internal.settings.Job;
import dev.tidemark.internal.settings.Retention;
import dev.tidemark.internal.settings.SourceSettings;
import dev.tidemark.internal.settings.ViewSettings;
import dev.tidemark.internal.settings.key.Section;
import dev.tidemark.internal.settings.yaml.Setting;
import dev.tidemark.internal.spi.CatalogType;
import dev.tidemark.internal.spi.ConnectorTypes;
import dev.tidemark.internal.spi.SourceType;
import dev.tidemark.internal.support.TextFiles;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Reads an export file. It touches no service and fetches no secret. */
public final class ExportReader {

    private static final Pattern SUFFIX = Pattern.compile("(?i)\\.ya?ml$");

    private final Home home;
    private final Map<String, String> environment;

    public ExportReader(Home home, Map<String, String> environment) {
        this.home = home;
        this.environment = environment;
    }

    public Export read(Path file) {
        return read(TextFiles.read(file), file);
    }

    /** Reads the text as if it were the file's content. Refuses an unload. */
    public Export read(String yaml, Path file) {
        return readJob(yaml, file).asExport();
    }

    public Job readJob(Path file) {
        return readJob(TextFiles.read(file), file);
    }

    /** Reads the text as if it were the file's content. */
    public Job readJob(String yaml, Path file) {
        Setting root = parse(yaml, file);
        ConnectionsReader connections = connections(file);
        return set(root, file, connections)
                .<Job>map(SetFile::set)
                .orElseGet(() -> single(new Section(root), file, connections));
    }

    /** Empty for a single export and for an unload. */
    public Optional<SetFile> readSet(String yaml, Path file) {
        return set(parse(yaml, file), file, connections(file));
    }

    /** Those that the file can name. */
    public ConnectionsReader connections(Path file) {
        return new ConnectionsReader(ConnectionsReader.filesFor(file, home), environment);
    }

    private Setting parse(String yaml, Path file) {
        return Setting.parse(yaml, file, environment)
                .orElseThrow(() -> CommonCode.INVALID_SETTING.needsFix(
                        file + " is empty.", "Give it a source and a destination."));
    }

    private Optional<SetFile> set(Setting root, Path file, ConnectionsReader connections) {
        Section settings = new Section(root);
        return sourceType(settings, connections)
                .flatMap(name -> ConnectorTypes.sources().stream()
                        .filter(type -> type instanceof CatalogType
                                && Setting.loose(type.name()).equals(name))
                        .<CatalogType<?>>map(type -> (CatalogType<?>) type)
                        .findFirst())
                .filter(type -> new Section(settings.get(ExportKeys.SOURCE)).has(type.membersKey()))
                .map(type -> new SetFile(
                        nameOf(file), root, type, connections, (name, member) -> export(name, member, connections)));
    }

    private Job single(Section root, Path file, ConnectionsReader connections) {
        if (sourceType(root, connections).equals(Optional.of(UnloadSourceReader.TYPE))) {
            return UnloadReader.read(nameOf(file), root, connections);
        }
        // A wrong value is told first, as it is for every other key.
        root.allowing(SetKeys.FILE).get(SetKeys.NEW);
        root.refuse(
                "is for a file of many members.",
                "Write collections or indices in the source, or remove it.",
                SetKeys.OVERRIDES,
                SetKeys.NEW);
        return export(nameOf(file), root, connections);
    }

    private static Optional<String> sourceType(Section root, ConnectionsReader connections) {
        return root.find(ExportKeys.SOURCE)
                .flatMap(source -> connections.resolve(source).find(ConnectionsReader.TYPE))
                .map(Setting::loose);
    }

    private Export export(String name, Section root, ConnectionsReader connections) {
        Section sourceSection = connections.resolve(root.get(ExportKeys.SOURCE));
        SourceSettings source = SourceReader.read(sourceSection);
        SourceType<?> sourceType = ConnectorTypes.of(source);
        Section destinationSection = connections.resolve(root.get(ExportKeys.DESTINATION));
        Destination destination = DestinationReader.read(destinationSection);
        Export export = new Export(
                name,
                source,
                root.orNull(ExportKeys.CURSOR),
                root.find(ExportKeys.KEY).orElse(List.of()),
                root.orNull(ExportKeys.DELETED),
                root.find(ExportKeys.FIELDS).orElse(FieldRules.NONE),
                root.find(ExportKeys.DELETES).orElse(Export.Deletes.UNSET),
                root.find(ExportKeys.STAGING).orElse(new Export.Staging.Folder(home.staging())),
                destination,
                root.find(ExportKeys.BATCH).orElseGet(() -> ExportKeys.batch(root.emptied())),
                root.find(ExportKeys.READERS).orElse(sourceType.readers()),
                root.orNull(ExportKeys.TRANSFORM),
                FirebaseLayoutReader.read(destinationSection),
                root.orNull(ExportKeys.FLUSH),
                root.find(ExportKeys.AFTER).orElse(List.of()),
                root.find(ViewsReader.VIEWS).orElse(ViewSettings.NONE),
                root.find(RetainReader.RETAIN).orElse(Retention.FOR_EVER),
                ScheduleReader.read(root),
                Streams.concat(
                                PlainSecrets.in(sourceSection, sourceType.keys()),
                                PlainSecrets.in(
                                        destinationSection,
                                        ConnectorTypes.of(destination).keys()),
                                PlainSecrets.in(root, ExportKeys.ALL))
                        .toList());
        refuseContradictions(export, root);
        return export;
    }

    public static String nameOf(Path file) {
        return SUFFIX.matcher(String.valueOf(file.getFileName())).replaceFirst("");
    }

    private static void refuseContradictions(Export export, Section root) {
        if (export.firebase() != null) {
            FirebaseLayoutReader.refuseContradictions(export, export.firebase(), root);
        }
        MaskConflicts.refuse(export, root);
        ViewsReader.refuseContradictions(export, root);
        RetainReader.refuseContradictions(export, root);
        ScheduleReader.refuseContradictions(export, root);
    }
}
