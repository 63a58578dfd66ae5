package dev.tidemark.internal.connector.bigquery;

import com.google.api.gax.core.FixedCredentialsProvider;
import com.google.api.gax.core.NoCredentialsProvider;
import com.google.api.gax.grpc.InstantiatingGrpcChannelProvider;
import com.google.auth.Credentials;
import com.google.cloud.bigquery.storage.v1.stub.BigQueryWriteStub;
import com.google.cloud.bigquery.storage.v1.stub.BigQueryWriteStubSettings;
import com.google.common.base.Equivalence;
import com.google.common.net.HostAndPort;
import dev.tidemark.internal.connector.google.GoogleAuth;
import dev.tidemark.internal.secret.Secrets;
import dev.tidemark.internal.settings.GoogleLogin;
import dev.tidemark.internal.support.Shared;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Google's client for the Storage Write API, shared by all streams of the process. Its {@code StreamWriter} is not used,
 * since that has a thread for each stream and retries of its own.
 */
final class WriteChannels {
    static final Duration PATIENCE = Duration.ofSeconds(45);

    private static final URI GOOGLE = URI.create("https://" + BigQueryWriteStubSettings.getDefaultEndpoint());

    /** A connection carries 100 calls at once. A stream keeps one for good, and has two while it reconnects. */
    private static final Shared<List<Object>, BigQueryWriteStub> OPEN =
            new Shared<>(50, BigQueryWriteStub::shutdownNow);

    private final URI address;
    private final GoogleLogin login;
    private final Secrets secrets;

    WriteChannels(@Nullable URI address, GoogleLogin login, Secrets secrets) {
        this.address = Objects.requireNonNullElse(address, GOOGLE);
        this.login = login;
        this.secrets = secrets;
    }

    Shared<List<Object>, BigQueryWriteStub>.Lease lease() {
        Credentials credentials =
                login instanceof GoogleLogin.None || !isSecure() ? null : GoogleAuth.credentials(login, secrets);
        return OPEN.lease(List.of(address, Equivalence.identity().wrap(credentials)), () -> open(credentials));
    }

    private BigQueryWriteStub open(@Nullable Credentials credentials) {
        int port = address.getPort() >= 0 ? address.getPort() : isSecure() ? 443 : 80;
        InstantiatingGrpcChannelProvider.Builder channel =
                BigQueryWriteStubSettings.defaultGrpcTransportProviderBuilder();
        if (isSecure()) {
            // Without pings, a connection that a router has dropped would swallow the next append.
            channel.setKeepAliveTimeDuration(Duration.ofMinutes(1));
        } else {
            channel.setChannelConfigurator(builder -> builder.usePlaintext());
        }
        BigQueryWriteStubSettings.Builder settings = BigQueryWriteStubSettings.newBuilder()
                .setEndpoint(HostAndPort.fromParts(address.getHost(), port).toString())
                .setTransportChannelProvider(channel.build())
                .setCredentialsProvider(
                        credentials == null
                                ? NoCredentialsProvider.create()
                                : FixedCredentialsProvider.create(credentials))
                .setStreamWatchdogProvider(null);
        Stream.of(
                        settings.createWriteStreamSettings(),
                        settings.finalizeWriteStreamSettings(),
                        settings.getWriteStreamSettings())
                .forEach(call -> call.setSimpleTimeoutNoRetriesDuration(PATIENCE));
        try {
            return settings.build().createStub();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private boolean isSecure() {
        return "https".equalsIgnoreCase(address.getScheme());
    }
}
