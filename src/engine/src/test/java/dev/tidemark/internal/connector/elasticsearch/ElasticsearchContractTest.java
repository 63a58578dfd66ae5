package dev.tidemark.internal.connector.elasticsearch;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.internal.document.CursorKind;
import dev.tidemark.internal.spi.source.Source;
import dev.tidemark.internal.spi.source.SourceContract;
import dev.tidemark.internal.support.Json;
import dev.tidemark.testkit.elasticsearch.ElasticsearchServer;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.RegisterExtension;

class ElasticsearchContractTest extends SourceContract {
    @RegisterExtension
    final Sandbox sandbox = new Sandbox(server());

    ElasticsearchServer server() {
        return ElasticsearchServer.shared();
    }

    @BeforeEach
    void createIndex() {
        sandbox.create(sandbox.name, "{'settings':{'number_of_shards':2}}");
    }

    @Override
    protected Source newSource() {
        return sandbox.source();
    }

    @Override
    protected void write(List<Item> items) {
        String lines = items.stream()
                .map(item -> Json.write(Map.of("index", Map.of("_id", item.name()))) + "\n" + Json.write(item) + "\n")
                .collect(Collectors.joining());
        if (!items.isEmpty()) {
            JsonNode reply = sandbox.server.request("POST", "/" + sandbox.name + "/_bulk?refresh=true", lines);
            assertThat(reply.path("errors").asBoolean()).isFalse();
        }
    }

    @Override
    protected CursorKind storedKind() {
        return CursorKind.TIMESTAMP;
    }
}
