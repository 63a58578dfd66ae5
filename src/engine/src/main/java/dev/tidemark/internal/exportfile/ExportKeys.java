package dev.tidemark.internal.exportfile;

import dev.tidemark.internal.document.CursorKind;
import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.document.JsonValues;
import dev.tidemark.internal.document.Times;
import dev.tidemark.internal.secret.Secret;
import dev.tidemark.internal.settings.CursorSettings;
import dev.tidemark.internal.settings.Export;
import dev.tidemark.internal.settings.FieldRules;
import dev.tidemark.internal.settings.Transform;
import dev.tidemark.internal.settings.Units;
import dev.tidemark.internal.settings.key.Input;
import dev.tidemark.internal.settings.key.Key;
import dev.tidemark.internal.settings.key.Keys;
import dev.tidemark.internal.settings.key.Section;
import dev.tidemark.internal.settings.key.Syntax;
import dev.tidemark.internal.settings.yaml.Setting;
import java.net.URI;
import java.time.Duration;
import java.util.List;

/** The keys at the top of an export file, and the small sections among them. */
public final class ExportKeys {
    private static final Syntax<FieldPath> PATH = Syntax.text(FieldPath::parse);

    private static final Key<FieldPath> CURSOR_FIELD = Key.of("field", PATH, "The field's path.")
            .required()
            .shown(Input.export("Cursor")
                    .hint("A field that grows with every change.")
                    .prompt("None"));
    private static final Key<CursorKind> CURSOR_KIND = Key.of(
                    "kind",
                    Syntax.choice(List.of(CursorKind.values()), CursorKind::spelling),
                    "How the field is stored. Left out: found from the data.")
            .shown(Input.export("Cursor kind")
                    .prompt("Found from the data")
                    .choices(
                            "A timestamp",
                            "ISO text",
                            "Seconds since 1970",
                            "Milliseconds since 1970",
                            "A sequence number")
                    .onlyFor(Export.class, export -> export.cursor() != null));
    private static final Key<CursorSettings.Lookback> LOOKBACK = Key.of(
                    "lookback",
                    Syntax.of(setting -> setting.as(ExportKeys::lookback), "integer", "string"),
                    "How far before the watermark a run starts reading: a duration (5m by default), or steps of a sequence.")
            .shown(Input.export("Lookback")
                    .hint("Read again, to catch late arrivals.")
                    .prompt(Units.writeDuration(CursorSettings.DEFAULT_LOOKBACK)));
    private static final Key<String> START = Key.of(
                    "start",
                    Syntax.text(ExportKeys::start),
                    "Documents before this date, time or sequence number are left out of a new table.")
            .shown(Input.export("Start date")
                    .hint("Older documents are left out. An earlier date fetches them.")
                    .prompt("The beginning")
                    .onlyFor(Export.class, export -> export.cursor() != null));
    private static final Key<String> CURSOR_SQL = Key.of(
                    "sql", Syntax.text(), "A query for the first watermark of an adopted table.")
            .shown(Input.export("First watermark")
                    .hint("A query, for a table that another tool has filled.")
                    .prompt("Automatic")
                    .onlyFor(Export.class, export -> export.cursor() != null));

    private static final Key<FieldPath> DELETED_FIELD = Key.of("field", PATH, "The field's path.")
            .required()
            .shown(Input.export("A document is deleted when").prompt("this field"));
    private static final Key<List<String>> DELETED_VALUES = Key.of(
                    "equals",
                    Syntax.of(value -> JsonValues.text(value.value()), "string", "number", "boolean")
                            .list(),
                    "A value, or a list of values.")
            .required()
            .shown(Input.export("equals").prompt("this value"));

    /** BigQuery loads no larger gzip file. */
    private static final Key<Long> BATCH_SIZE = Key.of(
                    "size", Syntax.size("1kB", "4GB"), "A size before compression, from 1kB to 4GB.")
            .orElse("200MB")
            .shown(Input.export("Batch size"));

    private static final Key<Long> BATCH_DOCUMENTS = Key.of("documents", Syntax.count(1, Long.MAX_VALUE), "A count.")
            .orElse("1000000")
            .shown(Input.export("Most documents in a batch"));

    private static final Key<URI> TRANSFORM_URL = Key.of("url", Syntax.url(), "Its address.")
            .required()
            .shown(Input.export("Transform")
                    .hint("Your function, which rewrites documents before they are encoded.")
                    .prompt("https://…")
                    .wide());
    private static final Key<Duration> TRANSFORM_TIMEOUT = Key.of(
                    "timeout", Syntax.duration("1ms", "1h"), "The time limit of one request.")
            .orElse("1m")
            .shown(Input.export("Time limit of a request").onlyFor(Export.class, export -> export.transform() != null));
    private static final Key<Integer> TRANSFORM_DOCUMENTS = Key.of(
                    "documents", Syntax.count(10_000), "The most in one request.")
            .orElse("500")
            .shown(Input.export("Documents in a request").onlyFor(Export.class, export -> export.transform() != null));
    private static final Key<Secret> BEARER = Key.of(
                    "bearer", Syntax.secret(), "A secret that is sent as the bearer token.")
            .shown(Input.export("Bearer token")
                    .prompt("None")
                    .onlyFor(Export.class, export -> export.transform() != null));

