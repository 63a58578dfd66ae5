package dev.tidemark.internal.connector.s3;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.secret.Secrets;
import dev.tidemark.internal.settings.Unload;
import dev.tidemark.internal.support.Retries;
import dev.tidemark.internal.support.Workers;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.s3.S3Client;

/** The calls to one bucket: each ends at an interrupt, is repeated after a transient fault, and fails in plain words. */
final class S3Bucket implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(S3Bucket.class);
    private static final Duration LAST_WORD = Duration.ofSeconds(1);

    /** A thread that is blocked on a socket does not notice an interrupt, so the caller's thread never is. */
    private static final ExecutorService CALLS = Executors.newCachedThreadPool(new ThreadFactoryBuilder()
            .setDaemon(true)
            .setNameFormat("tidemark-s3-%d")
            .build());

    private final Unload.S3 place;
    private final Secrets secrets;
    private final Retries retries;
    private final S3Errors errors;
    private @Nullable S3Client client;
    private boolean closed;

    S3Bucket(Unload.S3 place, Secrets secrets, Retries retries) {
        this.place = place;
        this.secrets = secrets;
        this.retries = retries;
        this.errors = new S3Errors(place);
    }

    String name() {
        return place.bucket();
    }

    /** The prefix that a listing must ask for, to find the keys that start with this one. It may find others too. */
    String listable(String prefix) {
        return isDirectoryBucket() ? prefix.substring(0, prefix.lastIndexOf('/') + 1) : prefix;
    }

    boolean isDirectoryBucket() {
        return S3Clients.isDirectoryBucket(place);
    }

    /** Empty if there is no such object. */
    Optional<Long> size(String key) {
        return sendUnless(
                Set.of("NoSuchKey"),
                s3 -> s3.headObject(head -> head.bucket(name()).key(key)).contentLength());
    }

    <T> T send(Function<S3Client, T> request) {
        return sendUnless(Set.of(), request).orElseThrow();
    }

    /** Returns nothing if S3 answers with one of these error codes. */
    <T> Optional<T> sendUnless(Set<String> tolerated, Function<S3Client, T> request) {
        return retries.call(() -> {
            Future<T> reply = CALLS.submit(() -> request.apply(client()));
            try {
                T result = Workers.await(reply);
                errors.reached();
                return Optional.of(result);
            } catch (SdkException | UncheckedIOException e) {
                if (tolerated.contains(S3Errors.code(e))) {
                    return Optional.empty();
                }
                throw errors.explain(e);
            } finally {
                reply.cancel(true);
            }
        });
    }

    /** One brief attempt, which is made even by a thread that is being stopped. */
    void attempt(Function<S3Client, ?> request) {
        try {
            Uninterruptibles.getUninterruptibly(CALLS.submit(() -> request.apply(client())), LAST_WORD);
        } catch (ExecutionException | TimeoutException e) {
            LOG.debug(
                    "S3 did not take a last request: {}",
                    Throwables.getRootCause(e).getClass());
        }
    }

    /** Also cuts off the requests that are under way, so that none of them makes a file afterwards. */
    @Override
    public synchronized void close() {
        closed = true;
        if (client != null) {
            client.close();
        }
    }

    private synchronized S3Client client() {
        if (closed) {
            throw TidemarkException.stopped();
        } else if (client == null) {
            client = S3Clients.open(place, secrets);
        }
        return client;
    }
}
