package dev.tidemark.internal.exportfile;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import dev.tidemark.internal.secret.Secret;
import dev.tidemark.internal.settings.Addresses;
import dev.tidemark.internal.settings.DatePlaceholders;
import dev.tidemark.internal.settings.GoogleLogin;
import dev.tidemark.internal.settings.Unload;
import dev.tidemark.internal.settings.Unload.Compression;
import dev.tidemark.internal.settings.Unload.Format;
import dev.tidemark.internal.settings.key.GoogleKeys;
import dev.tidemark.internal.settings.key.Input;
import dev.tidemark.internal.settings.key.Key;
import dev.tidemark.internal.settings.key.Keys;
import dev.tidemark.internal.settings.key.Section;
import dev.tidemark.internal.settings.key.Syntax;
import dev.tidemark.internal.settings.yaml.Setting;
import java.net.URI;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads an unload's {@code destination}. */
public final class UnloadTargetReader {
    private static final Pattern BUCKET = Pattern.compile("((?i:s3a?|gs))://([a-z0-9][a-z0-9._-]{1,221})(/\\P{Cc}*)?");

    private static final Key<String> ADDRESS = Key.of(
                    "uri",
                    Syntax.text(),
                    "s3://bucket/folder, gs://bucket/folder or a folder. It may hold {date} or {date-1}.")
            .shown(Input.export("Target")
                    .hint("{date} stands for the day of the run, and {date-1} for the day before.")
                    .wide());
    private static final Key<Unload.Mode> MODE = Key.of(
                    "mode",
                    Syntax.choice(List.of(Unload.Mode.values())),
                    "What happens when an earlier unload is there.")
            .orElse("fail")
            .shown(Input.export("If an unload is there").choices("Keep it, and fail", "Replace it"));
    private static final Key<Format> FORMAT = Key.of(
                    "format", Syntax.choice(List.of(Format.values())), "The files' format.")
            .orElse("parquet")
            .shown(Input.export("Format").choices("Parquet", "CSV", "JSON Lines"));
    private static final Key<String> COMPRESSION = Key.of(
                    "compression", Syntax.text(), "snappy, zstd or none for Parquet; none or gzip for the others.")
            .shown(Input.export("Compression").prompt("The format’s usual"));

    /** The largest is well within S3's 10,000 parts. */
    private static final Key<Long> FILE_SIZE = Key.of(
                    "fileSize", Syntax.size("1kB", "50GB"), "The size at which a file is ended.")
            .orElse("256MB")
            .shown(Input.export("File size"));

    private static final Key<Character> DELIMITER = Key.of(
                    "delimiter", Syntax.of(UnloadTargetReader::delimiter), "For CSV: a comma, a semicolon, | or tab.")
            .orElse(",")
            .shown(Input.export("Delimiter")
                    .hint("A comma, a semicolon, | or tab.")
                    .onlyFor(Unload.class, unload -> unload.target().encoding().format() == Format.CSV));
    private static final Key<Boolean> SPREADSHEET = Key.of(
                    "spreadsheet", Syntax.onOff(), "For CSV: keeps cells from acting as formulas.")
            .orElse("false")
            .shown(Input.export("For a spreadsheet: no cell can act as a formula")
                    .wide()
                    .onlyFor(Unload.class, unload -> unload.target().encoding().format() == Format.CSV));
    private static final Key<URI> ENDPOINT = Key.of("endpoint", Syntax.url(), "The address of a compatible store.")
            .shown(forS3("Endpoint").prompt("If not Amazon’s"));
    private static final Key<String> PROFILE = Key.of("profile", Syntax.text(), "An AWS profile.")
            .shown(forS3("AWS profile").prompt("The usual credentials"));
    private static final Key<String> REGION = Key.of(
                    "region", Syntax.text(UnloadTargetReader::region), "The bucket's AWS region.")
            .shown(forS3("Region").prompt("Optional"));
    private static final Key<Secret> KEY_ID = Key.of(
                    "accessKeyId", Syntax.secret().as(Syntax.Kind.SECRET_ID), "A secret, in place of profile.")
            .shown(forS3("Access key ID").prompt("In place of a profile"));
    private static final Key<Secret> SECRET_KEY = Key.of(
                    "secretAccessKey", Syntax.secret(), "The secret that goes with accessKeyId.")
            .shown(forS3("Secret access key"));
    private static final Key<GoogleLogin> CREDENTIALS = Key.of(
            GoogleKeys.CREDENTIALS.name(),
            GoogleKeys.CREDENTIALS.syntax(),
            "For a gs:// address. Left out: the source's.");

