package dev.tidemark.internal.connector.elasticsearch;

import dev.tidemark.internal.connector.elasticsearch.client.Product;
import dev.tidemark.internal.connector.elasticsearch.client.SearchSettings;
import dev.tidemark.internal.secret.Secret;
import dev.tidemark.internal.settings.key.Input;
import dev.tidemark.internal.settings.key.Key;
import dev.tidemark.internal.settings.key.Keys;
import dev.tidemark.internal.settings.key.Rule;
import dev.tidemark.internal.settings.key.Section;
import dev.tidemark.internal.settings.key.Syntax;
import java.net.URI;
import java.util.List;

/** {@code type: elasticsearch}. */
public final class ElasticsearchType extends SearchType {
    private static final Key<URI> CLOUD_ID = Key.of(
                    "cloudId", Syntax.text(ClusterAddresses::cloudId), "An Elastic Cloud ID, in place of url.")
            .shown(Input.connection("Cloud ID").prompt("In place of an address"));
    private static final Key<Secret> API_KEY = Key.of(
                    "apiKey", Syntax.secret(), "A secret such as ${env:NAME}, in place of user and password.")
            .shown(Input.connection("API key")
                    .login("API key")
                    .needed("Paste the API key.")
                    .wide());

    private static final Keys KEYS = Keys.of(ClusterKeys.URL, CLOUD_ID, ClusterKeys.USER, ClusterKeys.PASSWORD, API_KEY)
            .with(
                    Rule.either(ClusterKeys.URL, CLOUD_ID, "Write an address such as https://search.example.com:9200."),
                    Rule.notBoth(ClusterKeys.URL, CLOUD_ID, "Give an address or a Cloud ID, not both."),
                    Rule.notBoth(ClusterKeys.USER, API_KEY, "Give a user or an API key, not both."));

    public ElasticsearchType() {
        super(Product.ELASTICSEARCH, KEYS.and(ClusterKeys.TLS));
    }

    @Override
    public List<Key<?>> addressKeys() {
        return List.of(ClusterKeys.URL, CLOUD_ID);
    }

    @Override
    SearchSettings.Server server(Section source) {
        List<URI> urls = source.find(ClusterKeys.URL).orElseGet(() -> List.of(source.get(CLOUD_ID)));
        return ClusterKeys.server(Product.ELASTICSEARCH, urls, source.orNull(API_KEY), null, source);
    }
}
