package dev.tidemark.internal.connector.firestore.client;

import com.google.api.gax.rpc.ServerStreamingCallable;
import com.google.firestore.v1.BatchGetDocumentsRequest;
import com.google.firestore.v1.BatchGetDocumentsResponse;
import com.google.firestore.v1.Cursor;
import com.google.firestore.v1.Document;
import com.google.firestore.v1.DocumentMask;
import com.google.firestore.v1.ListCollectionIdsRequest;
import com.google.firestore.v1.ListCollectionIdsResponse;
import com.google.firestore.v1.ListDocumentsRequest;
import com.google.firestore.v1.ListDocumentsResponse;
import com.google.firestore.v1.ListenResponse;
import com.google.firestore.v1.PartitionQueryRequest;
import com.google.firestore.v1.PartitionQueryResponse;
import com.google.firestore.v1.RunAggregationQueryResponse;
import dev.tidemark.api.CommonCode;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.document.Times;
import dev.tidemark.internal.support.Retries;
import io.grpc.Status;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;

/** Questions to one database. Transient faults are retried, and the reads that Firestore bills are counted. */
public final class Database implements AutoCloseable {
    private static final String COUNT = "documents";
    private static final int ENTRIES_PER_READ = 1_000;

    private final FirestoreChannel connection;
    private final Retries retries;
    private final Admin admin;
    private final ScanGuard guard;
    private final AtomicLong billed = new AtomicLong();

    public Database(FirestoreChannel connection, Retries retries) {
        this.connection = connection;
        this.retries = retries;
        admin = new Admin(connection, retries);
        guard = new ScanGuard(admin, connection.failures(), query -> count(query, ScanGuard.SMALL_COLLECTION + 1));
    }

    /**
     * Hands each reply that has a document to the visitor, until it returns false.
     *
     * @return whether the query has no more
     */
    public boolean read(CollectionQuery query, QueryPager.Limits limits, Predicate<Reply> visitor) {
        guard.admit(query);
        return new QueryPager(connection, retries, billed, limits, visitor).read(query);
    }

    /** As {@link #read}, at the given time for as long as Firestore keeps that, and then in the present. */
    public boolean readAsOf(CollectionQuery query, Instant time, QueryPager.Limits limits, Predicate<Reply> visitor) {
        guard.admit(query);
        QueryPager pager = new QueryPager(connection, retries, billed, limits, visitor);
        try {
            return pager.read(query.at(time));
        } catch (TidemarkException e) {
            if (!Failures.isRejection(e) || remembers(query, time)) {
                throw e;
            }
            return pager.read(query);
        }
    }

    /** Hands over those of the named documents that exist, at that time if Firestore still keeps it. */
    public void get(List<String> names, Instant time, Consumer<Reply> visitor) {
        Set<String> left = new LinkedHashSet<>(names);
        BatchGetDocumentsRequest.Builder request = BatchGetDocumentsRequest.newBuilder()
                .setDatabase(connection.database())
                .setReadTime(Protos.timestamp(Times.micros(time)));
        while (!left.isEmpty()) {
            try {
                for (BatchGetDocumentsResponse reply : retries.call(() ->
                        some(request.clearDocuments().addAllDocuments(left).build()))) {
                    left.remove(reply.hasFound() ? reply.getFound().getName() : reply.getMissing());
                    if (reply.hasFound()) {
                        visitor.accept(new Reply(reply.getFound().toByteString(), Protos.instant(reply.getReadTime())));
                    }
                }
            } catch (TidemarkException e) {
                if (!Failures.isRejection(e) || !request.hasReadTime()) {
                    throw e;
                }
                request.clearReadTime();
            }
        }
    }

    /** The status for a read time that is too old is not documented, so any refusal of the plainest query counts. */
    public boolean remembers(CollectionQuery query, Instant time) {
        try {
            readTime(query.at(time));
            return true;
        } catch (TidemarkException e) {
            if (Failures.isRejection(e)) {
                return false;
            }
            throw e;
        }
    }

    public List<Document> first(CollectionQuery query, int count) {
        List<Document> documents = new ArrayList<>();
        read(query, QueryPager.Limits.first(count), reply -> documents.add(reply.document()));
        return documents;
    }

    public long count(CollectionQuery query, long upTo) {
        guard.admit(query);
        return retries.call(() -> countOnce(query, upTo));
    }

    /** Empty if Firestore ran out of time, which another try would too. */
    public OptionalLong countInTime(CollectionQuery query, long upTo) {
        guard.admit(query);
        return retries.call(() -> {
            try {
                return OptionalLong.of(countOnce(query, upTo));
            } catch (TidemarkException e) {
                if (Status.fromThrowable(e).getCode() != Status.Code.DEADLINE_EXCEEDED) {
                    throw e;
                }
                return OptionalLong.empty();
            }
        });
    }

