package dev.tidemark.internal.export.stage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.internal.support.FastGzip;
import dev.tidemark.testkit.data.Orders;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.Random;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;

class StagingGzipTest {
    private static final int BLOCK = 128 << 10;

    @Test
    void zlibReadsBackWhateverWasWritten() throws IOException {
        Random random = new Random(1);
        int[] sizes = {0, 1, 2, 7, 9, 258, 4_095, 4_096, 4_097, BLOCK - 1, BLOCK, BLOCK + 1, 2 * BLOCK, 2 * BLOCK + 3};
        for (int round = 0; round < 100; round++) {
            byte[] content = content(round < 4 * sizes.length ? sizes[round / 4] : random.nextInt(3 * BLOCK), random);

            byte[] unpacked = new GZIPInputStream(new ByteArrayInputStream(pack(content, random))).readAllBytes();

            assertThat(Arrays.mismatch(unpacked, content)).as("round %d", round).isEqualTo(-1);
        }
    }

    @Test
    void rowsAreAsSmallAsUnderZlibAtItsQuickest() throws IOException {
        StringBuilder rows = new StringBuilder();
        for (int number = 0; number < 2_000; number++) {
            rows.append(Orders.json(number)).append('\n');
        }
        byte[] content = rows.toString().getBytes(UTF_8);
        ByteArrayOutputStream zlib = new ByteArrayOutputStream();
        try (OutputStream out = new FastGzip(zlib)) {
            out.write(content);
        }

        assertThat(pack(content, new Random(1)).length).isLessThan(zlib.size() * 105 / 100);
    }

    /** Stretches of zeros, noise, lopsided noise, and copies of any length from near and far. */
    private static byte[] content(int size, Random random) {
        byte[] content = new byte[size];
        for (int at = 0; at < size; ) {
            int kind = random.nextInt(5);
            int distance = random.nextBoolean() ? 1 << random.nextInt(17) : 1 + random.nextInt(33_000);
            int end = Math.min(size, at + 1 + random.nextInt(random.nextInt(300) == 0 ? 2 * BLOCK : 300));
            for (; at < end; at++) {
                content[at] = (byte)
                        switch (kind) {
                            case 0 -> 0;
                            case 1 -> random.nextInt();
                            case 2 -> Integer.numberOfTrailingZeros(random.nextInt());
                            default -> at < distance ? 'x' : content[at - distance];
                        };
            }
        }
        return content;
    }

    private static byte[] pack(byte[] content, Random random) throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        StagingGzip gzip = new StagingGzip(packed);
        for (int at = 0; at < content.length; ) {
            int length = Math.min(content.length - at, random.nextInt(random.nextBoolean() ? 700 : 2 * BLOCK));
            gzip.write(content, at, length);
            at += length;
        }
        gzip.finish();
        return packed.toByteArray();
    }
}
