package dev.tidemark.internal.connector.elasticsearch.tracking;

import java.util.List;

/**
 * How far a shard has been read.
 *
 * @param ceiling the sequence number of its newest document
 * @param term that document's primary term
 * @param settled the documents below the ceiling and outside the spans. Writes can only lower their number
 * @param seen the epoch second in which the ceiling was first seen
 * @param spans below the ceiling, ascending
 */
record ShardMark(long ceiling, long term, long settled, long seen, List<Span> spans) {
    long documents() {
        return 1 + settled + spans.stream().mapToLong(Span::count).sum();
    }
}