    public static final String TYPE = "files";
    public static final Keys KEYS = ConnectionsReader.keys(TYPE)
            .and(Keys.of(
                    ADDRESS,
                    MODE,
                    FORMAT,
                    COMPRESSION,
                    FILE_SIZE,
                    DELIMITER,
                    SPREADSHEET,
                    ENDPOINT,
                    PROFILE,
                    REGION,
                    KEY_ID,
                    SECRET_KEY,
                    CREDENTIALS));

    private UnloadTargetReader() {}

    static Unload.Target read(Section destination, Unload.Server server) {
        destination.written(ConnectionsReader.TYPE).ifPresent(type -> type.choice(List.of(TYPE), name -> name));
        destination.allowing(KEYS);
        return new Unload.Target(place(destination, server), encoding(destination), destination.get(MODE));
    }

    private static Unload.Place place(Section section, Unload.Server server) {
        Setting uri = section.setting(ADDRESS);
        if (!uri.text().matches("(?is)s3a?://.*")) {
            refuse(section, "an s3:// address", REGION, PROFILE, KEY_ID, SECRET_KEY);
        }
        if (DatePlaceholders.hasUnknown(uri.text())) {
            throw uri.error(
                    "has a placeholder that Tidemark does not know.",
                    "Write {date} for the day of the run, or {date-1} for the day before.");
        } else if (!uri.text().matches("(?s)\\w\\w+:/.*")) {
            refuse(section, "a bucket", ENDPOINT, CREDENTIALS);
            return new Unload.Folder(uri.path());
        }
        Matcher parts = uri.as(UnloadTargetReader::bucket);
        String prefix = Splitter.on('/')
                .omitEmptyStrings()
                .splitToStream(requireNonNullElse(parts.group(3), ""))
                .map(part -> part + "/")
                .collect(joining());
        if (parts.group(1).equalsIgnoreCase("gs")) {
            return new Unload.Gcs(
                    parts.group(2),
                    prefix,
                    section.find(CREDENTIALS).orElse(server.login()),
                    section.find(ENDPOINT).orElse(server.endpoint()));
        }
        refuse(section, "a gs:// address", CREDENTIALS);
        return new Unload.S3(
                parts.group(2),
                prefix,
                section.orNull(ENDPOINT),
                section.orNull(REGION),
                section.orNull(PROFILE),
                accessKey(section));
    }

    private static Matcher bucket(String text) {
        Matcher parts = BUCKET.matcher(text);
        if (!parts.matches() || text.matches(".*/\\.\\.?(/.*)?")) {
            throw new IllegalArgumentException("Write s3://bucket/folder, gs://bucket/folder or the path of a folder.");
        }
        return parts;
    }

    private static String region(String text) {
        return Addresses.matching(text, "[A-Za-z0-9][A-Za-z0-9-]*", "Write a region's code, such as eu-west-1.");
    }

    private static Unload.@Nullable AccessKey accessKey(Section section) {
        if (!section.has(KEY_ID) && !section.has(SECRET_KEY)) {
            return null;
        }
        section.atMostOne(PROFILE, KEY_ID);
        return new Unload.AccessKey(section.get(KEY_ID), section.get(SECRET_KEY));
    }

    private static Unload.Encoding encoding(Section section) {
        Format format = section.get(FORMAT);
        if (format != Format.CSV) {
            refuse(section, "format: csv", DELIMITER, SPREADSHEET);
        }
        List<Compression> compressions = format == Format.PARQUET
                ? List.of(Compression.SNAPPY, Compression.ZSTD, Compression.NONE)
                : List.of(Compression.NONE, Compression.GZIP);
        return new Unload.Encoding(
                format,
                section.written(COMPRESSION)
                        .map(Syntax.choice(compressions).reader())
                        .orElse(compressions.get(0)),
                section.get(FILE_SIZE),
                section.get(DELIMITER),
                section.get(SPREADSHEET));
    }

    private static char delimiter(Setting setting) {
        return setting.raw().equals("\t")
                ? '\t'
                : setting.choice(List.of(',', ';', '|', '\t'), mark -> mark == '\t' ? "tab" : mark.toString());
    }

    private static Input forS3(String label) {
        return Input.export(label)
                .onlyFor(Unload.class, unload -> unload.target().place() instanceof Unload.S3);
    }

    private static void refuse(Section section, String use, Key<?>... keys) {
        section.refuse("has an effect only with " + use + ".", "Remove it.", keys);
    }
}
