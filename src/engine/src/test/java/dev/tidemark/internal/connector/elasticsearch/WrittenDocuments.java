package dev.tidemark.internal.connector.elasticsearch;

import static java.util.stream.Collectors.joining;

import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Makes the JSON of documents that mostly keep to one mapping, in every spelling that lies near the edge of a plain one. */
final class WrittenDocuments {
    private static final String LEAVES = """
            "text": {"type": "keyword"}, "long": {"type": "long"}, "double": {"type": "double"},
            "bool": {"type": "boolean"}, "date": {"type": "date"}, "day": {"type": "date", "format": "dd/MM/yyyy"},
            "point": {"type": "geo_point"}, "json": {"type": "flattened"}, "binary": {"type": "binary"},
            "unsigned": {"type": "unsigned_long"}, "texts": {"type": "text"}, "longs": {"type": "long"}""";
    static final String MAPPING =
            "{\"properties\": {%1$s, \"object\": {\"properties\": {%1$s}}, \"objects\": {\"properties\": {%1$s}}}}"
                    .formatted(LEAVES);

    private static final List<String> NAMES = List.of(
            ("text long double bool date day point json binary unsigned texts longs object objects free free_text"
                            + " free_number größe a_long_name_with_1_in_its_middle a_long_name_with_2_in_its_middle")
                    .split(" "));
    private static final List<String> ODD_NAMES =
            List.of("", "object.long", "a.b", "a..b", "t\\u0065xt", "_inference_fields", "text", "x".repeat(300));
    private static final List<String> TEXTS = List.of(
            "",
            "-",
            "?",
            "x",
            "n/a",
            "NULL",
            "undefined",
            "undefined!",
            "nope",
            "Kraków",
            "東京",
            "🌊",
            "\u007f",
            "#!",
            "a\\\"b",
            "a\\\\",
            "a\\/b",
            "\\n",
            "\\u00e9",
            "\\ud83c\\udf0a",
            "\\ud83c",
            "12",
            "-0",
            "007",
            "+5",
            "1.50",
            " 7 ",
            "9223372036854775808",
            "true",
            "false",
            "AP8=",
            "2025-03-04",
            "2025-03-04 10:00:00",
            "04/03/2025",
            "1234-56-789",
            "1.5,2.5",
            "sixteen bytes ..",
            "longer than any word of eight bytes, with ß and \\t");
    private static final List<String> NUMBERS = List.of(
            ("0 -0 0.0 -0.0 0.00 7 -7 7.0 7.10 100.0 0.001 0.0010 0.0009 9999999.5 10000000.0 1e3 1E-2 1.5e300 1e400"
                            + " 1740888300 1740888300123 1740888300.5 999999999999999 9007199254740993 -9223372036854775808"
                            + " 18446744073709551615 0.30000000000000004 0.1234567890123456789012 0.1234567890123")
                    .split(" "));
    private static final List<String> TIMES = List.of(
            ("2024-02-29T23:59:59Z 2025-02-29T00:00:00Z 2025-13-01T00:00:00Z 2025-01-01T24:00:00Z 2025-01-01T00:60:00Z"
                            + " 2025-01-01T00:00:60Z 2025-01-01T00:00:00.000Z 2025-01-01T00:00:00.120Z 2025-01-01T00:00:00.12Z"
                            + " 2025-01-01T00:00:00.120000Z 2025-01-01T00:00:00.000001Z 2025-01-01T00:00:00.123456789Z"
                            + " 2025-01-01T00:00:00,123Z 2025-01-01T00:00:00.x23Z 2025-01-01T00:00:00.12xZ 2025-01-01t00:00:00Z"
                            + " 2025-01-01T00:00:00+01:00 2025-01-01T00:00:00 1970-01-21T03:34:48.300Z 1969-12-31T23:59:59.999Z"
                            + " 9999-12-31T23:59:59.999999Z 99x9-01-01T00:00:00Z 2025-01-00T00:00:00Z 2025-01-01T0x:00:00Z")
                    .split(" "));
    private static final List<String> STRUCTURES = List.of(
            "null",
            "[]",
            "{}",
            "[null]",
            "[[1],2]",
            "[{}]",
            "{\"long\":null}",
            "{\"object\":{}}",
            "[1.5,2.5]",
            "{\"lat\":1.5,\"lon\":2}",
            "{\"latitude\":1.5,\"longitude\":2}",
            "{\"_seconds\":1740888300,\"_nanoseconds\":0}",
            "{\"type\":\"x\",\"value\":1}",
            "{\"a\":1,\"a\":\"}\"}");

    private final Random random;

    /** One value in so many is of another type than its field. */
    private final int tidiness;

    WrittenDocuments(Random random) {
        this.random = random;
        this.tidiness = 2 << random.nextInt(7);
    }

    String next() {
        return object(0);
    }

    private String object(int depth) {
        List<String> names = new ArrayList<>(NAMES);
        Collections.shuffle(names, random);
        names = new ArrayList<>(names.subList(0, random.nextInt(depth == 0 ? 12 : 5)));
        if (random.nextInt(30) == 0) {
            names.add(pick(ODD_NAMES));
        }
        return names.stream()
                .map(name -> space() + '"' + name + '"' + space() + ':' + space() + value(name, depth) + space())
                .collect(joining(",", "{", "}"));
    }

    private String value(String name, int depth) {
        return switch (random.nextInt(tidiness) == 0 ? pick(List.of("any", "any", pick(NAMES))) : name) {
            case "text", "free_text", "binary", "day" -> '"' + pick(TEXTS) + '"';
            case "long", "unsigned" ->
                random.nextInt(4) == 0 ? pick(NUMBERS) : Long.toString(random.nextLong() >> random.nextInt(64));
            case "double", "free_number" -> random.nextInt(4) == 0 ? pick(NUMBERS) : fraction();
            case "bool", "größe" -> Boolean.toString(random.nextBoolean());
            case "date" -> '"' + (random.nextBoolean() ? pick(TIMES) : time()) + '"';
            case "texts" -> array(() -> value("text", depth));
            case "longs" -> array(() -> value("long", depth));
            case "object", "json", "free" -> depth < 2 ? object(depth + 1) : pick(STRUCTURES);
            case "objects" -> array(() -> value("object", depth));
            case "any", "point" -> pick(STRUCTURES);
            default -> Integer.toString(random.nextInt(100));
        };
    }

    private String fraction() {
        return BigDecimal.valueOf(random.nextLong() >> (10 + random.nextInt(54)), 1 + random.nextInt(14))
                .toPlainString();
    }

    private String time() {
        return Instant.ofEpochMilli(random.nextLong(1L << 43))
                .plusNanos(random.nextInt(2) * 1_000L)
                .toString();
    }

    private String array(Supplier<String> item) {
        return Stream.generate(item).limit(random.nextInt(4)).collect(joining("," + space(), "[" + space(), "]"));
    }

    private String space() {
        return random.nextInt(20) == 0 ? pick(List.of(" ", "\n  ", "\t", "\r\n")) : "";
    }

    private String pick(List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
