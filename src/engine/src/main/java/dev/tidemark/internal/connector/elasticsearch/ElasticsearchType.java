package dev.tidemark.internal.connector.elasticsearch;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import dev.tidemark.internal.secret.Secrets;
import dev.tidemark.internal.settings.Export;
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

/** {@code type: elasticsearch}. */
public final class ElasticsearchType implements CatalogType<SearchSettings> {
    /** With no name at all, the server would search every index. */
    private static final Key<String> INDEX = Key.of(
            "index",
            Syntax.text()
                    .list()
                    .map(ElasticsearchType::joined)
                    .unless(String::isEmpty, "is empty.", "Name an index, an alias, a pattern or a data stream."),
            "Names, aliases, patterns or data streams.");

    private static final Key<Optional<String>> QUERY = Key.of(
            "query",
            Syntax.of(QueryReader::read, "object", "string"),
            "One query clause or a whole search, in YAML or JSON.");

    @Override
    public String name() {
        return "elasticsearch";
    }

    @Override
    public String label() {
        return "Elasticsearch";
    }

    @Override
    public Keys keys() {
        return Keys.of(INDEX, QUERY).and(ClusterKeys.KEYS);
    }

    @Override
    public Class<SearchSettings> settingsClass() {
        return SearchSettings.class;
    }

    @Override
    public SearchSettings read(Section source) {
        return new SearchSettings(
                ClusterKeys.server(source),
                source.get(INDEX),
                source.find(QUERY).flatMap(clause -> clause).orElse(null));
    }

    @Override
    public Source open(SearchSettings settings, Export export, Secrets secrets, Retries retries) {
        return new ElasticsearchSource(settings, export, secrets, retries);
    }

    @Override
    public Key<?> entryKey() {
        return INDEX;
    }

    @Override
    public String entriesLabel() {
        return "Indices and aliases";
    }

    @Override
    public Catalog catalog(Section connection, Secrets secrets, Retries retries) {
        return new ElasticsearchCatalog(ClusterKeys.server(connection), secrets, retries);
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
