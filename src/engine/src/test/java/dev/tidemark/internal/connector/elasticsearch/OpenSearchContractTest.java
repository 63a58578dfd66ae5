package dev.tidemark.internal.connector.elasticsearch;

import dev.tidemark.testkit.elasticsearch.ElasticsearchServer;

class OpenSearchContractTest extends ElasticsearchContractTest {
    @Override
    ElasticsearchServer server() {
        return ElasticsearchServer.sharedOpenSearch();
    }
}
