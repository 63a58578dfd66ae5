package dev.tidemark.testkit.google.storage;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.hash.Hashing;
import com.google.common.io.MoreFiles;
import com.google.common.primitives.Ints;
import dev.tidemark.testkit.google.http.ApiError;
import dev.tidemark.testkit.google.http.Controls;
import dev.tidemark.testkit.google.http.Request;
import dev.tidemark.testkit.google.http.Uploads;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Base64;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;

/** The buckets and their objects. */
public final class Buckets {
    private final Map<String, Bucket> buckets = new ConcurrentHashMap<>();
    private final Controls controls;
    private long generation;

    public record Bucket(
            String name, String location, Duration softDelete, NavigableMap<String, StoredObject> objects) {}

    public Buckets(Controls controls) {
        this.controls = controls;
    }

    public void create(String name, String location, Duration softDelete) {
        if (!name.matches("[a-z0-9][a-z0-9._-]{1,61}[a-z0-9]")) {
            throw ApiError.invalid("Invalid bucket name: '" + name + "'");
        }
        Bucket bucket = new Bucket(name, location.toUpperCase(Locale.ROOT), softDelete, new ConcurrentSkipListMap<>());
        if (buckets.putIfAbsent(name, bucket) != null) {
            throw new ApiError(409, "conflict", "The bucket " + name + " exists already.");
        }
    }

    public Optional<Bucket> find(String name) {
        return Optional.ofNullable(buckets.get(name));
    }

    public Bucket get(String name) {
        return find(name).orElseThrow(() -> new ApiError(404, "notFound", "The specified bucket does not exist."));
    }

    public StoredObject object(String bucket, String name) {
        return Optional.ofNullable(get(bucket).objects().get(name))
                .orElseThrow(() -> new ApiError(404, "notFound", "No such object: " + bucket + "/" + name));
    }

    /** The object, if it has the generation that the request names and meets its preconditions. */
    StoredObject object(String bucket, String name, Request request) {
        StoredObject object = object(bucket, name);
        if (request.number("generation", object.generation()) != object.generation()) {
            throw new ApiError(404, "notFound", "No such object: " + bucket + "/" + name);
        }
        checkPreconditions(bucket, name, request);
        return object;
    }

    void checkPreconditions(String bucket, String name, Request request) {
        StoredObject live = get(bucket).objects().get(name);
        long current = live == null ? 0 : live.generation();
        if (request.number("ifGenerationMatch", current) != current
                || request.number("ifMetagenerationMatch", 1) != 1) {
            throw new ApiError(
                    412, "conditionNotMet", "At least one of the pre-conditions you specified did not hold.");
        }
    }

    /** Takes over the file, and deletes it if the object is refused. */
    StoredObject put(String bucket, ObjectNode metadata, Path file, Request request) {
        try {
            ObjectNode resource = metadata.deepCopy().put("size", Long.toString(Files.size(file)));
            int crc = MoreFiles.asByteSource(file).hash(Hashing.crc32c()).asInt();
            String actual = Base64.getEncoder().encodeToString(Ints.toByteArray(crc));
            if (metadata.hasNonNull("crc32c")
                    && !metadata.get("crc32c").asText().equals(actual)) {
                throw ApiError.invalid("Provided CRC32C " + metadata.get("crc32c")
                        + " doesn't match calculated CRC32C \"" + actual + "\".");
            }
            return publish(bucket, new StoredObject(resource.put("crc32c", actual), file), request);
        } catch (ApiError e) {
            Uploads.discard(file);
            throw e;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private synchronized StoredObject publish(String bucket, StoredObject object, Request request) {
        String name = object.resource().get("name").asText();
        checkPreconditions(bucket, name, request);
        if (get(bucket).objects().containsKey(name)) {
            controls.require("storage.objects.delete", bucket);
        }
        Instant now = controls.now();
        generation = Math.max(generation + 1, now.toEpochMilli() * 1000);
        String time = now.truncatedTo(ChronoUnit.MILLIS).toString();
        object.resource()
                .put("kind", "storage#object")
                .put("id", bucket + "/" + name + "/" + generation)
                .put("bucket", bucket)
                .put("generation", Long.toString(generation))
                .put("metageneration", "1")
                .put("etag", Long.toHexString(generation))
                .put("storageClass", "STANDARD")
                .put("timeCreated", time)
                .put("updated", time);
        StoredObject replaced = get(bucket).objects().put(name, object);
        if (replaced != null) {
            Uploads.discard(replaced.file());
        }
        return object;
    }

    synchronized void delete(String bucket, String name, Request request) {
        StoredObject object = object(bucket, name, request);
        get(bucket).objects().remove(name);
        Uploads.discard(object.file());
    }

    public synchronized void clear() {
        buckets.values().forEach(bucket -> bucket.objects().values().forEach(object -> Uploads.discard(object.file())));
        buckets.clear();
    }
}
