package dev.tidemark.workbench.demo;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tidemark.internal.support.Json;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Makes up single documents for the demo. */
final class ShopDocuments {
    private record Place(String city, String country) {}

    private record Article(String name, String category, int cents) {}

    private static final List<Place> PLACES = List.of(
            new Place("Berlin", "DE"),
            new Place("Paris", "FR"),
            new Place("Amsterdam", "NL"),
            new Place("München", "DE"),
            new Place("Madrid", "ES"),
            new Place("Lyon", "FR"),
            new Place("Milano", "IT"),
            new Place("Kraków", "PL"),
            new Place("Lisboa", "PT"),
            new Place("Malmö", "SE"));
    private static final List<Article> ARTICLES = List.of(
            new Article("Enamel mug", "kitchen", 1250),
            new Article("Wool socks", "clothing", 1490),
            new Article("Water bottle", "outdoor", 2200),
            new Article("Canvas tote", "bags", 1890),
            new Article("Rain jacket", "clothing", 12900),
            new Article("Head torch", "outdoor", 3450),
            new Article("Day pack", "bags", 7900),
            new Article("Camp kettle", "kitchen", 4150),
            new Article("Fleece blanket", "outdoor", 5490),
            new Article("Deck shoes", "clothing", 8950));
    private static final List<String> COLOURS = List.of("navy", "sand", "moss", "rust", "slate", "white");

    private final Random random;

    ShopDocuments(Random random) {
        this.random = random;
    }

    List<ObjectNode> products() {
        List<ObjectNode> products = new ArrayList<>();
        for (Article article : ARTICLES) {
            for (String colour : COLOURS) {
                products.add(Json.MAPPER
                        .createObjectNode()
                        .put("sku", "SKU-" + (1001 + products.size()))
                        .put("name", article.name() + ", " + colour)
                        .put("category", article.category())
                        .put("price", article.cents() / 100.0)
                        .put("stock", random.nextInt(400)));
            }
        }
        return products;
    }

    ObjectNode customer(int number, Instant joined) {
        String id = "c" + (10_001 + number);
        Place place = popular(PLACES);
        ObjectNode customer = Json.MAPPER
                .createObjectNode()
                .put("id", id)
                .put("email", id + "@example.com")
                .put("plan", popular(List.of("basic", "plus", "business")))
                .put("newsletter", random.nextInt(3) == 0);
        customer.putObject("address").put("city", place.city()).put("country", place.country());
        return customer.put("createdAt", joined.toString()).put("updatedAt", joined.toString());
    }

    ObjectNode order(Shop shop, Instant placed) {
        ObjectNode customer = popular(shop.customers());
        ObjectNode order = Json.MAPPER
                .createObjectNode()
                .put("id", "o" + (100_001 + shop.orders().size()))
                .put("status", "placed")
                .put("customerId", customer.path("id").asText())
                .put("channel", popular(List.of("web", "app", "store")));
        ArrayNode items = order.putArray("items");
        long cents = 0;
        for (int left = popular(List.of(1, 2, 3, 4)); left > 0; left--) {
            ObjectNode product = popular(shop.products());
            int quantity = popular(List.of(1, 1, 2, 3));
            double price = product.path("price").asDouble();
            items.addObject()
                    .put("sku", product.path("sku").asText())
                    .put("quantity", quantity)
                    .put("price", price);
            cents += Math.round(price * 100) * quantity;
        }
        order.put("total", cents / 100.0).put("currency", "EUR").set("shipping", customer.path("address"));
        if (random.nextInt(8) == 0) {
            order.put("coupon", popular(List.of("WELCOME10", "FREESHIP", "TIDE25")));
        }
        return order.put("createdAt", placed.toString()).put("updatedAt", placed.toString());
    }

    /** Earlier items come up more often. */
    private <T> T popular(List<T> items) {
        return items.get((int) (Math.pow(random.nextDouble(), 2) * items.size()));
    }
}
