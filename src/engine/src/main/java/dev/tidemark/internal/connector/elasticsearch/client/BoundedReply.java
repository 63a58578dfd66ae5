package dev.tidemark.internal.connector.elasticsearch.client;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.apache.http.ContentTooLongException;
import org.apache.http.HttpEntity;
import org.apache.http.HttpHeaders;
import org.apache.http.HttpResponse;
import org.apache.http.HttpVersion;
import org.apache.http.entity.BasicHttpEntity;
import org.apache.http.entity.ContentType;
import org.apache.http.message.BasicHttpResponse;
import org.apache.http.nio.ContentDecoder;
import org.apache.http.nio.IOControl;
import org.apache.http.nio.protocol.AbstractAsyncResponseConsumer;
import org.apache.http.protocol.HttpContext;

/** Buffers a reply up to a limit. The client's own buffer limits only replies that state their length; searches do not. */
final class BoundedReply extends AbstractAsyncResponseConsumer<HttpResponse> {

    private final int limit;
    private final ChunkPool pool;
    private final List<ByteBuffer> chunks = new ArrayList<>();
    private HttpResponse response = new BasicHttpResponse(HttpVersion.HTTP_1_1, 0, "");
    private long size;

    BoundedReply(int limit, ChunkPool pool) {
        this.pool = pool;
        this.limit = limit;
    }

    @Override
    protected void onResponseReceived(HttpResponse head) {
        response = head;
    }

    @Override
    protected void onEntityEnclosed(HttpEntity entity, ContentType type) {
        chunks.add(pool.take());
    }

    @Override
    protected void onContentReceived(ContentDecoder decoder, IOControl control) throws IOException {
        for (int read = decoder.read(room()); read > 0; read = decoder.read(room())) {
            size += read;
            if (size > limit) {
                throw new ContentTooLongException("The reply is larger than " + limit + " bytes");
            }
        }
    }

    @Override
    protected HttpResponse buildResult(HttpContext context) {
        BasicHttpEntity body = new BasicHttpEntity();
        body.setContent(pool.reading(chunks));
        body.setContentEncoding(response.getFirstHeader(HttpHeaders.CONTENT_ENCODING));
        response.setEntity(body);
        return response;
    }

    @Override
    protected void releaseResources() {
        chunks.clear();
    }

    private ByteBuffer room() {
        if (!chunks.get(chunks.size() - 1).hasRemaining()) {
            chunks.add(pool.take());
        }
        return chunks.get(chunks.size() - 1);
    }
}
