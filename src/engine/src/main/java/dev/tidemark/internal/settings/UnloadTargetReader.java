package dev.tidemark.internal.settings;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import dev.tidemark.internal.settings.Unload.Compression;
import dev.tidemark.internal.settings.Unload.Format;
import java.net.URI;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads an unload's {@code destination}. */
final class UnloadTargetReader {
    private static final String KEYS = "type connection uri format mode fileSize compression delimiter spreadsheet"
            + " endpoint region profile accessKeyId secretAccessKey credentials";
    private static final List<String> S3_KEYS = List.of("region", "profile", "accessKeyId", "secretAccessKey");
    private static final Pattern BUCKET = Pattern.compile("((?i:s3a?|gs))://([a-z0-9][a-z0-9._-]{1,221})(/\\P{Cc}*)?");
    private static final long DEFAULT_FILE_BYTES = 256_000_000;

    /** Well within S3's 10,000 parts. */
    private static final long LARGEST_FILE_BYTES = 50_000_000_000L;

    private UnloadTargetReader() {}

    static Unload.Target read(Section destination, Unload.Server server) {
        destination.find("type").ifPresent(type -> type.choice("files"));
        destination.allowing(KEYS);
        return new Unload.Target(
                place(destination, server),
                encoding(destination),
                destination
                        .find("mode")
                        .map(mode -> mode.choice(Unload.Mode.class))
                        .orElse(Unload.Mode.FAIL));
    }

    private static Unload.Place place(Section section, Unload.Server server) {
        Setting uri = section.require("uri");
        if (DatePlaceholders.hasUnknown(uri.text())) {
            throw uri.error(
                    "has a placeholder that Tidemark does not know.",
                    "Write {date} for the day of the run, or {date-1} for the day before.");
        } else if (!uri.text().matches("(?s)\\w\\w+:/.*")) {
            refuse(section, S3_KEYS, "an s3:// address");
            refuse(section, List.of("endpoint", "credentials"), "a bucket");
            return new Unload.Folder(uri.path());
        }
        Matcher parts = uri.as(UnloadTargetReader::bucket);
        String prefix = Splitter.on('/')
                .omitEmptyStrings()
                .splitToStream(requireNonNullElse(parts.group(3), ""))
                .map(part -> part + "/")
                .collect(joining());
        Optional<URI> endpoint = section.find("endpoint").map(Addresses::url);
        if (parts.group(1).equalsIgnoreCase("gs")) {
            refuse(section, S3_KEYS, "an s3:// address");
            return new Unload.Gcs(
                    parts.group(2),
                    prefix,
                    section.find("credentials").isPresent() ? SourceReader.login(section) : server.login(),
                    endpoint.orElse(server.endpoint()));
        }
        refuse(section, List.of("credentials"), "a gs:// address");
        return new Unload.S3(
                parts.group(2),
                prefix,
                endpoint.orElse(null),
                section.find("region")
                        .map(region -> region.as(UnloadTargetReader::region))
                        .orElse(null),
                section.text("profile"),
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
        if (!text.matches("[A-Za-z0-9][A-Za-z0-9-]*")) {
            throw new IllegalArgumentException("Write a region's code, such as eu-west-1.");
        }
        return text;
    }

    private static Unload.@Nullable AccessKey accessKey(Section section) {
        if (section.find("accessKeyId").isEmpty()
                && section.find("secretAccessKey").isEmpty()) {
            return null;
        }
        section.atMostOne("profile", "accessKeyId");
        return new Unload.AccessKey(
                section.require("accessKeyId").secret(),
                section.require("secretAccessKey").secret());
    }

    private static Unload.Encoding encoding(Section section) {
        Format format =
                section.find("format").map(name -> name.choice(Format.class)).orElse(Format.PARQUET);
        if (format != Format.CSV) {
            refuse(section, List.of("delimiter", "spreadsheet"), "format: csv");
        }
        List<Compression> compressions = format == Format.PARQUET
                ? List.of(Compression.SNAPPY, Compression.ZSTD, Compression.NONE)
                : List.of(Compression.NONE, Compression.GZIP);
        long bytes = section.find("fileSize").map(size -> size.as(Units::bytes)).orElse(DEFAULT_FILE_BYTES);
        if (bytes < 1000 || bytes > LARGEST_FILE_BYTES) {
            throw section.require("fileSize")
                    .error("must be between 1kB and 50GB.", "Write it with its unit, such as 256MB.");
        }
        return new Unload.Encoding(
                format,
                section.find("compression")
                        .map(name -> name.choice(
                                compressions, choice -> choice.name().toLowerCase(Locale.ROOT)))
                        .orElse(compressions.get(0)),
                bytes,
                section.find("delimiter").map(UnloadTargetReader::delimiter).orElse(','),
                section.find("spreadsheet").map(Setting::isOn).orElse(false));
    }

    private static char delimiter(Setting setting) {
        String chosen = setting.raw().equals("\t") ? "tab" : setting.choice(",", ";", "|", "tab");
        return chosen.equals("tab") ? '\t' : chosen.charAt(0);
    }

    private static void refuse(Section section, List<String> keys, String use) {
        for (String key : keys) {
            if (section.find(key).isPresent()) {
                throw section.require(key).error("has an effect only with " + use + ".", "Remove it.");
            }
        }
    }
}
