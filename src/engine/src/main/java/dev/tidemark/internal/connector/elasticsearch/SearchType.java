package dev.tidemark.internal.connector.elasticsearch;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import dev.tidemark.internal.connector.elasticsearch.client.Product;
import dev.tidemark.internal.connector.elasticsearch.client.SearchSettings;
import dev.tidemark.internal.secret.Secrets;
import dev.tidemark.internal.settings.Export;
import dev.tidemark.internal.settings.key.Input;
import dev.tidemark.internal.settings.key.Key;
import dev.tidemark.internal.settings.key.Keys;
import dev.tidemark.internal.settings.key.Section;
import dev.tidemark.internal.settings.key.Syntax;
import dev.tidemark.internal.spi.CatalogType;
import dev.tidemark.internal.spi.source.Catalog;
import dev.tidemark.internal.spi.source.Source;
import dev.tidemark.internal.support.Retries;
import java.util.List;
import java.util.Optional;

/** What {@code type: elasticsearch} and {@code type: opensearch} share. */
public abstract sealed class SearchType implements CatalogType<SearchSettings>
        permits ElasticsearchType, OpenSearchType {
    /** With no name at all, the server would search every index. */
    private static final Key<String> INDEX = Key.of(
                    "index",
                    Syntax.text()
                            .list()
                            .map(SearchType::joined)
                            .unless(
                                    String::isEmpty,
                                    "is empty.",
                                    "Name an index, an alias, a pattern or a data stream."),
                    "Names, aliases, patterns or data streams.")
            .shown(Input.export("Index").prompt("clicks, or logs-*").whileSet());

    private static final Key<List<String>> INDICES = Key.of(
                    "indices",
                    Syntax.text()
                            .list()
                            .unless(List::isEmpty, "is empty.", "Name some indices, or write \"*\" for all."),
                    "Names, aliases, patterns or data streams, each for a table of its own. * alone is all of them, with one table for a series of dated indices.")
            .shown(Input.export("Indices")
                    .hint("Each gets a table. * is all of them.")
                    .wide());
    private static final Key<Optional<String>> QUERY = Key.of(
                    "query",
                    Syntax.of(QueryReader::read, "object", "string"),
                    "One query clause or a whole search, in YAML or JSON, or a line in Lucene's syntax.")
            .shown(Input.export("Filter")
                    .prompt("status:paid AND total:>100, or JSON")
                    .wide());

    private final Product product;
    private final Keys connection;

    SearchType(Product product, Keys connection) {
        this.product = product;
        this.connection = connection;
    }

    abstract SearchSettings.Server server(Section source);

    @Override
    public String name() {
        return product.type();
    }

    @Override
    public String label() {
        return product.label;
    }

    @Override
    public Keys keys() {
        return Keys.of(INDEX, QUERY).and(connection);
    }

    @Override
    public Class<SearchSettings> settingsClass() {
        return SearchSettings.class;
    }

    @Override
    public SearchSettings read(Section source) {
        return new SearchSettings(
                server(source),
                source.get(INDEX),
                source.find(QUERY).flatMap(clause -> clause).orElse(null));
    }

    @Override
    public Source open(SearchSettings settings, Export export, Secrets secrets, Retries retries) {
        return new ElasticsearchSource(settings, export, secrets, retries);
    }

    @Override
    public Optional<Key<?>> filterKey() {
        return Optional.of(QUERY);
    }

    @Override
    public Key<?> entryKey() {
        return INDEX;
    }

    @Override
    public Key<List<String>> membersKey() {
        return INDICES;
    }

    @Override
    public List<Key<?>> addressKeys() {
        return List.of(ClusterKeys.URL);
    }

    @Override
    public String entriesLabel() {
        return "Indices and aliases";
    }

    @Override
    public Catalog catalog(Section connection, Secrets secrets, Retries retries) {
        return new ElasticsearchCatalog(server(connection), secrets, retries);
    }

    @Override
    public Source entry(Section source, Secrets secrets, Retries retries) {
        return new ElasticsearchSource(read(source), secrets, retries);
    }

    private static String joined(List<String> names) {
        return names.stream()
                .flatMap(Splitter.on(',').trimResults().omitEmptyStrings()::splitToStream)
                .collect(joining(","));
    }
}
