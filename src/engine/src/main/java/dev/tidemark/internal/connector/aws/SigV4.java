package dev.tidemark.internal.connector.aws;

import static java.util.Objects.requireNonNull;

import dev.tidemark.internal.secret.Secrets;
import dev.tidemark.internal.settings.Unload;
import java.net.URI;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.http.ContentStreamProvider;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.http.auth.aws.signer.AwsV4HttpSigner;

/** Signs the requests of a client that is not the AWS SDK's. */
public final class SigV4 {
    private final AwsV4HttpSigner signer = AwsV4HttpSigner.create();
    private final String service;
    private final String region;
    private final AwsCredentialsProvider provider;
    private volatile @Nullable AwsCredentials credentials;

    public SigV4(
            String service, String region, Unload.@Nullable AccessKey key, @Nullable String profile, Secrets secrets) {
        this.service = service;
        this.region = region;
        this.provider = AwsLogin.credentials(key, profile, secrets);
    }

    /** Call it before each request. It may wait and fail, which a client's own threads must not. */
    public void refresh() {
        credentials = provider.resolveCredentials();
    }

    /** The headers to set, {@code Host} among them. {@code Content-Length} stays unsigned, as OpenSearch Serverless wants. */
    public Map<String, String> headers(String method, URI address, byte[] body) {
        Map<String, String> headers = new HashMap<>();
        signer.sign(signing -> signing.identity(requireNonNull(credentials))
                        .request(SdkHttpRequest.builder()
                                .method(SdkHttpMethod.fromValue(method))
                                .uri(address)
                                .build())
                        .payload(ContentStreamProvider.fromByteArray(body))
                        .putProperty(AwsV4HttpSigner.SERVICE_SIGNING_NAME, service)
                        .putProperty(AwsV4HttpSigner.REGION_NAME, region))
                .request()
                .forEachHeader((name, values) -> headers.put(name, values.get(0)));
        return headers;
    }
}
