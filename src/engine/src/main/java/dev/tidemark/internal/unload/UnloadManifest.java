package dev.tidemark.internal.unload;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.settings.Unload;
import dev.tidemark.internal.spi.result.ResultField;
import dev.tidemark.internal.support.Json;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What one unload wrote. Users' programs read it, so its names are promised. */
record UnloadManifest(
        int tidemarkManifest,
        String export,
        String runId,
        LocalDate runDate,
        Instant finishedAt,
        String format,
        String compression,
        long rows,
        long bytes,
        List<Column> columns,
        List<File> files) {
    static final String NAME = "_manifest.json";

    private static final int VERSION = 1;

    record Column(
            String name, String type, String mode, @Nullable List<Column> fields) {
        static List<Column> of(List<ResultField> fields) {
            return fields.stream()
                    .map(field -> new Column(
                            field.name(),
                            field.typeName(),
                            field.mode().name(),
                            field.type() == ResultField.Type.RECORD ? of(field.fields()) : null))
                    .toList();
        }
    }

    record File(String name, long rows, long bytes, String sha256) {}

    static UnloadManifest of(Unload unload, String run, LocalDate date, List<ResultField> fields, List<File> files) {
        Unload.Encoding encoding = unload.target().encoding();
        return new UnloadManifest(
                VERSION,
                unload.name(),
                run,
                date,
                Instant.now(),
                encoding.format().name().toLowerCase(Locale.ROOT),
                encoding.compression().name().toLowerCase(Locale.ROOT),
                files.stream().mapToLong(File::rows).sum(),
                files.stream().mapToLong(File::bytes).sum(),
                Column.of(fields),
                files);
    }

    /** @param address where it lies, for messages */
    static UnloadManifest read(String json, String address) {
        try {
            JsonNode tree = Json.read(json, JsonNode.class);
            Json.requireFormat(tree.path("tidemarkManifest").asLong(), VERSION, address);
            if (tree.has("tidemarkManifest") && tree.hasNonNull("runId") && namesOwnFiles(tree)) {
                return Json.read(json, UnloadManifest.class);
            }
            throw foreign(address, null);
        } catch (UncheckedIOException e) {
            throw foreign(address, e);
        }
    }

    String json() {
        return Json.MAPPER.valueToTree(this).toPrettyString() + "\n";
    }

    Set<String> names() {
        return files.stream().map(File::name).collect(Collectors.toSet());
    }

    /** What a manifest names is deleted one day. */
    private static boolean namesOwnFiles(JsonNode tree) {
        String prefix = Output.prefix(tree.path("runId").asText());
        return tree.path("files").isArray()
                && tree.path("files")
                        .valueStream()
                        .map(file -> file.path("name").asText())
                        .allMatch(name -> name.startsWith(prefix) && Output.isDataFile(name));
    }

    private static TidemarkException foreign(String address, @Nullable Throwable cause) {
        return UnloadCode.MANIFEST_DAMAGED.needsFix(
                address + " is damaged, or was not written by Tidemark.",
                "Move it away, or set uri to another folder.",
                cause);
    }
}
