package dev.tidemark.internal.support;

/**
 * Other processes that have the same export file and do pieces of a run: batches, or an unload's streams. The run hands
 * out a piece where it would have done it itself, on the same thread, so its limit on readers holds for an executor too.
 */
public interface RemoteExecutor {
    /**
     * Has an engine elsewhere perform the order, and waits for it. An order may be performed several times, also at
     * once, and an attempt may die at any point. An interrupt calls the order off.
     *
     * @param name for people, such as "batch 7"
     * @param order JSON that holds no secret
     * @return what one attempt that finished returned
     * @throws dev.tidemark.api.TidemarkException what the last attempt failed with
     */
    String perform(String name, String order);
}
