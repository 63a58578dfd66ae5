package dev.tidemark.internal.connector.bigquery;

import com.google.api.client.http.GenericUrl;
import com.google.api.client.json.gson.GsonFactory;
import com.google.api.services.bigquery.Bigquery;
import com.google.api.services.bigquery.BigqueryRequest;
import com.google.api.services.bigquery.model.Job;
import com.google.cloud.bigquery.BigQuery;
import com.google.cloud.bigquery.BigQueryOptions;
import com.google.common.base.Suppliers;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.connector.google.GoogleHttp;
import dev.tidemark.internal.connector.google.Refusal;
import dev.tidemark.internal.connector.google.ResumableUpload;
import dev.tidemark.internal.secret.Secrets;
import dev.tidemark.internal.settings.GoogleLogin;
import dev.tidemark.internal.settings.Unload;
import dev.tidemark.internal.support.Retries;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Calls to BigQuery. Each returns nothing if the client returns null, or the reply has a tolerated status. */
final class Api {
    static final int FORBIDDEN = 403;
    static final int MISSING = 404;
    static final int EXISTS = 409;

    interface RestRequest<T> {
        BigqueryRequest<T> build(Bigquery rest) throws IOException;
    }

    private final GoogleHttp http;
    private final Function<Refusal, TidemarkException> explain;
    private final Retries retries;
    private final Supplier<BigQuery> client;
    private final Supplier<Bigquery> rest;

    Api(BigQuerySettings destination, Secrets secrets, Retries retries) {
        this(
                destination.billingProject(),
                destination.login(),
                destination.endpoint(),
                secrets,
                retries,
                Errors::explain);
    }

    Api(Unload.Server server, Secrets secrets, Retries retries) {
        this(server.parentProject(), server.login(), server.endpoint(), secrets, retries, Errors::explainReading);
    }

    private Api(
            String project,
            GoogleLogin login,
            @Nullable URI endpoint,
            Secrets secrets,
            Retries retries,
            Function<Refusal, TidemarkException> explain) {
        this.http = new GoogleHttp("BigQuery", endpoint, login, secrets, explain);
        this.explain = explain;
        this.retries = retries;
        this.client = Suppliers.memoize(() -> {
            BigQueryOptions.Builder options = BigQueryOptions.newBuilder();
            http.configure(options, project);
            return options.build().getService();
        });
        this.rest = Suppliers.memoize(
                () -> new Bigquery.Builder(GoogleHttp.TRANSPORT, GsonFactory.getDefaultInstance(), http)
                        .setRootUrl(endpoint == null ? Bigquery.DEFAULT_ROOT_URL : endpoint.toString())
                        .setApplicationName("Tidemark")
                        .build());
    }

    /** Repeats the request after a transient fault. */
    <T> Optional<T> send(Function<BigQuery, T> request, int... tolerated) {
        return retries.call(() -> once(request, tolerated));
    }

    /** For a step of something that is repeated as a whole. */
    <T> Optional<T> once(Function<BigQuery, T> request, int... tolerated) {
        return http.call(() -> request.apply(client.get()), tolerated);
    }

    <T> void onceWithin(Duration limit, Function<BigQuery, T> request) {
        http.call(limit, () -> request.apply(client.get()));
    }

    /**
     * Sends a request once through the REST layer that the client is built on, for whatever holds a schema. The client
     * cannot make a patch conditional, and would write a table's columns back without the attributes it does not know.
     */
    <T> Optional<T> rest(RestRequest<T> request, int... tolerated) {
        return http.call(() -> request.build(rest.get()).execute(), tolerated);
    }

    /** What a job that is done failed with. */
    Optional<TidemarkException> failure(com.google.cloud.bigquery.Job done) {
        return Errors.refusal(done).map(explain);
    }

    ResumableUpload upload(Job job) {
        GenericUrl start = new GenericUrl(rest.get().getRootUrl() + "upload/bigquery/v2");
        start.getPathParts().addAll(List.of("projects", job.getJobReference().getProjectId(), "jobs"));
        return new ResumableUpload(http, retries, start, job, EXISTS);
    }

    Duration scaled(Duration usual) {
        return retries.scaled(usual);
    }
}
