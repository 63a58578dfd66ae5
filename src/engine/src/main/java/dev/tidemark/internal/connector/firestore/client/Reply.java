package dev.tidemark.internal.connector.firestore.client;

import com.google.firestore.v1.Document;
import com.google.firestore.v1.RunQueryRequest;
import com.google.firestore.v1.RunQueryResponse;
import com.google.protobuf.ByteString;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.UnsafeByteOperations;
import com.google.protobuf.WireFormat;
import io.grpc.KnownLength;
import io.grpc.MethodDescriptor;
import io.grpc.protobuf.ProtoUtils;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Instant;

/**
 * One reply to a query, with its document still encoded. {@link Values} reads that several times faster than the
 * generated classes are built, and a reply that waits for its reader takes no more memory than it did on the wire.
 *
 * @param encoded empty in a reply that only tells the time
 */
public record Reply(ByteString encoded, Instant readTime) {
    static final MethodDescriptor<RunQueryRequest, Reply> RUN_QUERY = MethodDescriptor.newBuilder(
                    ProtoUtils.marshaller(RunQueryRequest.getDefaultInstance()), new Parser())
            .setType(MethodDescriptor.MethodType.SERVER_STREAMING)
            .setFullMethodName("google.firestore.v1.Firestore/RunQuery")
            .build();

    public int size() {
        return encoded.size();
    }

    boolean hasDocument() {
        return !encoded.isEmpty();
    }

    boolean hasReadTime() {
        return !readTime.equals(Instant.EPOCH);
    }

    /** Parses it anew each time. */
    public Document document() {
        try {
            return Document.parseFrom(encoded);
        } catch (InvalidProtocolBufferException e) {
            throw Failures.garbled(e);
        }
    }

    private static final class Parser implements MethodDescriptor.Marshaller<Reply> {
        @Override
        public Reply parse(InputStream stream) {
            try {
                byte[] bytes =
                        stream instanceof KnownLength ? stream.readNBytes(stream.available()) : stream.readAllBytes();
                CodedInputStream in = UnsafeByteOperations.unsafeWrap(bytes).newCodedInput();
                in.enableAliasing(true);
                ByteString document = ByteString.EMPTY;
                Instant readTime = Instant.EPOCH;
                for (int tag = in.readTag(); tag != 0; tag = in.readTag()) {
                    switch (WireFormat.getTagFieldNumber(tag)) {
                        case RunQueryResponse.DOCUMENT_FIELD_NUMBER -> document = in.readBytes();
                        case RunQueryResponse.READ_TIME_FIELD_NUMBER -> readTime = Values.instant(in);
                        default -> in.skipField(tag);
                    }
                }
                return new Reply(document, readTime);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        @Override
        public InputStream stream(Reply reply) {
            throw new UnsupportedOperationException("Only a server sends replies");
        }
    }
}
