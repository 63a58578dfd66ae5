package dev.tidemark.testkit.data;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.StringJoiner;

/** {@link Orders} of about 1 kB of JSON, as several versions of an app leave them: fields are missing, null or of mixed types. */
public final class UntidyOrders {
    private static final List<String> WORDS = List.of(
            "please",
            "leave",
            "with",
            "the",
            "neighbour",
            "\"urgent\"",
            "Straße",
            "届けて",
            "ring",
            "twice\n",
            "🙂",
            "back\\door");

    private UntidyOrders() {}

    /** Without {@code number} and {@code updatedAt}. Values may be null. */
    public static Map<String, Object> body(long number) {
        SplittableRandom random = new SplittableRandom(~(number % Orders.VARIETY));
        Map<String, Object> order = new LinkedHashMap<>(Orders.body(number));
        if (random.nextInt(10) == 0) {
            order.remove("customer");
        }
        if (random.nextInt(50) == 0) {
            order.put("total", order.get("total").toString());
        }
        if (random.nextInt(30) == 0) {
            order.put("tags", "gift");
        }
        order.put("coupon", random.nextInt(4) == 0 ? "SAVE" + random.nextInt(100) : null);
        order.put("weight", random.nextBoolean() ? (Object) random.nextLong(1, 30) : (Object) random.nextDouble(30));
        order.put(
                "delivery window",
                Orders.START.plusSeconds(random.nextInt(10_000_000)).toString());
        order.put("seenBy", Map.of("u" + Long.toHexString(random.nextLong()), true));
        StringJoiner note = new StringJoiner(" ");
        for (int left = random.nextInt(40, 175); left > 0; left--) {
            note.add(WORDS.get(random.nextInt(WORDS.size())));
        }
        order.put("note", note.toString());
        return order;
    }
}
