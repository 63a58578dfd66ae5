package dev.tidemark.internal.connector.firestore;

import com.google.common.primitives.Longs;
import dev.tidemark.internal.spi.source.Source;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;

/** Ways in which people name documents. */
enum Names {
    RANDOM,
    SEQUENTIAL,
    PREFIXED,
    TIMES,
    CYRILLIC,
    PUNCTUATION,
    CLUSTERS,
    DATASTORE,
    UNDER_PARENTS,
    GROUP;

    static final int COUNT = 300;

    String path(int i) {
        return switch (this) {
            case RANDOM ->
                "items/" + Base64.getUrlEncoder().encodeToString(Longs.toByteArray(new SplittableRandom(i).nextLong()));
            case SEQUENTIAL -> "items/" + i;
            case PREFIXED -> String.format(Locale.ROOT, "items/customer_account_eu_%012d", i);
            case TIMES -> "items/" + Instant.EPOCH.plusSeconds(1_740_000_000 + 977L * i);
            case CYRILLIC -> "items/заказ" + Character.toString('а' + i / 20) + Character.toString(0x1F600 + i % 20);
            case PUNCTUATION -> "items/" + List.of("-", ".-", "__^", "~", " ").get(i % 5) + i + "_^";
            case CLUSTERS -> "items/" + (i < 3 ? "A" : i < 290 ? "mmmmmmmmmm" : "zz") + i;
            case DATASTORE -> i < 250 ? "items/__id" + (1 + i * 1_000_003L) + "__" : "items/n" + i;
            case UNDER_PARENTS -> "shops/" + (i < 200 ? "large" : "s" + i % 7) + "/items/" + i;
            case GROUP -> List.of("", "a/1/", "a-b/1/", "a/1/deep/2/").get(i % 4) + "items/" + i;
        };
    }

    Source source(Fixture fixture) {
        return this == GROUP
                ? fixture.group("items")
                : fixture.source(this == UNDER_PARENTS ? "shops/{shop}/items" : "items");
    }
}
