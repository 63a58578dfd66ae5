package dev.tidemark.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

class DemoTest extends CommandFixture {
    @Test
    void theSecondRunMovesOnlyWhatChanged() {
        List<JsonNode> runs = tidemark("demo", "--json").exits(0).lines();

        assertThat(runs).map(run -> run.get("published").asInt()).containsExactly(20_000, 3_000, 60, 205, 12, 5);
        assertThat(runs.get(3).get("read").asInt()).isBetween(205, 300);
        assertThat(runs).allSatisfy(run -> assertThat(run.get("warnings")).isEmpty());
        assertThat(rows("demo-orders", "SELECT count(*), count(giftWrap) FROM orders_latest"))
                .isEqualTo("[[20115,120]]");
        assertThat(rows("demo-products", "SELECT count(*) FROM products")).isEqualTo("[[58]]");
        assertThat(rows("demo-orders", "SELECT count(DISTINCT _key) FROM orders_items"))
                .isEqualTo("[[20115]]");
        tidemark("verify", "--all").exits(0);
    }

    @Test
    void startsAfreshInTheTerminalAndSaysWhatToTryNext() throws IOException {
        display = true;
        write("home/demo/shop.duckdb", "what an earlier demo left");

        String story = tidemark("demo", "--headless").exits(0).out();

        assertThat(windows).isEmpty();
        assertThat(story).containsSubsequence("published 20,000 rows", "published 205 rows", "watermark", "delivered");
        assertThat(story.lines().filter(line -> line.startsWith("  ./tidemark ")))
                .hasSize(4)
                .allSatisfy(line -> tidemark(line.replace("  ./tidemark ", "").split(" ", -1))
                        .exits(0));
    }

    @Test
    void goesOnInTheTerminalWhenTheWindowDoesNotOpen() {
        display = true;
        windowOpens = false;

        Outcome demo = tidemark("demo").exits(0);

        assertThat(demo.err()).contains("GTK 3");
        assertThat(demo.out()).contains("published 20,000 rows");
    }
}
