package dev.tidemark.internal.spi.source;

import dev.tidemark.api.Warning;
import dev.tidemark.internal.document.Document;
import java.util.List;

/**
 * A first look at a scan.
 *
 * @param untracked documents in the whole source that no cursor range can select, for want of a usable cursor value. Counted
 *     for full scans only, to keep incremental runs cheap.
 * @param sample spread over the scan, and within {@link #SAMPLE_BYTES}
 */
public record Survey(long documents, long untracked, List<Document> sample, List<Warning> warnings) {
    /** A sample stops growing at this size in the source's encoding, so that large documents cannot fill the heap. */
    public static final int SAMPLE_BYTES = 12_000_000;
}