    private long countOnce(CollectionQuery query, long upTo) {
        long count = single(
                        client -> client.generated().runAggregationQueryCallable(),
                        query.count(COUNT, upTo),
                        RunAggregationQueryResponse::hasResult)
                .getResult()
                .getAggregateFieldsOrThrow(COUNT)
                .getIntegerValue();
        billed.addAndGet(Math.max(1, (count + ENTRIES_PER_READ - 1) / ENTRIES_PER_READ));
        return count;
    }

    /** The time that the query is answered at: the server's clock, unless it names another. */
    public Instant readTime(CollectionQuery query) {
        Instant time = retries.call(() ->
                        single(Client::runQuery, query.unordered().keysOnly().page(1), Reply::hasReadTime))
                .readTime();
        billed.incrementAndGet();
        return time;
    }

    /** Up to this many places that cut a whole collection group evenly, in no order. It is tried only once. */
    public List<Cursor> partitions(CollectionQuery group, int places) {
        guard.admit(group);
        PartitionQueryRequest.Builder request = PartitionQueryRequest.newBuilder()
                .setParent(group.parent())
                .setStructuredQuery(group.proto())
                .setPartitionCount(places);
        List<Cursor> found = new ArrayList<>();
        do {
            PartitionQueryResponse page =
                    connection.call(client -> client.generated().partitionQueryCallable(), request.build());
            billed.addAndGet(Math.max(1, page.getPartitionsCount()));
            found.addAll(page.getPartitionsList());
            request.setPageToken(page.getNextPageToken());
        } while (!request.getPageToken().isEmpty());
        return found;
    }

    /** The ids of the collections directly under a document or the root. */
    public List<String> collections(String parent) {
        ListCollectionIdsRequest.Builder request =
                ListCollectionIdsRequest.newBuilder().setParent(parent).setPageSize(300);
        List<String> ids = new ArrayList<>();
        do {
            ListCollectionIdsResponse page = retries.call(
                    () -> connection.call(client -> client.generated().listCollectionIdsCallable(), request.build()));
            billed.incrementAndGet();
            ids.addAll(page.getCollectionIdsList());
            request.setPageToken(page.getNextPageToken());
        } while (!request.getPageToken().isEmpty());
        return ids;
    }

    /** @param nextToken empty after the last page */
    public record Parents(List<String> names, String nextToken) {}

    /** One page of the names of a collection's documents, with those that exist only as parents of others. */
    public Parents parents(String collection, int count, String token) {
        int slash = collection.lastIndexOf('/');
        ListDocumentsRequest request = ListDocumentsRequest.newBuilder()
                .setParent(collection.substring(0, slash))
                .setCollectionId(collection.substring(slash + 1))
                .setShowMissing(true)
                .setMask(DocumentMask.getDefaultInstance())
                .setPageSize(count)
                .setPageToken(token)
                .build();
        ListDocumentsResponse page =
                retries.call(() -> connection.call(client -> client.generated().listDocumentsCallable(), request));
        billed.addAndGet(Math.max(1, page.getDocumentsCount()));
        return new Parents(
                page.getDocumentsList().stream().map(Document::getName).toList(), page.getNextPageToken());
    }

    /** One attempt; see {@link FirestoreChannel#listen}. */
    public void listen(CollectionQuery query, Instant from, Predicate<ListenResponse> visitor) {
        guard.admit(query);
        connection.listen(query.listenFrom(from), reply -> {
            billed.addAndGet(reply.hasDocumentChange() ? 1 : 0);
            return visitor.test(reply);
        });
    }

    public Admin admin() {
        return admin;
    }

    public Retries retries() {
        return retries;
    }

    public long billedReads() {
        return billed.get();
    }

    @Override
    public void close() {
        connection.close();
    }

    /** The first replies to a request for documents: at least one, and no more than a few megabytes. */
    private List<BatchGetDocumentsResponse> some(BatchGetDocumentsRequest request) {
        List<BatchGetDocumentsResponse> replies = new ArrayList<>();
        AtomicLong bytes = new AtomicLong();
        connection.stream(
                client -> client.generated().batchGetDocumentsCallable(),
                request,
                BatchGetDocumentsResponse::getSerializedSize,
                reply -> {
                    billed.incrementAndGet();
                    replies.add(reply);
                    return bytes.addAndGet(reply.getSerializedSize()) < Replies.MOST_WAITING_BYTES;
                });
        if (replies.isEmpty()) {
            throw CommonCode.SERVICE_ERROR.transientFailure("Firestore ended a reply without its result.", null);
        }
        return replies;
    }

    /** One attempt at a call with a reply or two, all small. */
    private <Q, R> R single(Function<Client, ServerStreamingCallable<Q, R>> method, Q request, Predicate<R> wanted) {
        List<R> replies = new ArrayList<>();
        connection.stream(method, request, reply -> 0, replies::add);
        return replies.stream()
                .filter(wanted)
                .findFirst()
                .orElseThrow(() ->
                        CommonCode.SERVICE_ERROR.transientFailure("Firestore ended a reply without its result.", null));
    }
}
