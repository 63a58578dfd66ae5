package dev.tidemark.testkit.google.grpc;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.cloud.bigquery.storage.v1.CreateReadSessionRequest;
import com.google.cloud.bigquery.storage.v1.ReadRowsRequest;
import io.grpc.ClientInterceptor;
import io.grpc.Context;
import io.grpc.Contexts;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.stub.MetadataUtils;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.List;
import java.util.stream.Stream;

/** The header by which Google finds the region of a table or a stream. A call without it is refused. */
public final class Routing implements ServerInterceptor {
    private static final Metadata.Key<String> HEADER =
            Metadata.Key.of("x-goog-request-params", Metadata.ASCII_STRING_MARSHALLER);
    private static final Context.Key<String> SENT = Context.keyWithDefault(HEADER.name(), "");

    /** For a bare stub, which does not send the header by itself. */
    public static ClientInterceptor of(CreateReadSessionRequest request) {
        return sending("read_session.table", request.getReadSession().getTable());
    }

    public static ClientInterceptor of(ReadRowsRequest request) {
        return sending("read_stream", request.getReadStream());
    }

    @Override
    public <Q, R> ServerCall.Listener<Q> interceptCall(
            ServerCall<Q, R> call, Metadata headers, ServerCallHandler<Q, R> next) {
        return Contexts.interceptCall(Context.current().withValue(SENT, headers.get(HEADER)), call, headers, next);
    }

    /** Whether the call that this thread serves names the resource in its header. */
    static boolean names(String parameter, String resource) {
        return sent().contains(parameter + "=" + resource);
    }

    /** The pairs in the header of the call that this thread serves, each as {@code name=value}. */
    public static List<String> sent() {
        return Stream.of(SENT.get().split("&"))
                .map(pair -> URLDecoder.decode(pair, UTF_8))
                .toList();
    }

    public static ClientInterceptor sending(String parameter, String resource) {
        Metadata headers = new Metadata();
        headers.put(HEADER, parameter + "=" + URLEncoder.encode(resource, UTF_8));
        return MetadataUtils.newAttachHeadersInterceptor(headers);
    }
}
