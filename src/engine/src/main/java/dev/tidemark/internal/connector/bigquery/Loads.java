package dev.tidemark.internal.connector.bigquery;

import com.google.cloud.bigquery.Job;
import com.google.cloud.bigquery.JobId;
import com.google.cloud.bigquery.JobStatistics;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.connector.google.ResumableUpload;
import dev.tidemark.internal.spi.store.Store;
import dev.tidemark.internal.spi.warehouse.LoadOutcome;
import dev.tidemark.internal.spi.warehouse.TableName;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Runs load jobs, and keeps a job that failed apart from one whose fate is unknown. */
final class Loads {
    private final Api api;
    private final Jobs jobs;
    private final Map<String, String> labels;

    /** Ids under which BigQuery may have a job whose end is not known. A later refusal to start one of these proves nothing. */
    private final Set<String> mayExist = ConcurrentHashMap.newKeySet();

    Loads(Api api, Jobs jobs, Map<String, String> labels) {
        this.labels = labels;
        this.api = api;
        this.jobs = jobs;
    }

    LoadOutcome load(String id, TableName table, Store store, List<String> files) {
        List<URI> uris = files.stream().map(store::locate).toList();
        try {
            JobId job = jobs.id(id);
            if (uris.stream().allMatch(uri -> "gs".equals(uri.getScheme()))) {
                if (!mayExist.contains(id) || !jobs.exists(job)) {
                    jobs.start(job, LoadJobs.fromBucket(table, uris, labels), () -> mayExist.add(id));
                }
            } else if (!jobs.exists(job)) {
                ResumableUpload upload = api.upload(LoadJobs.byUpload(job, table, labels));
                JoinedFiles.write(store, files, upload);
                jobs.start(job, upload, () -> mayExist.add(id));
            }
            mayExist.add(id);
            Job done = jobs.await(job);
            mayExist.remove(id);
            return outcome(done);
        } catch (TidemarkException e) {
            if (e.kind() == TidemarkException.Kind.STOPPED) {
                throw e;
            }
            return mayExist.contains(id) || e.kind() == TidemarkException.Kind.PASSING
                    ? new LoadOutcome.Unknown(e)
                    : new LoadOutcome.Failed(e);
        }
    }

    private LoadOutcome outcome(Job done) {
        Optional<TidemarkException> failure = api.failure(done);
        if (failure.isPresent()) {
            return new LoadOutcome.Failed(failure.get());
        }
        JobStatistics.LoadStatistics statistics = done.getStatistics();
        return new LoadOutcome.Loaded(Optional.ofNullable(statistics)
                .map(JobStatistics.LoadStatistics::getOutputRows)
                .orElse(0L));
    }
}
