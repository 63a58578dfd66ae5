package dev.tidemark.internal.connector.firestore.reading;

import static java.util.Objects.requireNonNull;

import com.google.firestore.v1.Cursor;
import com.google.protobuf.InvalidProtocolBufferException;
import dev.tidemark.api.CommonCode;
import dev.tidemark.api.Remedy;
import dev.tidemark.internal.connector.firestore.client.CollectionQuery;
import dev.tidemark.internal.spi.source.Batch;
import dev.tidemark.internal.spi.source.Scan;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Writes the parts of a reading as batches, and reads them back. The keys of {@link Batch#part} are a format. */
public final class CollectionBatches {
    private static final String START = "start";
    private static final String END = "end";
    private static final String MARGIN = "margin";
    private static final String ONE_READ_TIME = "read time";

    private CollectionBatches() {}

    public static List<Batch> of(BatchRead reading, List<Ranges.Part> parts) {
        CollectionQuery query = reading.query();
        // A name never changes, but an edit can move a document from an unread range of values to one already read.
        String group = reading.scan().provesAbsence() && !query.isByName() ? ONE_READ_TIME : null;
        String order = query.isByName() ? "name" : query.order().get(0).toString();
        List<Batch> batches = new ArrayList<>();
        for (Ranges.Part part : parts) {
            Map<String, String> keys = new TreeMap<>();
            Optional.ofNullable(part.start()).ifPresent(start -> keys.put(START, encode(start)));
            Optional.ofNullable(part.end()).ifPresent(end -> keys.put(END, encode(end)));
            if (reading.margin()) {
                keys.put(MARGIN, "true");
            }
            batches.add(new Batch(
                    parts.size() == 1
                            ? "all documents"
                            : "part " + (batches.size() + 1) + " of " + parts.size() + " by " + order,
                    part.documents(),
                    part.start() == null ? reading.scan().from() : position(reading, part.start()),
                    position(reading, part.end()),
                    group,
                    keys));
        }
        return batches;
    }

    public static BatchRead reading(Selection selection, Scan scan, Batch batch) {
        return new BatchRead(selection, scan, batch.part().containsKey(MARGIN));
    }

    public static CollectionQuery query(BatchRead reading, Batch batch) {
        return reading.query()
                .between(decode(batch.part().get(START)), decode(batch.part().get(END)));
    }

    private static @Nullable Long position(BatchRead reading, @Nullable Cursor edge) {
        return edge == null || !reading.isByCursor()
                ? null
                : requireNonNull(reading.scan().cursor())
                        .position(reading.selection().values().value(edge.getValues(0)));
    }

    private static String encode(Cursor edge) {
        return Base64.getEncoder().encodeToString(edge.toByteArray());
    }

    private static @Nullable Cursor decode(@Nullable String edge) {
        try {
            return edge == null ? null : Cursor.parseFrom(Base64.getDecoder().decode(edge));
        } catch (InvalidProtocolBufferException | IllegalArgumentException e) {
            throw CommonCode.STAGING_DAMAGED
                    .needsFix("The staged plan is damaged.", "Discard the staged work, and run again.", e)
                    .offering(Remedy.RESTART);
        }
    }
}
