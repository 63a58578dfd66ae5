package dev.tidemark.internal.connector.elasticsearch;

import dev.tidemark.internal.connector.elasticsearch.client.Product;
import dev.tidemark.internal.connector.elasticsearch.client.SearchSettings;
import dev.tidemark.internal.secret.Secret;
import dev.tidemark.internal.settings.Unload;
import dev.tidemark.internal.settings.key.Input;
import dev.tidemark.internal.settings.key.Key;
import dev.tidemark.internal.settings.key.Keys;
import dev.tidemark.internal.settings.key.Rule;
import dev.tidemark.internal.settings.key.Section;
import dev.tidemark.internal.settings.key.Syntax;
import java.net.URI;
import java.util.List;

/** {@code type: opensearch}. */
public final class OpenSearchType extends SearchType {
    private static final String AWS = "AWS";
    private static final String GIVE_REGION = "Write the region, such as eu-west-1.";

    private static final Key<String> REGION = Key.of(
                    "region",
                    Syntax.text().unless(region -> !region.matches("[a-z0-9-]+"), "is no AWS region.", GIVE_REGION),
                    "The AWS region of Amazon's service. With it, requests are signed.")
            .shown(Input.connection("Region").login(AWS).needed(GIVE_REGION));
    private static final Key<String> SERVICE = Key.of(
            "service",
            Syntax.choice("es", "aoss"),
            "The service to sign for. Left out, it is aoss for an address of OpenSearch Serverless, and otherwise es.");
    private static final Key<String> PROFILE = Key.of("profile", Syntax.text(), "The AWS profile to sign with.")
            .shown(Input.connection("Profile").login(AWS).prompt("The usual credentials"));
    private static final Key<Secret> KEY_ID = Key.of(
                    "accessKeyId", Syntax.secret().as(Syntax.Kind.SECRET_ID), "A secret, in place of profile.")
            .shown(Input.connection("Access key ID").login(AWS).prompt("In place of a profile"));
    private static final Key<Secret> KEY = Key.of(
                    "secretAccessKey", Syntax.secret(), "The secret that goes with accessKeyId.")
            .shown(Input.connection("Secret access key").login(AWS).prompt("In place of a profile"));

    private static final Keys KEYS = Keys.of(
                    ClusterKeys.URL, ClusterKeys.USER, ClusterKeys.PASSWORD, REGION, SERVICE, PROFILE, KEY_ID, KEY)
            .with(
                    Rule.of(
                            ClusterKeys.URL,
                            source -> !source.has(ClusterKeys.URL),
                            "has no url.",
                            "Write an address such as https://search.example.com:9200."),
                    Rule.notBoth(ClusterKeys.USER, REGION, "Give a user or an AWS region, not both."),
                    Rule.notBoth(PROFILE, KEY_ID, "Give a profile or an access key, not both."),
                    Rule.needs(KEY_ID, KEY, "needs its secret.", "Give the secret access key too."),
                    Rule.needs(KEY, KEY_ID, "needs its id.", "Give the access key ID too."),
                    needsRegion(SERVICE),
                    needsRegion(PROFILE),
                    needsRegion(KEY_ID));

    public OpenSearchType() {
        super(Product.OPENSEARCH, KEYS.and(ClusterKeys.TLS));
    }

    @Override
    SearchSettings.Server server(Section source) {
        List<URI> urls = source.get(ClusterKeys.URL);
        boolean serverless = urls.get(0).getRawAuthority().contains(".aoss.");
        SearchSettings.Aws aws = source.find(REGION)
                .map(region -> new SearchSettings.Aws(
                        source.find(SERVICE).orElse(serverless ? "aoss" : "es"),
                        region,
                        source.has(KEY_ID) ? new Unload.AccessKey(source.get(KEY_ID), source.get(KEY)) : null,
                        source.orNull(PROFILE)))
                .orElse(null);
        return ClusterKeys.server(Product.OPENSEARCH, urls, null, aws, source);
    }

    private static Rule needsRegion(Key<?> key) {
        return Rule.needs(key, REGION, "is for signed requests, which need a region.", GIVE_REGION);
    }
}
