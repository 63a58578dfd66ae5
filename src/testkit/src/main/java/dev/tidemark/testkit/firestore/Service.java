package dev.tidemark.testkit.firestore;

import com.google.firestore.v1.AggregationResult;
import com.google.firestore.v1.BatchGetDocumentsRequest;
import com.google.firestore.v1.BatchGetDocumentsResponse;
import com.google.firestore.v1.CommitRequest;
import com.google.firestore.v1.CommitResponse;
import com.google.firestore.v1.Document;
import com.google.firestore.v1.DocumentMask;
import com.google.firestore.v1.FirestoreGrpc;
import com.google.firestore.v1.ListCollectionIdsRequest;
import com.google.firestore.v1.ListCollectionIdsResponse;
import com.google.firestore.v1.ListDocumentsRequest;
import com.google.firestore.v1.ListDocumentsResponse;
import com.google.firestore.v1.ListenRequest;
import com.google.firestore.v1.ListenResponse;
import com.google.firestore.v1.PartitionQueryRequest;
import com.google.firestore.v1.PartitionQueryResponse;
import com.google.firestore.v1.RunAggregationQueryRequest;
import com.google.firestore.v1.RunAggregationQueryResponse;
import com.google.firestore.v1.RunQueryRequest;
import com.google.firestore.v1.RunQueryResponse;
import com.google.firestore.v1.StructuredAggregationQuery.Aggregation;
import com.google.firestore.v1.StructuredQuery;
import com.google.protobuf.Timestamp;
import io.grpc.Status;
import io.grpc.stub.StreamObserver;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Function;

/** The calls of Firestore's API. */
final class Service extends FirestoreGrpc.FirestoreImplBase {
    private static final int LONGEST_LISTING = 300;
    private static final int SMALLEST_PARTITION = 128;

    /** One call that reads. */
    private record Read<T>(Project project, Database database, long time, Reply<T> reply) {
        List<Document> run(String parent, StructuredQuery request, boolean whole) {
            Query query = Query.of(database.root(), parent, request);
            if (!project.admin().isEnterprise()) {
                project.indexes().check(query);
            } else if ((request.hasWhere() || request.getOrderByCount() > 0)
                    && project.admin().scans(query)) {
                project.bill(
                        database.select(query.wholeCollection(), time, true).size());
            }
            if (request.getOffset() < 0 || request.getLimit().getValue() < 0) {
                throw Names.invalid("Limit and offset must not be negative.");
            }
            List<Document> found = query.between(database.select(query, time, whole), request);
            int skipped = Math.min(found.size(), request.getOffset());
            project.bill(skipped);
            int limit = request.hasLimit() ? request.getLimit().getValue() : Integer.MAX_VALUE;
            return found.subList(skipped, skipped + Math.min(limit, found.size() - skipped));
        }

        void send(T message, long reads) {
            reply.send(message);
            project.bill(reads);
        }
    }

    private record Page(List<String> items, String nextToken) {
        static Page of(List<String> all, int wanted, String token) {
            int start = token.isEmpty() ? 0 : Math.min(all.size(), Integer.parseInt(token));
            int end = Math.min(all.size(), start + (wanted == 0 ? LONGEST_LISTING : Math.min(wanted, LONGEST_LISTING)));
            return new Page(all.subList(start, end), end == all.size() ? "" : Integer.toString(end));
        }
    }

    private final Function<String, Project> projects;
    private final Executor threads;

    Service(Function<String, Project> projects, Executor threads) {
        this.projects = projects;
        this.threads = threads;
    }

