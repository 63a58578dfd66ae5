package dev.tidemark.internal.connector.firestore.listening;

import com.google.firestore.v1.Cursor;
import dev.tidemark.internal.connector.firestore.client.CollectionQuery;
import dev.tidemark.internal.connector.firestore.client.Database;
import dev.tidemark.internal.connector.firestore.client.Parallel;
import dev.tidemark.internal.connector.firestore.client.Reply;
import dev.tidemark.internal.connector.firestore.reading.Selection;
import dev.tidemark.internal.document.Document;
import dev.tidemark.internal.document.Times;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;

/** Reads documents as they were up to an hour ago, for one billed read each, or two under {@code where}. */
record EarlierVersions(Database database, Selection selection) {
    /** @return whether Firestore still keeps that time */
    boolean read(Set<String> keys, Instant time, Consumer<Document> sink) {
        List<Reply> replies = new ArrayList<>();
        database.get(keys.stream().map(key -> selection.root() + "/" + key).toList(), time, replies::add);
        // Where Firestore refuses the time, the documents come from the present.
        boolean kept = replies.size() == keys.size()
                ? replies.stream().allMatch(reply -> Times.micros(reply.readTime()) <= Times.micros(time))
                : database.remembers(selection.unfiltered(), time);
        if (kept) {
            (selection.isFiltered() ? Parallel.map(replies, reply -> ifSelected(reply, time)) : List.of(replies))
                    .stream()
                            .flatMap(List::stream)
                            .map(reply -> selection.document(reply.encoded(), time))
                            .filter(Objects::nonNull)
                            .forEach(sink);
        }
        return kept;
    }

    /** Only a query can tell. This one is the export's own, cut down to the document's place, and so needs no other index. */
    private List<Reply> ifSelected(Reply reply, Instant time) {
        CollectionQuery query = selection.query().keysOnly().at(time);
        Cursor place = query.before(reply.document());
        return database.first(
                                query.between(
                                        place,
                                        place.toBuilder().setBefore(false).build()),
                                1)
                        .isEmpty()
                ? List.of()
                : List.of(reply);
    }
}
