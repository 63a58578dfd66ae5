package dev.tidemark.workbench.demo;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** The demo's documents, and what happens to them over time. */
record Shop(List<ObjectNode> orders, List<ObjectNode> customers, List<ObjectNode> products) {
    private static final int ORDERS = 20_000;
    private static final int CUSTOMERS = 3_000;
    private static final int FEWEST_PRODUCTS = 10;
    private static final Duration AGE = Duration.ofDays(90);
    private static final Map<String, String> NEXT_STATUS =
            Map.of("placed", "paid", "paid", "shipped", "shipped", "delivered");

    static Shop open(Instant now) {
        Random random = new Random(1);
        ShopDocuments documents = new ShopDocuments(random);
        Shop shop = new Shop(new ArrayList<>(), new ArrayList<>(), documents.products());
        Instant closing = now.minus(Duration.ofHours(1));
        for (int i = 0; i < CUSTOMERS; i++) {
            shop.customers.add(documents.customer(i, closing.minus(AGE).minusSeconds(random.nextInt(30_000_000))));
        }
        List<Instant> times = new ArrayList<>();
        while (times.size() < ORDERS) {
            // Business grows, and rises and falls with the week.
            double age = random.nextDouble();
            if (random.nextDouble()
                    < (1 - 0.6 * age) * (0.75 + 0.25 * Math.sin(age * AGE.toDays() / 7 * 2 * Math.PI))) {
                times.add(closing.minusMillis((long) (age * AGE.toMillis())));
            }
        }
        Collections.sort(times);
        for (Instant placed : times) {
            ObjectNode order = documents.order(shop, placed);
            Instant step = placed.plusSeconds(20 + random.nextInt(600));
            while (step.isBefore(closing) && isOpen(order)) {
                advance(order, step);
                step = step.plusSeconds(20_000 + random.nextInt(200_000));
            }
            shop.orders.add(order);
        }
        return shop;
    }

    /** No document is touched twice, so the counts are also the rows that the next runs publish. */
    Demo.Changes trade(Instant now) {
        Random random = new Random(orders.size());
        List<ObjectNode> open = some(orders.stream().filter(Shop::isOpen).toList(), 85, random);
        List<ObjectNode> cancelled = open.subList(0, Math.min(5, open.size()));
        cancelled.forEach(order -> order.put("status", "cancelled").put("updatedAt", now.toString()));
        List<ObjectNode> advanced = open.subList(cancelled.size(), open.size());
        advanced.forEach(order -> advance(order, now));

        List<ObjectNode> subscribers = some(customers, 12, random);
        subscribers.forEach(customer -> customer.put(
                        "newsletter", !customer.path("newsletter").asBoolean())
                .put("updatedAt", now.toString()));
        // Unlike a cancelled order, these leave no trace that a cursor could find.
        List<ObjectNode> discontinued = some(products, products.size() > FEWEST_PRODUCTS ? 2 : 0, random);
        products.removeAll(discontinued);
        List<ObjectNode> restocked = some(products, 3, random);
        restocked.forEach(product -> product.put("stock", product.path("stock").asInt() + 50));

        int added = 120;
        ShopDocuments documents = new ShopDocuments(random);
        for (int i = 0; i < added; i++) {
            // A field that the table has no column for yet.
            orders.add(documents.order(this, now).put("giftWrap", random.nextInt(5) == 0));
        }
        return new Demo.Changes(
                added, advanced.size() + subscribers.size() + restocked.size(), cancelled.size() + discontinued.size());
    }

    private static boolean isOpen(ObjectNode order) {
        return NEXT_STATUS.containsKey(order.path("status").asText());
    }

    private static void advance(ObjectNode order, Instant time) {
        order.put("status", NEXT_STATUS.get(order.path("status").asText())).put("updatedAt", time.toString());
    }

    private static List<ObjectNode> some(List<ObjectNode> documents, int count, Random random) {
        List<ObjectNode> shuffled = new ArrayList<>(documents);
        Collections.shuffle(shuffled, random);
        return shuffled.subList(0, Math.min(count, shuffled.size()));
    }
}
