package dev.tidemark.internal.support;

import dev.tidemark.api.TidemarkException;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;

/**
 * Shares the heap among everything that reads documents at the same time. It is counted in readers, because each holds a
 * bounded number of bytes, however many documents it reads.
 */
public final class MemoryBudget {
    /** A process has one heap, whoever starts the work. */
    public static final MemoryBudget OF_PROCESS =
            new MemoryBudget(Runtime.getRuntime().maxMemory());

    /** A page of replies, its documents and the buffers of a staged file, with room for the collector. */
    private static final long READER_BYTES = 40L << 20;

    /** Beyond this many, readers wait for their source and hold little. */
    private static final int MOST_FOR_ONE = 8;

    private static final long LONG_READ_DOCUMENTS = 10_000;

    private final Semaphore all;
    private final Semaphore longReads;
    private final int mostForOne;
    private final int keptForShortReads;

    MemoryBudget(long heapBytes) {
        int readers = (int) Math.max(2, heapBytes / READER_BYTES);
        // The rest is kept for short reads, so that first loads do not make every other table stale.
        int forLongReads = readers * 3 / 4;
        all = new Semaphore(readers, true);
        longReads = new Semaphore(forLongReads, true);
        mostForOne = Math.min(MOST_FOR_ONE, forLongReads);
        keptForShortReads = readers - forLongReads;
    }

    /** Waits until there is room for these readers. The work must not ask for more. */
    public <T> T reading(int readers, long documents, Supplier<T> work) {
        return documents > LONG_READ_DOCUMENTS
                ? holding(longReads, readers, () -> holding(all, readers, work))
                : readingBriefly(readers, work);
    }

    /** With the greatest share that one reading can have. */
    public <T> T readingAtLength(Supplier<T> work) {
        return reading(mostForOne, Long.MAX_VALUE, work);
    }

    /** It asks for no more than long reads leave, or all behind it in the queue would wait for one of those to end. */
    public <T> T readingBriefly(int readers, Supplier<T> work) {
        return holding(all, Math.min(readers, keptForShortReads), work);
    }

    private <T> T holding(Semaphore room, int readers, Supplier<T> work) {
        int share = Math.min(readers, mostForOne);
        try {
            room.acquire(share);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw TidemarkException.stopped();
        }
        try {
            return work.get();
        } finally {
            room.release(share);
        }
    }
}