    static final Key<Setting> SOURCE = Key.of(
                    "source", Syntax.of(section -> section, "object"), "Where the documents are.")
            .required();
    static final Key<Setting> DESTINATION = Key.of(
                    "destination", SOURCE.syntax(), "The table to fill, or an unload's files.")
            .required();
    static final Key<CursorSettings> CURSOR = Key.of(
            "cursor",
            Syntax.section(
                    Keys.of(CURSOR_FIELD, CURSOR_KIND, LOOKBACK, START, CURSOR_SQL)
                            .orJust(CURSOR_FIELD),
                    ExportKeys::cursor),
            "The field that tells when a document changed.");
    static final Key<List<FieldPath>> KEY = Key.of(
                    "key", FieldRulesReader.PATHS, "The fields that identify a document, where its own id does not.")
            .shown(Input.export("Key")
                    .hint("The fields that identify a document.")
                    .prompt("Its own id"));
    static final Key<Export.DeletedRule> DELETED = Key.of(
            "deleted",
            Syntax.section(Keys.of(DELETED_FIELD, DELETED_VALUES), ExportKeys::deleted),
            "Marks a document as deleted when a field has a value.");
    static final Key<Export.Deletes> DELETES = Key.of(
                    "deletes",
                    Syntax.choice(List.of(Export.Deletes.APPLY, Export.Deletes.IGNORE)),
                    "Whether a document that is gone from the source is deleted in the table too.")
            .shown(Input.export("When a document is gone")
                    .prompt("Not chosen")
                    .choices("Apply: delete its row too", "Ignore: keep its row"));
    static final Key<FieldRules> FIELDS = Key.of("fields", FieldRulesReader.SYNTAX, "Rules for single fields.");
    static final Key<Export.BatchLimits> BATCH = Key.of(
            "batch",
            Syntax.section(Keys.of(BATCH_SIZE, BATCH_DOCUMENTS), ExportKeys::batch),
            "The most that one batch holds.");
    static final Key<Export.Staging> STAGING = Key.of(
                    "staging",
                    Syntax.of(StagingReader::read),
                    "gs://bucket/folder, or a local folder. Left out: a folder in the home.")
            .shown(Input.export("Staging")
                    .hint("With gs://bucket/folder, any machine can resume a run.")
                    .prompt("A folder on this computer"));
    static final Key<Integer> READERS = Key.of(
                    "readers", Syntax.count(1000), "Parallel readers. Left out: a number that suits the source.")
            .shown(Input.export("Readers")
                    .hint("More are faster, and load the source more.")
                    .prompt("Automatic")
                    .onlyFor(Export.class, export -> true));

    static final Key<Duration> FLUSH = Key.of(
                    "flush",
                    Syntax.duration("100ms", "1h"),
                    "The most that the table itself lags while it is followed.")
            .shown(Input.export("While following, update the table every")
                    .hint("Longer costs less. In BigQuery the views are seconds behind all the same.")
                    .prompt("1h in BigQuery, 10s in DuckDB")
                    .onlyFor(Export.class, export -> export.source().canBeFollowed()));

    static final Key<Transform> TRANSFORM = Key.of(
            "transform",
            Syntax.section(
                    Keys.of(TRANSFORM_URL, TRANSFORM_TIMEOUT, TRANSFORM_DOCUMENTS, BEARER)
                            .orJust(TRANSFORM_URL),
                    ExportKeys::transform),
            "A function that rewrites documents before they are encoded.");
    static final Key<List<String>> AFTER = Key.of(
                    "after", Syntax.text().list().as(Syntax.Kind.CODE), "SQL to run after a publish.")
            .shown(Input.export("SQL to run after a publish").prompt("None").wide());

    public static final Keys ALL = Keys.of(
                    SOURCE,
                    CURSOR,
                    DESTINATION,
                    KEY,
                    DELETED,
                    DELETES,
                    FIELDS,
                    STAGING,
                    BATCH,
                    READERS,
                    FLUSH,
                    TRANSFORM,
                    AFTER,
                    ViewsReader.VIEWS,
                    RetainReader.RETAIN)
            .and(ScheduleReader.KEYS);

    private ExportKeys() {}

    /** The limits of a section that may say nothing of them. */
    static Export.BatchLimits batch(Section batch) {
        return new Export.BatchLimits(batch.get(BATCH_DOCUMENTS), batch.get(BATCH_SIZE));
    }

    private static CursorSettings cursor(Section cursor) {
        return new CursorSettings(
                cursor.get(CURSOR_FIELD),
                cursor.orNull(CURSOR_KIND),
                cursor.orNull(LOOKBACK),
                cursor.orNull(CURSOR_SQL),
                cursor.orNull(START));
    }

    private static String start(String text) {
        if (!text.matches("-?\\d{1,18}") && Times.parse(text).isEmpty()) {
            throw new IllegalArgumentException(
                    "Write a date such as 2026-03-01, a time such as 2026-03-01T12:00:00Z, or a sequence number.");
        }
        return text;
    }

    private static CursorSettings.Lookback lookback(String text) {
        return text.matches("[\\d,_ ]+")
                ? new CursorSettings.Lookback.Steps(Units.count(text))
                : new CursorSettings.Lookback.Time(Units.duration(text));
    }

    private static Export.DeletedRule deleted(Section rule) {
        return new Export.DeletedRule(rule.get(DELETED_FIELD), rule.get(DELETED_VALUES));
    }

    private static Transform transform(Section function) {
        return new Transform(
                function.get(TRANSFORM_URL),
                function.get(TRANSFORM_TIMEOUT),
                function.get(TRANSFORM_DOCUMENTS),
                function.orNull(BEARER));
    }
}
