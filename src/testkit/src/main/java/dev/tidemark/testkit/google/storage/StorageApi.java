package dev.tidemark.testkit.google.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tidemark.testkit.google.Call;
import dev.tidemark.testkit.google.http.Action;
import dev.tidemark.testkit.google.http.ApiError;
import dev.tidemark.testkit.google.http.Controls;
import dev.tidemark.testkit.google.http.Json;
import dev.tidemark.testkit.google.http.Page;
import dev.tidemark.testkit.google.http.Part;
import dev.tidemark.testkit.google.http.Reply;
import dev.tidemark.testkit.google.http.Request;
import dev.tidemark.testkit.google.http.Routes;
import dev.tidemark.testkit.google.http.Uploads;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Cloud Storage's JSON API, version 1. */
public final class StorageApi {
    private static final Pattern CRC = Pattern.compile("crc32c=([^,\\s]+)");
    private static final Pattern RANGE = Pattern.compile("bytes=(\\d+)-(\\d*)");

    private final Buckets buckets;
    private final Uploads uploads;
    private final Controls controls;

    public StorageApi(Buckets buckets, Uploads uploads, Controls controls) {
        this.buckets = buckets;
        this.uploads = uploads;
        this.controls = controls;
    }

    public void addTo(Routes routes) {
        String bucket = "/storage/v1/b/*";
        routes.add("GET", bucket, (request, path) -> Action.read(Call.BUCKET_GET, () -> bucket(path.get(0))));
        routes.add(
                "GET",
                bucket + "/iam/testPermissions",
                (request, path) -> Action.read(Call.BUCKET_PERMISSIONS, () -> permissions(request, path.get(0))));
        routes.add(
                "GET",
                bucket + "/o",
                (request, path) -> new Action(
                        Call.OBJECT_LIST,
                        request.parameter("prefix", ""),
                        false,
                        effects -> list(request, path.get(0))));
        routes.add(
                "GET", "(?:/download)?" + bucket + "/o/*", (request, path) -> get(request, path.get(0), path.get(1)));
        routes.add(
                "DELETE",
                bucket + "/o/*",
                (request, path) -> Action.write(Call.OBJECT_DELETE, "", () -> {
                    controls.require("storage.objects.delete", path.get(0));
                    buckets.delete(path.get(0), path.get(1), request);
                    return Reply.empty(204);
                }));
        routes.add("POST", "/upload" + bucket + "/o", (request, path) -> insert(request, path.get(0)));
    }

    private Reply bucket(String name) {
        controls.require("storage.buckets.get", name);
        ObjectNode resource = Json.object();
        resource.putObject("softDeletePolicy")
                .put(
                        "retentionDurationSeconds",
                        Long.toString(buckets.get(name).softDelete().toSeconds()));
        return Reply.ok(resource.put("kind", "storage#bucket")
                .put("id", name)
                .put("name", name)
                .put("location", buckets.get(name).location())
                .put("metageneration", "1")
                .put("storageClass", "STANDARD"));
    }

    private Reply permissions(Request request, String bucket) {
        buckets.get(bucket);
        ObjectNode reply = Json.object().put("kind", "storage#testIamPermissionsResponse");
        for (String permission : request.parameters("permissions")) {
            if (!permission.startsWith("storage.")) {
                throw ApiError.invalid(permission + " is not a valid Google Cloud Storage permission.");
            }
            if (controls.allows(permission)) {
                reply.withArrayProperty("permissions").add(permission);
            }
        }
        return Reply.ok(reply);
    }

    private Reply list(Request request, String bucket) {
        controls.require("storage.objects.list", bucket);
        if (request.parameter("matchGlob") != null) {
            throw ApiError.unsupported("matchGlob");
        }
        String prefix = request.parameter("prefix", "");
        String delimiter = request.parameter("delimiter", "");
        String end = request.parameter("endOffset");
        NavigableMap<String, StoredObject> entries = new TreeMap<>();
        buckets.get(bucket)
                .objects()
                .tailMap(request.parameter("startOffset", ""))
                .forEach((name, object) -> {
                    if (name.startsWith(prefix) && (end == null || name.compareTo(end) < 0)) {
                        int cut = delimiter.isEmpty() ? -1 : name.indexOf(delimiter, prefix.length());
                        entries.put(
                                cut < 0 ? name : name.substring(0, cut + delimiter.length()), cut < 0 ? object : null);
                    }
                });
        Page page = Page.of(request, entries.keySet().stream(), 1000);
        ObjectNode reply = page.reply("storage#objects");
        for (String name : page.names()) {
            if (entries.get(name) == null) {
                reply.withArrayProperty("prefixes").add(name);
            } else {
                reply.withArrayProperty("items").add(entries.get(name).resource());
            }
        }
        return Reply.ok(reply);
    }