    @Override
    public void runQuery(RunQueryRequest request, StreamObserver<RunQueryResponse> out) {
        read(request.getParent(), request.getReadTime(), out, read -> {
            StructuredQuery query = request.getStructuredQuery();
            List<Field> kept = query.getSelect().getFieldsList().stream()
                    .map(field -> Field.parse(field.getFieldPath()))
                    .toList();
            List<Document> found = read.run(request.getParent(), query, kept.isEmpty());
            RunQueryResponse.Builder response = RunQueryResponse.newBuilder().setReadTime(Protos.timestamp(read.time));
            if (found.isEmpty()) {
                read.send(response.build(), 1);
            }
            for (Document document : found) {
                read.send(
                        response.setDocument(kept.isEmpty() ? document : Field.project(document, kept))
                                .build(),
                        1);
            }
        });
    }

    @Override
    public void runAggregationQuery(
            RunAggregationQueryRequest request, StreamObserver<RunAggregationQueryResponse> out) {
        read(request.getParent(), request.getReadTime(), out, read -> {
            List<Aggregation> wanted = request.getStructuredAggregationQuery().getAggregationsList();
            if (wanted.size() != 1 || !wanted.get(0).hasCount()) {
                throw Names.unsupported("aggregations other than one count");
            }
            Aggregation.Count count = wanted.get(0).getCount();
            StructuredQuery query = request.getStructuredAggregationQuery().getStructuredQuery();
            long found = Math.min(
                    read.run(request.getParent(), query, true).size(),
                    count.hasUpTo() ? count.getUpTo().getValue() : Long.MAX_VALUE);
            if (found > read.project.longestCount()) {
                throw Status.DEADLINE_EXCEEDED
                        .withDescription("The count timed out.")
                        .asRuntimeException();
            }
            String alias = wanted.get(0).getAlias();
            read.send(
                    RunAggregationQueryResponse.newBuilder()
                            .setResult(AggregationResult.newBuilder()
                                    .putAggregateFields(alias.isEmpty() ? "field_1" : alias, Protos.value(found)))
                            .setReadTime(Protos.timestamp(read.time))
                            .build(),
                    Math.max(1, (found + 999) / 1_000));
        });
    }

    @Override
    public void partitionQuery(PartitionQueryRequest request, StreamObserver<PartitionQueryResponse> out) {
        read(request.getParent(), request.getReadTime(), out, read -> {
            StructuredQuery query = request.getStructuredQuery();
            boolean plain = query.toBuilder()
                                    .clearFrom()
                                    .clearOrderBy()
                                    .clearSelect()
                                    .build()
                                    .getSerializedSize()
                            == 0
                    && query.getOrderByCount() == 1
                    && query.getOrderBy(0).getField().getFieldPath().equals(Field.NAME)
                    && query.getOrderBy(0).getDirection() != StructuredQuery.Direction.DESCENDING;
            if (!plain
                    || !query.getFrom(0).getAllDescendants()
                    || !request.getParent().equals(read.database.root())
                    || request.getPartitionCount() < 1) {
                throw Names.invalid("Only a whole collection group, ordered by name, can be partitioned.");
            }
            List<Document> all = read.run(request.getParent(), query, true);
            long points = Math.min(request.getPartitionCount(), all.size() / SMALLEST_PARTITION);
            PartitionQueryResponse.Builder response = PartitionQueryResponse.newBuilder();
            for (long point = 1; point <= points; point++) {
                Document first = all.get((int) (point * all.size() / (points + 1)));
                response.addPartitionsBuilder()
                        .addValues(Field.parse(Field.NAME).in(first));
            }
            read.send(response.build(), Math.max(1, points));
        });
    }

    @Override
    public void listCollectionIds(ListCollectionIdsRequest request, StreamObserver<ListCollectionIdsResponse> out) {
        read(request.getParent(), request.getReadTime(), out, read -> {
            Page page = Page.of(
                    read.database.children(request.getParent(), read.time),
                    request.getPageSize(),
                    request.getPageToken());
            read.send(
                    ListCollectionIdsResponse.newBuilder()
                            .addAllCollectionIds(page.items())
                            .setNextPageToken(page.nextToken())
                            .build(),
                    1);
        });
    }

