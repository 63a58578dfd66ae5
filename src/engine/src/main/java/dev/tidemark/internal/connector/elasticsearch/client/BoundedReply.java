package dev.tidemark.internal.connector.elasticsearch.client;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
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
    private static final int CHUNK = 64 * 1024;

    private final int limit;
    private final List<ByteBuffer> chunks = new ArrayList<>();
    private HttpResponse response = new BasicHttpResponse(HttpVersion.HTTP_1_1, 0, "");
    private long size;

    BoundedReply(int limit) {
        this.limit = limit;
    }

    @Override
    protected void onResponseReceived(HttpResponse head) {
        response = head;
    }

    @Override
    protected void onEntityEnclosed(HttpEntity entity, ContentType type) {
        chunks.add(ByteBuffer.allocate(CHUNK));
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
        List<InputStream> parts = chunks.stream()
                .<InputStream>map(
                        chunk -> new ByteArrayInputStream(chunk.array(), chunk.arrayOffset(), chunk.position()))
                .toList();
        BasicHttpEntity body = new BasicHttpEntity();
        body.setContent(new SequenceInputStream(Collections.enumeration(parts)));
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
            chunks.add(ByteBuffer.allocate(CHUNK));
        }
        return chunks.get(chunks.size() - 1);
    }
}
