package dev.tidemark.testkit.firestore;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.Maps;
import com.google.firestore.v1.CommitResponse;
import com.google.firestore.v1.Document;
import com.google.firestore.v1.Value;
import com.google.firestore.v1.Write;
import com.google.protobuf.Timestamp;
import io.grpc.Status;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The documents of one database, with every earlier version of them. Times are in microseconds. */
final class Database {
    private static final long RETENTION = Duration.ofHours(1).toNanos() / 1_000;

    /** @param document null once deleted */
    private record Version(long time, Document document, Version earlier) {
        Document at(long readTime) {
            Version version = this;
            while (version != null && version.time > readTime) {
                version = version.earlier;
            }
            return version == null ? null : version.document;
        }
    }

    /**
     * @param after null if it was deleted
     * @param matches whether the query returns it at the later time
     */
    record Difference(String name, Document after, boolean matches) {}

    private record View(Query query, Long lastCommit) {}

    private final String root;
    private final NavigableMap<String, Version> documents = new TreeMap<>(Names::compare);
    private final NavigableMap<Long, List<String>> commits = new TreeMap<>();
    private final Map<String, GeneratedOrders> generated = new HashMap<>();
    private final Cache<View, List<Document>> views =
            CacheBuilder.newBuilder().maximumSize(16).build();
    private long clock;
    private long earliestReadTime;

    Database(String root) {
        this.root = root;
    }

    String root() {
        return root;
    }

    synchronized void generate(String collection, int count) {
        generated.put(collection, new GeneratedOrders(root + "/" + collection, count));
    }

    synchronized void leaveOut(String collection, Set<Integer> numbers) {
        generated.get(collection).leaveOut(numbers);
    }

    synchronized void expireReadTimes() {
        earliestReadTime = now();
    }

    /** @param requested the default instance for the present */
    synchronized long readTime(Timestamp requested) {
        long now = now();
        long time = Protos.micros(requested);
        if (requested.equals(Timestamp.getDefaultInstance())) {
            return now;
        } else if (time > now || !requested.equals(Protos.timestamp(time))) {
            throw Names.invalid("The read time must be a whole microsecond, and not in the future.");
        } else if (!remembers(time)) {
            throw Status.FAILED_PRECONDITION
                    .withDescription("The requested snapshot version is too old.")
                    .asRuntimeException();
        }
        return time;
    }

    synchronized CommitResponse commit(List<Write> writes) {
        long now = now();
        CommitResponse.Builder response = CommitResponse.newBuilder().setCommitTime(Protos.timestamp(now));
        Map<String, Optional<Document>> changed = new HashMap<>();
        for (Write write : writes) {
            String name = Writes.target(write);
            Names.requireDocument(name, root);
            if (generated.containsKey(Names.parse(name).path().get(0))) {
                throw Names.unsupported("writes to a generated collection");
            }
            Document before = changed.getOrDefault(name, get(name, now)).orElse(null);
            changed.put(name, Optional.ofNullable(Writes.apply(write, before, now, response.addWriteResultsBuilder())));
        }
        store(changed, now);
        return response.build();
    }

    /** Commits without checking or copying the values, and returns the time. An empty one deletes. */
    synchronized long put(Map<String, Optional<Map<String, Value>>> writes) {
        long now = now();
        Timestamp time = Protos.timestamp(now);
        store(
                Maps.transformEntries(
                        writes,
                        (name, write) -> write.map(fields -> Document.newBuilder()
                                .setName(name)
                                .putAllFields(fields)
                                .setCreateTime(get(name, now)
                                        .map(Document::getCreateTime)
                                        .orElse(time))
                                .setUpdateTime(time)
                                .build())),
                now);
        return now;
    }

    /** The documents that a query returns at either time, and that are not the same at both. */
    synchronized List<Difference> differences(Query query, long earlier, long later) {
        List<Difference> differences = new ArrayList<>();
        commits.subMap(earlier, false, later, true).values().stream()
                .flatMap(List::stream)
                .distinct()
                .forEach(name -> {
                    Optional<Document> before = get(name, earlier);
                    Optional<Document> after = get(name, later);
                    boolean matches = after.filter(query::matches).isPresent();
                    if ((matches || before.filter(query::matches).isPresent())
                            && !before.map(Document::getUpdateTime).equals(after.map(Document::getUpdateTime))) {
                        differences.add(new Difference(name, after.orElse(null), matches));
                    }
                });
        return differences;
    }

    synchronized boolean remembers(long time) {
        return time >= Math.max(earliestReadTime, now() - RETENTION);
    }

    synchronized Optional<Document> get(String name, long readTime) {
        return Optional.ofNullable(documents.get(name)).map(version -> version.at(readTime));
    }

    /** @param whole as {@link GeneratedOrders#select} has it */
    synchronized List<Document> select(Query query, long readTime, boolean whole) {
        if (query.parent().equals(root) && generated.containsKey(query.collection())) {
            return generated.get(query.collection()).select(query, whole);
        }
        Optional<Query> unbounded = query.withoutRange();
        if (unbounded.isPresent()) {
            return query.range(select(unbounded.get(), readTime, whole));
        }
        return views.asMap()
                .computeIfAbsent(new View(query, commits.floorKey(readTime)), unused -> query.select(all(readTime)));
    }

    /** The next segment of every name under a document or collection, whether or not that child itself exists. */
    synchronized List<String> children(String parent, long readTime) {
        Stream<String> stored = all(readTime)
                .map(Document::getName)
                .filter(name -> name.startsWith(parent + "/"))
                .map(name -> name.substring(parent.length() + 1).split("/", 2)[0]);
        return Stream.concat(stored, parent.equals(root) ? generated.keySet().stream() : Stream.empty())
                .distinct()
                .sorted(Names::compare)
                .toList();
    }

    private void store(Map<String, Optional<Document>> changed, long now) {
        changed.forEach(
                (name, after) -> documents.put(name, new Version(now, after.orElse(null), documents.get(name))));
        commits.put(now, List.copyOf(changed.keySet()));
    }

    private Stream<Document> all(long readTime) {
        return documents.values().stream().map(version -> version.at(readTime)).filter(Objects::nonNull);
    }

    /** Never the same twice, so that no commit can appear at a time which was already read. */
    private long now() {
        clock = Math.max(clock + 1, Protos.micros(Instant.now()));
        return clock;
    }
}
