package dev.tidemark.testkit.firestore;

import com.google.common.collect.Lists;
import com.google.firestore.v1.Document;
import com.google.firestore.v1.StructuredQuery.Direction;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Timestamp;
import com.google.protobuf.UnknownFieldSet;
import dev.tidemark.testkit.data.Orders;
import java.io.UncheckedIOException;
import java.util.AbstractList;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** A collection that is computed as it is read. Names, numbers and times all rise together, so one order serves all. */
final class GeneratedOrders {
    private static final Set<String> SORTED = Set.of(Field.NAME, "number", "updatedAt");
    private static final String ALPHABET = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
    private static final int HALF_ID = 10;
    private static final long HALF_IDS = 839_299_365_868_340_224L; // 62 to the power of 10

    private static final List<Document> BODIES = IntStream.range(0, Orders.VARIETY)
            .mapToObj(i -> Document.newBuilder()
                    .putAllFields(Protos.fields(Orders.body(i)))
                    .build())
            .toList();

    /** As unknown fields the bodies are sent by copying bytes, and a benchmark measures the client. */
    private static final List<UnknownFieldSet> ENCODED =
            BODIES.stream().map(GeneratedOrders::encode).toList();

    private final String collection;
    private final int count;

    /** Ascending, each less the number of those before it: so many present orders come before it. */
    private int[] absent = {};

    GeneratedOrders(String collection, int count) {
        this.collection = collection;
        this.count = count;
    }

    void leaveOut(Set<Integer> numbers) {
        int[] sorted = numbers.stream().mapToInt(Integer::intValue).sorted().toArray();
        absent = IntStream.range(0, sorted.length).map(i -> sorted[i] - i).toArray();
    }

    /** @param whole the documents go to the wire as they are, so nothing here will look into their bodies */
    List<Document> select(Query query, boolean whole) {
        int[] gaps = absent;
        List<Document> selected = new AbstractList<>() {
            @Override
            public Document get(int index) {
                return document(index + gapsUpTo(gaps, index), whole);
            }

            @Override
            public int size() {
                return count - gaps.length;
            }
        };
        if (!query.orderedFields().stream().allMatch(field -> SORTED.contains(field.text()))) {
            throw Names.unsupported("this order of generated documents");
        }
        for (Filters.Condition condition : query.filters().conditions()) {
            selected = narrow(selected, condition);
        }
        return query.order().get(0).getDirection() == Direction.DESCENDING ? Lists.reverse(selected) : selected;
    }

    private static int gapsUpTo(int[] gaps, int index) {
        int low = 0;
        for (int high = gaps.length; low < high; ) {
            int middle = (low + high) >>> 1;
            if (gaps[middle] <= index) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    private static List<Document> narrow(List<Document> sorted, Filters.Condition condition) {
        Predicate<Document> holds =
                document -> condition.holds(condition.field().in(document));
        return switch (condition.operator()) {
            case GREATER_THAN, GREATER_THAN_OR_EQUAL -> sorted.subList(Query.firstWhere(sorted, holds), sorted.size());
            case LESS_THAN, LESS_THAN_OR_EQUAL -> sorted.subList(0, Query.firstWhere(sorted, holds.negate()));
            default -> throw Names.unsupported("this filter on generated documents");
        };
    }

    private Document document(int number, boolean whole) {
        Timestamp written = Protos.timestamp(Protos.micros(Orders.updatedAt(number)));
        Document.Builder document = whole
                ? Document.newBuilder().setUnknownFields(ENCODED.get(number % Orders.VARIETY))
                : BODIES.get(number % Orders.VARIETY).toBuilder();
        return document.setName(collection + "/" + id(number))
                .putFields("number", Protos.value((long) number))
                .putFields("updatedAt", Protos.value(Orders.updatedAt(number)))
                .setCreateTime(written)
                .setUpdateTime(written)
                .build();
    }

    private String id(int number) {
        SplittableRandom random = new SplittableRandom(number);
        long stride = HALF_IDS / count;
        long[] halves = {number * stride + random.nextLong(stride), random.nextLong(HALF_IDS)};
        char[] id = new char[2 * HALF_ID];
        for (int i = id.length - 1; i >= 0; i--) {
            id[i] = ALPHABET.charAt((int) (halves[i / HALF_ID] % ALPHABET.length()));
            halves[i / HALF_ID] /= ALPHABET.length();
        }
        return new String(id);
    }

    private static UnknownFieldSet encode(Document body) {
        try {
            return UnknownFieldSet.parseFrom(body.toByteString());
        } catch (InvalidProtocolBufferException e) {
            throw new UncheckedIOException(e);
        }
    }
}
