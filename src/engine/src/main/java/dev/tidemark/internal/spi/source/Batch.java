package dev.tidemark.internal.spi.source;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The unit of reading, staging, retry and resume. It is stored in the plan, so the keys of {@code part} are a format.
 *
 * @param documents an estimate
 * @param from the least cursor position, inclusive, if the batch has one
 * @param until the cursor position that it stops before, if any
 * @param group batches that share a group cover their documents only if all were read under one snapshot
 * @param part whatever else the source needs to find the batch: names, a slice, a file
 */
public record Batch(
        String description,
        long documents,
        @Nullable Long from,
        @Nullable Long until,
        @Nullable String group,
        Map<String, String> part) {}
