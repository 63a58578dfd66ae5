package dev.tidemark.internal.follow;

/**
 * The memory that the backlogs of a process share. Each has a little of its own besides, so that a quiet follower never
 * waits for a busy one.
 */
final class BacklogBudget {
    /** Static, since the heap is the process's. One follower alone can fill 24 MB of it. */
    static final BacklogBudget PROCESS =
            new BacklogBudget(Math.min(48 << 20, Runtime.getRuntime().maxMemory() / 8), 256 << 10);

    private final long share;
    private long free;

    /** @param share what a backlog has of its own, and what it borrows at a time */
    BacklogBudget(long bytes, long share) {
        this.free = bytes;
        this.share = share;
    }

    long share() {
        return share;
    }

    /**
     * Lends another share, provided that as much stays free as the borrower then has.
     *
     * @param borrowed so far
     */
    synchronized boolean lend(long borrowed) {
        boolean lends = free - share >= borrowed + share;
        free -= lends ? share : 0;
        return lends;
    }

    synchronized void takeBack(long bytes) {
        free += bytes;
    }
}
