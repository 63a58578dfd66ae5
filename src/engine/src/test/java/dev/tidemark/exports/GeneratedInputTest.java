package dev.tidemark.exports;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.internal.document.JsonValues;
import dev.tidemark.internal.document.Value;
import dev.tidemark.internal.schema.Documents;
import dev.tidemark.internal.spi.warehouse.Dialect;
import dev.tidemark.internal.spi.warehouse.Warehouse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.lifecycle.AfterTry;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Tag;

/** What the encoder's properties promise must also load, and hold in each warehouse's SQL. */
class GeneratedInputTest {
    private static final String SEED = "20261225";

    private Path folder;

    @Provide
    Arbitrary<List<String>> texts() {
        return Documents.names().list().ofSize(100);
    }

    @Provide
    Arbitrary<List<Value.Struct>> documents() {
        return Documents.documents().list().ofSize(80).withoutEdgeCases();
    }

    @AfterTry
    void removeFolder() throws IOException {
        FileUtils.deleteDirectory(folder.toFile());
    }

    @Property(seed = SEED, tries = 3, shrinking = ShrinkingMode.OFF)
    void anyTextStaysText(@ForAll("texts") List<String> texts) throws IOException {
        onBothWarehouses(rig -> {
            Dialect dialect = rig.inWarehouse(Warehouse::dialect);
            assertThat(rig.rows("SELECT " + texts.stream().map(dialect::text).collect(joining(", "))))
                    .containsExactly(List.copyOf(texts));
        });
    }

    @Property(seed = SEED, tries = 2, shrinking = ShrinkingMode.OFF)
    @Tag("slow")
    void anyDocumentsLoadAndGrowTheTable(@ForAll("documents") List<Value.Struct> documents) throws IOException {
        onBothWarehouses(rig -> {
            for (int count : List.of(3, documents.size())) {
                rig.write(
                        "data.jsonl",
                        IntStream.range(0, count)
                                .mapToObj(n -> JsonValues.json(new Value.Struct(Map.of(
                                        "id",
                                        new Value.Int(n),
                                        "shared",
                                        documents.get(n),
                                        "of" + n % 20,
                                        documents.get(n)))))
                                .collect(joining("\n")));
                rig.run(Rig.sampleOfFirst(2));
                assertThat(rig.count("orders")).isEqualTo(count);
            }
        });
    }

    private void onBothWarehouses(Consumer<Rig> test) throws IOException {
        folder = Files.createTempDirectory("tidemark-test");
        for (Rig.Into into : Rig.Into.values()) {
            try (Rig rig = new Rig(into, folder)) {
                test.accept(rig);
            }
        }
    }
}
