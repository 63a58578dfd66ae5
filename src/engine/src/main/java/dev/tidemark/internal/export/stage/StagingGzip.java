package dev.tidemark.internal.export.stage;

import static dev.tidemark.internal.export.stage.Deflation.HISTORY;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.zip.CRC32;

/**
 * Gzip for rows of JSON. BigQuery loads JSON under no other compression, and zlib at its quickest takes longer than reading
 * and encoding the rows.
 */
final class StagingGzip extends OutputStream {
    private static final byte[] HEADER = {0x1f, (byte) 0x8b, 8, 0, 0, 0, 0, 0, 0, (byte) 0xff};
    private static final int CAPACITY = HISTORY + (128 << 10);

    /** The first block has no codes to learn from, so it is short. */
    private static final int FIRST_BLOCK = 4 << 10;

    private final OutputStream out;
    private final CRC32 checksum = new CRC32();
    private final Deflation deflation = new Deflation();
    private final byte[] window = new byte[CAPACITY + Deflation.OVERRUN];
    private boolean begun;
    private int end = HISTORY;
    private int totalBytes;

    StagingGzip(OutputStream out) {
        this.out = out;
    }

    @Override
    public void write(int value) throws IOException {
        write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        for (int done = 0; done < length; ) {
            if (end == CAPACITY) {
                compress(false);
                System.arraycopy(window, end - HISTORY, window, 0, HISTORY);
                end = HISTORY;
            }
            int part = Math.min(length - done, CAPACITY - end);
            System.arraycopy(bytes, offset + done, window, end, part);
            end += part;
            done += part;
        }
    }

    /** Leaves the stream below open. */
    void finish() throws IOException {
        compress(true);
        out.write(ByteBuffer.allocate(2 * Integer.BYTES)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt((int) checksum.getValue())
                .putInt(totalBytes)
                .array());
    }

    private void compress(boolean last) throws IOException {
        checksum.update(window, HISTORY, end - HISTORY);
        totalBytes += end - HISTORY;
        if (begun) {
            deflation.block(window, 0, HISTORY, end, last, out);
            return;
        }
        begun = true;
        out.write(HEADER);
        int rest = end - HISTORY > FIRST_BLOCK ? HISTORY + FIRST_BLOCK : HISTORY;
        if (rest > HISTORY) {
            deflation.block(window, HISTORY, HISTORY, rest, false, out);
        }
        deflation.block(window, HISTORY, rest, end, last, out);
    }
}
