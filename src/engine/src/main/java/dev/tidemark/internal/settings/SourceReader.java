package dev.tidemark.internal.settings;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import dev.tidemark.internal.secret.Secret;
import dev.tidemark.internal.support.FileNames;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads a {@code source} section. */
final class SourceReader {
    private static final String FIRESTORE_KEYS =
            "type connection project database collection collectionGroup where credentials emulator";
    private static final String ELASTICSEARCH_KEYS =
            "type connection url cloudId index query user password apiKey caCertificate caFingerprint";

    private SourceReader() {}

    static SourceSettings read(Section source, Map<String, String> environment) {
        return switch (type(source)) {
            case "firestore" -> firestore(source, environment);
            case "elasticsearch" ->
                new SourceSettings.Elasticsearch(
                        elasticsearchServer(source),
                        indices(source.require("index")),
                        source.find("query").flatMap(QueryReader::read).orElse(null));
            default -> {
                Setting path = source.allowing("type connection path").require("path");
                yield new SourceSettings.JsonLines(path.folder(), FileNames.expandTilde(path.text()));
            }
        };
    }

    static String type(Section source) {
        if (source.find("type").isEmpty()) {
            source.allowing(FIRESTORE_KEYS + " " + ELASTICSEARCH_KEYS + " path");
        }
        return source.require("type").choice("firestore", "elasticsearch", "file");
    }

    static SourceSettings.FirestoreServer firestoreServer(Section source, Map<String, String> environment) {
        source.allowing(FIRESTORE_KEYS);
        String emulator = source.find("emulator")
                .map(address -> address.as(Addresses::hostAndPort))
                .orElse(environment.getOrDefault("FIRESTORE_EMULATOR_HOST", ""));
        return new SourceSettings.FirestoreServer(
                source.require("project").as(Addresses::project),
                source.find("database")
                        .map(database -> database.as(Addresses::database))
                        .orElse("(default)"),
                login(source),
                emulator.isBlank()
                        ? null
                        : emulator.replaceFirst("^http://", "").replaceFirst("/$", ""));
    }

    static SourceSettings.ElasticsearchServer elasticsearchServer(Section source) {
        source.allowing(ELASTICSEARCH_KEYS);
        List<URI> urls = source.exactlyOne("url", "cloudId").equals("url")
                ? source.list("url", Addresses::url)
                : List.of(source.require("cloudId").as(Addresses::cloudId));
        if (urls.isEmpty()) {
            throw source.require("url").error("is empty.", "Give at least one address.");
        }
        source.atMostOne("user", "apiKey");
        source.atMostOne("caCertificate", "caFingerprint");
        boolean basic =
                source.find("user").isPresent() || source.find("password").isPresent();
        Optional<Setting> authority = source.find("caCertificate").or(() -> source.find("caFingerprint"));
        if (authority.isPresent()
                && urls.stream().anyMatch(url -> url.getScheme().equals("http"))) {
            throw authority
                    .get()
                    .error("has no effect on an http:// address, which is not encrypted.", "Write https://.");
        }
        return new SourceSettings.ElasticsearchServer(
                urls,
                basic ? source.require("user").text() : null,
                basic ? source.require("password").secret() : null,
                source.find("apiKey").map(Setting::secret).orElse(null),
                source.find("caCertificate").map(Setting::path).orElse(null),
                source.find("caFingerprint")
                        .map(print -> print.as(Addresses::fingerprint))
                        .orElse(null));
    }

    static GoogleLogin login(Section section) {
        Setting credentials = section.find("credentials").orElse(null);
        if (credentials == null) {
            return new GoogleLogin.ApplicationDefault();
        } else if (credentials.raw().equalsIgnoreCase("none")) {
            return new GoogleLogin.None();
        } else if (Secret.isReference(credentials.raw()) || holdsKey(credentials)) {
            return new GoogleLogin.Stored(credentials.secret());
        }
        return new GoogleLogin.KeyFile(credentials.path());
    }

    /** Whether a key file's JSON stands in the place of its path. */
    static boolean holdsKey(Setting credentials) {
        return credentials.raw().strip().startsWith("{");
    }

    private static SourceSettings firestore(Section source, Map<String, String> environment) {
        SourceSettings.FirestoreServer server = firestoreServer(source, environment);
        boolean group = source.exactlyOne("collection", "collectionGroup").equals("collectionGroup");
        String path = group
                ? source.require("collectionGroup").as(Addresses::collectionId)
                : source.require("collection").as(Addresses::collection);
        return new SourceSettings.Firestore(
                server, path, group, source.find("where").map(WhereReader::read).orElse(List.of()));
    }

    /** With no name at all, Elasticsearch would search every index. */
    private static String indices(Setting setting) {
        String names = setting.items().stream()
                .flatMap(item ->
                        Splitter.on(',').trimResults().omitEmptyStrings().splitToStream(item.text()))
                .collect(joining(","));
        if (names.isEmpty()) {
            throw setting.error("is empty.", "Name an index, an alias, a pattern or a data stream.");
        }
        return names;
    }
}
