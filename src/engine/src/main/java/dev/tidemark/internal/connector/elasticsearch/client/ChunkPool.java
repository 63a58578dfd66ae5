package dev.tidemark.internal.connector.elasticsearch.client;

import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ArrayBlockingQueue;

/**
 * The buffers that replies arrive in. A page lives long enough to be copied by the garbage collector and then to fill the
 * old generation, so its buffers are used again.
 */
final class ChunkPool {
    private static final int CHUNK = 64 << 10;

    /** Four readers' pages. */
    private static final int MOST_KEPT = 320;

    /** One for the process, so that many exports keep no more than one. */
    static final ChunkPool SHARED = new ChunkPool();

    private final Queue<ByteBuffer> free = new ArrayBlockingQueue<>(MOST_KEPT);

    private ChunkPool() {}

    ByteBuffer take() {
        ByteBuffer chunk = free.poll();
        return chunk == null ? ByteBuffer.allocate(CHUNK) : chunk.clear();
    }

    /** Reads what was written into the chunks, and takes each back as soon as it has been read. */
    InputStream reading(List<ByteBuffer> chunks) {
        chunks.forEach(ByteBuffer::flip);
        Queue<ByteBuffer> unread = new ArrayDeque<>(chunks);
        return new InputStream() {
            @Override
            public int read() {
                byte[] one = new byte[1];
                return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
            }

            @Override
            public int read(byte[] buffer, int offset, int length) {
                while (!unread.isEmpty() && !unread.element().hasRemaining()) {
                    free.offer(unread.remove());
                }
                if (unread.isEmpty()) {
                    return length == 0 ? 0 : -1;
                }
                int count = Math.min(length, unread.element().remaining());
                unread.element().get(buffer, offset, count);
                return count;
            }

            @Override
            public void close() {
                while (!unread.isEmpty()) {
                    free.offer(unread.remove());
                }
            }
        };
    }
}
