package dev.tidemark.internal.settings;

import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.document.CursorKind;
import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.document.JsonValues;
import dev.tidemark.internal.home.Home;
import dev.tidemark.internal.secret.Secret;
import dev.tidemark.internal.support.TextFiles;
import dev.tidemark.internal.support.Words;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads an export file. It touches no service and fetches no secret. */
public final class ExportReader {
    private static final String KEYS =
            "source cursor key deleted deletes fields staging destination batch readers transform flush after schedule webhook";
    private static final long DEFAULT_BATCH_DOCUMENTS = 1_000_000;
    private static final long DEFAULT_BATCH_BYTES = 200_000_000;

    /** BigQuery loads no larger gzip file. */
    private static final long LARGEST_BATCH_BYTES = 4_000_000_000L;

    static final int MOST_READERS = 1000;

    private final Home home;
    private final Map<String, String> environment;
    private final ConnectionsReader connections;

    public ExportReader(Home home, Map<String, String> environment) {
        this.home = home;
        this.environment = environment;
        this.connections = new ConnectionsReader(home.connections(), environment);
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
        Section root = new Section(Setting.parse(yaml, file, environment)
                .orElseThrow(
                        () -> TidemarkException.needsFix(file + " is empty.", "Give it a source and a destination.")));
        return isUnload(root)
                ? UnloadReader.read(
                        nameOf(file), root, connections, Unattended.read(root, ScheduleReader::readForUnload))
                : export(root.allowing(KEYS), file);
    }

    private boolean isUnload(Section root) {
        return root.find("source")
                .flatMap(source -> connections.resolve(source).find("type"))
                .filter(type -> Setting.loose(type.text()).equals("bigquery"))
                .isPresent();
    }

    private Export export(Section root, Path file) {
        Section sourceSection = connections.resolve(root.require("source"));
        SourceSettings source = SourceReader.read(sourceSection, environment);
        Section destinationSection = connections.resolve(root.require("destination"));
        Export export = new Export(
                nameOf(file),
                source,
                root.find("cursor").map(ExportReader::cursor).orElse(null),
                FieldRulesReader.paths(root, "key"),
                root.find("deleted").map(ExportReader::deleted).orElse(null),
                root.find("fields").map(FieldRulesReader::read).orElse(FieldRules.NONE),
                root.find("deletes")
                        .map(deletes -> deletes.choice("apply", "ignore").equals("apply")
                                ? Export.Deletes.APPLY
                                : Export.Deletes.IGNORE)
                        .orElse(Export.Deletes.UNSET),
                root.find("staging").map(Addresses::staging).orElse(new Export.Staging.Folder(home.staging())),
                DestinationReader.read(destinationSection),
                root.find("batch")
                        .map(ExportReader::batch)
                        .orElse(new Export.BatchLimits(DEFAULT_BATCH_DOCUMENTS, DEFAULT_BATCH_BYTES)),
                // A Firestore stream is slow and the service scales; a cluster has other work to do.
                root.find("readers")
                        .map(readers -> (int) readers.count(MOST_READERS))
                        .orElse(source instanceof SourceSettings.Firestore ? 8 : 4),
                root.find("transform").map(Transform::read).orElse(null),
                FirebaseLayout.read(destinationSection).orElse(null),
                root.find("flush")
                        .map(flush -> flush.duration(Duration.ofMillis(100), Duration.ofHours(1)))
                        .orElse(Export.DEFAULT_FLUSH),
                root.list("after", Setting::text),
                Unattended.read(root, ScheduleReader::read),
                plainSecrets(sourceSection, destinationSection, root));
        refuseContradictions(export, root);
        return export;
    }

    public static String nameOf(Path file) {
        return String.valueOf(file.getFileName()).replaceFirst("(?i)\\.ya?ml$", "");
    }

    /** A path that is written as the key of a setting. */
    static FieldPath path(String key, Setting value) {
        try {
            return FieldPath.parse(key);
        } catch (IllegalArgumentException e) {
            throw value.error("is not a field's path.", Words.sentence(e.getMessage()));
        }
    }

    private static CursorSettings cursor(Setting setting) {
        if (!setting.isMap()) {
            return new CursorSettings(setting.as(FieldPath::parse), null, null, null);
        }
        Section cursor = new Section(setting).allowing("field kind lookback sql");
        return new CursorSettings(
                cursor.require("field").as(FieldPath::parse),
                cursor.find("kind")
                        .map(kind -> kind.choice(List.of(CursorKind.values()), CursorKind::spelling))
                        .orElse(null),
                cursor.find("lookback")
                        .map(lookback -> lookback.as(ExportReader::lookback))
                        .orElse(null),
                cursor.text("sql"));
    }

    private static CursorSettings.Lookback lookback(String text) {
        return text.matches("[\\d,_ ]+")
                ? new CursorSettings.Lookback.Steps(Units.count(text))
                : new CursorSettings.Lookback.Time(Units.duration(text));
    }

    private static Export.DeletedRule deleted(Setting setting) {
        Section rule = new Section(setting).allowing("field equals");
        return new Export.DeletedRule(
                rule.require("field").as(FieldPath::parse),
                rule.require("equals").items().stream()
                        .map(value -> JsonValues.text(value.value()))
                        .toList());
    }

    private static Export.BatchLimits batch(Setting setting) {
        Section batch = new Section(setting).allowing("documents size");
        long bytes = batch.find("size").map(size -> size.as(Units::bytes)).orElse(DEFAULT_BATCH_BYTES);
        if (bytes < 1000 || bytes > LARGEST_BATCH_BYTES) {
            throw batch.require("size").error("must be between 1kB and 4GB.", "Write it with its unit, such as 200MB.");
        }
        return new Export.BatchLimits(
                batch.find("documents")
                        .map(documents -> documents.count(Long.MAX_VALUE))
                        .orElse(DEFAULT_BATCH_DOCUMENTS),
                bytes);
    }

    private static List<String> plainSecrets(Section source, Section destination, Section root) {
        return inPlainText(Stream.of(
                        source.find("password"),
                        source.find("apiKey"),
                        root.find("webhook"),
                        root.find("transform")
                                .filter(Setting::isMap)
                                .flatMap(transform -> new Section(transform).find("bearer")),
                        source.find("credentials").filter(SourceReader::holdsKey),
                        destination.find("credentials").filter(SourceReader::holdsKey),
                        root.find("fields").flatMap(fields -> new Section(fields).find("hashKey"))))
                .toList();
    }

    /** A warning for each of the secrets that is no reference. */
    static Stream<String> inPlainText(Stream<Optional<Setting>> secrets) {
        return secrets.flatMap(Optional::stream)
                .filter(setting -> setting.secret().origin() == Secret.Origin.LITERAL)
                .map(setting -> setting.name()
                        + " is written in plain text. Write ${env:NAME}, ${file:PATH} or ${keychain:NAME} instead.");
    }

    private static void refuseContradictions(Export export, Section root) {
        if (export.firebase() != null) {
            FirebaseLayout.refuseContradictions(export, root);
        }
        MaskConflicts.refuse(export, root);
    }
}
