package dev.tidemark.testkit.data;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.util.List;
import java.util.SplittableRandom;

/**
 * Invented events as many producers would write them: each has a few of 150 optional fields, in an order of its own, with
 * nulls, numbers in quotes, lists that are sometimes one value, escapes, and a map whose names are data. Each is a
 * function of its number.
 */
public final class Clicks {
    /** The first letter of an optional field's name tells its type. */
    public static final String MAPPING = """
            "dynamic_templates": [
              {"long": {"match": "n_*", "mapping": {"type": "long", "index": false, "doc_values": false}}},
              {"double": {"match": "x_*", "mapping": {"type": "double", "index": false, "doc_values": false}}},
              {"boolean": {"match": "b_*", "mapping": {"type": "boolean", "index": false, "doc_values": false}}},
              {"date": {"match": "t_*", "mapping": {"type": "date", "index": false, "doc_values": false}}},
              {"text": {"match_mapping_type": "string",
                        "mapping": {"type": "keyword", "index": false, "doc_values": false}}}],
            "properties": {
              "createdAt": {"type": "date"}, "updatedAt": {"type": "date"},
              "labels": {"type": "object", "enabled": false}}""";

    private static final int OPTIONAL = 150;
    private static final String TYPES = "ssnslxsbots";
    private static final List<String> WORDS = List.of(
            "checkout", "search", "Zürich", "timeout", "mobile", "東京", "retry", "cart", "n/a", "banner", "🌊", "login");

    private Clicks() {}

    /** Without {@code createdAt} and {@code updatedAt}. */
    public static ObjectNode body(int number) {
        SplittableRandom random = new SplittableRandom(number);
        ObjectNode click = JsonNodeFactory.instance.objectNode().put("session", Long.toHexString(random.nextLong()));
        int first = random.nextInt(OPTIONAL);
        for (int i = 0; i < OPTIONAL; i++) {
            int field = (first + i) % OPTIONAL;
            // From nearly every document down to one in some thousands, which a sample of a thousand can miss.
            if (random.nextDouble() < 0.9 * Math.exp(-field / 19.0)) {
                put(click, field, random);
            }
        }
        if (random.nextInt(4) == 0) {
            click.putObject("labels").put("u" + random.nextInt(1_000, 1_000_000), word(random));
        }
        return click;
    }

    private static void put(ObjectNode click, int field, SplittableRandom random) {
        char type = TYPES.charAt(field % TYPES.length());
        String name = type + "_field_" + (char) ('a' + field / 26) + (char) ('a' + field % 26);
        int chance = random.nextInt(100);
        if (chance < 5) {
            click.putNull(name);
            return;
        }
        switch (type) {
            case 'n' -> {
                long count = random.nextLong(100_000);
                if (chance < 15) {
                    click.put(name, Long.toString(count));
                } else {
                    click.put(name, count);
                }
            }
            case 'x' -> click.put(name, chance < 15 ? random.nextDouble() : random.nextInt(100_000) / 100.0);
            case 'b' -> click.put(name, random.nextBoolean());
            case 't' ->
                click.put(
                        name,
                        Instant.ofEpochMilli(1_700_000_000_000L + random.nextLong(1L << 35))
                                .toString());
            case 'l' -> {
                if (chance < 35) {
                    click.put(name, word(random));
                } else {
                    ArrayNode items = click.putArray(name);
                    random.ints(random.nextInt(4), 0, WORDS.size()).forEach(index -> items.add(WORDS.get(index)));
                }
            }
            case 'o' -> click.putObject(name).put("s_name", word(random)).put("n_rank", random.nextInt(50));
            default ->
                click.put(
                        name,
                        chance < 10
                                ? "said \"" + word(random) + "\"\n\tat C:\\" + word(random)
                                : word(random) + "-" + random.nextInt(1_000));
        }
    }

    private static String word(SplittableRandom random) {
        return WORDS.get(random.nextInt(WORDS.size()));
    }
}