    @Override
    public void listDocuments(ListDocumentsRequest request, StreamObserver<ListDocumentsResponse> out) {
        read(request.getParent(), request.getReadTime(), out, read -> {
            if (!request.getOrderBy().isEmpty()) {
                throw Names.unsupported("ordered listings");
            }
            String collection = request.getParent() + "/" + request.getCollectionId();
            List<String> names = read.database.children(collection, read.time).stream()
                    .map(id -> collection + "/" + id)
                    .filter(name -> request.getShowMissing()
                            || read.database.get(name, read.time).isPresent())
                    .toList();
            Page page = Page.of(names, request.getPageSize(), request.getPageToken());
            ListDocumentsResponse.Builder response =
                    ListDocumentsResponse.newBuilder().setNextPageToken(page.nextToken());
            for (String name : page.items()) {
                response.addDocuments(read.database
                        .get(name, read.time)
                        .map(document -> request.hasMask() ? masked(document, request.getMask()) : document)
                        .orElse(Document.newBuilder().setName(name).build()));
            }
            read.send(response.build(), Math.max(1, page.items().size()));
        });
    }

    @Override
    public void batchGetDocuments(BatchGetDocumentsRequest request, StreamObserver<BatchGetDocumentsResponse> out) {
        read(request.getDatabase(), request.getReadTime(), out, read -> {
            for (String name : request.getDocumentsList().stream().distinct().toList()) {
                Names.requireDocument(name, read.database.root());
                BatchGetDocumentsResponse.Builder response =
                        BatchGetDocumentsResponse.newBuilder().setReadTime(Protos.timestamp(read.time));
                Optional<Document> found = read.database.get(name, read.time);
                found.map(document -> request.hasMask() ? masked(document, request.getMask()) : document)
                        .ifPresentOrElse(response::setFound, () -> response.setMissing(name));
                read.send(response.build(), 1);
            }
        });
    }

    @Override
    public void commit(CommitRequest request, StreamObserver<CommitResponse> out) {
        answer(out, reply -> {
            Names.Name name = Names.parse(request.getDatabase());
            Project project = projects.apply(name.project());
            CommitResponse response = project.database(name.database()).commit(request.getWritesList());
            project.listeners().wake();
            reply.send(response);
        });
    }

    @Override
    public StreamObserver<ListenRequest> listen(StreamObserver<ListenResponse> out) {
        Reply<ListenResponse> reply = new Reply<>(out);
        return new StreamObserver<>() {
            private boolean begun;

            @Override
            public void onNext(ListenRequest request) {
                if (begun) {
                    reply.fail(Names.unsupported("a second request on one Listen call"));
                    return;
                }
                begun = true;
                answer(reply, unused -> {
                    Names.Name name = Names.parse(request.getDatabase());
                    Project project = projects.apply(name.project());
                    reply.admit(project);
                    new Listen(project, project.database(name.database()), request, reply).serve();
                });
            }

            @Override
            public void onError(Throwable left) {
                reply.wake();
            }

            @Override
            public void onCompleted() {
                reply.fail(Status.CANCELLED.asRuntimeException());
            }
        };
    }

    private <T> void read(String resource, Timestamp readTime, StreamObserver<T> out, Consumer<Read<T>> body) {
        answer(out, reply -> {
            Names.Name name = Names.parse(resource);
            Project project = projects.apply(name.project());
            reply.admit(project);
            Database database = project.database(name.database());
            body.accept(new Read<>(project, database, database.readTime(readTime), reply));
        });
    }

    private <T> void answer(StreamObserver<T> out, Consumer<Reply<T>> body) {
        answer(new Reply<>(out), body);
    }

    private <T> void answer(Reply<T> reply, Consumer<Reply<T>> body) {
        threads.execute(() -> {
            try {
                body.accept(reply);
                reply.complete();
            } catch (RuntimeException e) {
                reply.fail(e);
            }
        });
    }

    private static Document masked(Document document, DocumentMask mask) {
        return Field.project(
                document, mask.getFieldPathsList().stream().map(Field::parse).toList());
    }
}