    private Action get(Request request, String bucket, String name) {
        boolean media = "media".equals(request.parameter("alt"));
        return Action.read(media ? Call.OBJECT_READ : Call.OBJECT_GET, () -> {
            controls.require("storage.objects.get", bucket);
            // Held so that a delete cannot take the file between the look-up and the read.
            synchronized (buckets) {
                StoredObject object = buckets.object(bucket, name, request);
                return media ? media(request, object) : Reply.ok(object.resource());
            }
        });
    }

    private static Reply media(Request request, StoredObject object) {
        byte[] bytes = object.bytes();
        Reply reply = Reply.bytes(200, bytes);
        Matcher range = RANGE.matcher(Objects.toString(request.header("Range"), ""));
        if (range.matches()) {
            long first = Long.parseLong(range.group(1));
            long last = Math.min(
                    bytes.length - 1, range.group(2).isEmpty() ? bytes.length : Long.parseLong(range.group(2)));
            if (first > last) {
                throw new ApiError(416, "requestedRangeNotSatisfiable", "The requested range cannot be satisfied.");
            }
            reply = Reply.bytes(206, Arrays.copyOfRange(bytes, (int) first, (int) last + 1))
                    .with("Content-Range", "bytes " + first + "-" + last + "/" + bytes.length);
        }
        return reply.with("Content-Type", object.resource().path("contentType").asText("application/octet-stream"))
                .with("x-goog-generation", Long.toString(object.generation()))
                .with("x-goog-stored-content-length", Integer.toString(bytes.length))
                .with("x-goog-stored-content-encoding", "identity")
                .with("x-goog-hash", "crc32c=" + object.resource().get("crc32c").asText());
    }

    private Action insert(Request request, String bucket) {
        String type = request.parameter("uploadType", "");
        if (type.equals("resumable")) {
            ObjectNode metadata = named(request.json(), request);
            String name = bucket + "/" + metadata.get("name").asText();
            return Action.write(Call.UPLOAD_START, name, () -> {
                controls.require("storage.objects.create", bucket);
                buckets.checkPreconditions(bucket, metadata.get("name").asText(), request);
                return uploads.open(
                        request,
                        Call.OBJECT_INSERT,
                        name,
                        (file, last, effects) ->
                                Reply.ok(buckets.put(bucket, withChecksum(metadata, last), file, request)
                                        .resource()));
            });
        }
        List<Part> parts = type.equals("multipart") ? Part.of(request) : List.of();
        if (parts.size() != 2 && !type.equals("media")) {
            throw ApiError.invalid("An upload is media, resumable, or multipart with metadata and one body");
        }
        ObjectNode metadata =
                named(parts.isEmpty() ? Json.object() : Json.parse(parts.get(0).bytes()), request);
        return Action.write(
                Call.OBJECT_INSERT, bucket + "/" + metadata.get("name").asText(), () -> {
                    controls.require("storage.objects.create", bucket);
                    Path file = uploads.spool(
                            parts.isEmpty() ? request.body() : parts.get(1).bytes());
                    return Reply.ok(buckets.put(bucket, withChecksum(metadata, request), file, request)
                            .resource());
                });
    }

    private static ObjectNode named(ObjectNode metadata, Request request) {
        Json.refuse(metadata, "contentEncoding");
        String name = request.parameter("name", metadata.path("name").asText(""));
        if (name.isEmpty() || name.getBytes(UTF_8).length > 1024 || name.matches("(?s)\\.\\.?|.*[\r\n].*")) {
            throw ApiError.invalid("The specified object name is not valid.");
        }
        return metadata.put("name", name);
    }

    private static ObjectNode withChecksum(ObjectNode metadata, Request request) {
        Matcher crc = CRC.matcher(Objects.toString(request.header("x-goog-hash"), ""));
        return !metadata.hasNonNull("crc32c") && crc.find() ? metadata.put("crc32c", crc.group(1)) : metadata;
    }
}
