package dev.tidemark.internal.connector.bigquery;

import static java.util.Objects.requireNonNullElse;

import com.google.cloud.bigquery.BigQuery.DatasetOption;
import com.google.cloud.bigquery.BigQuery.DatasetView;
import com.google.cloud.bigquery.Dataset;
import com.google.cloud.bigquery.DatasetId;
import com.google.cloud.bigquery.DatasetInfo;
import dev.tidemark.api.CommonCode;
import dev.tidemark.internal.spi.store.StoreCode;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** The target's dataset and the work dataset, and the one location that they and every job share. */
final class Datasets {
    record Name(String project, String dataset) {
        DatasetId id() {
            return DatasetId.of(project, dataset);
        }

        @Override
        public String toString() {
            return project + "." + dataset;
        }
    }

    /** Where a query runs while there is no dataset and no setting to go by. */
    private static final String ANYWHERE = "US";

    /** The default view holds the access list too, for which a project can demand bigquery.datasets.getIamPolicy. */
    static final DatasetOption METADATA = DatasetOption.datasetView(DatasetView.METADATA);

    private final Api api;
    private final BigQuerySettings destination;

    /** A dataset's location never changes, so one that was found is not asked for again. */
    private final Map<Name, Dataset> found = new ConcurrentHashMap<>();

    Datasets(Api api, BigQuerySettings destination) {
        this.api = api;
        this.destination = destination;
    }

    Name target() {
        return new Name(destination.project(), destination.dataset());
    }

    Name work() {
        return new Name(destination.workProject(), destination.workDataset());
    }

    List<Name> both() {
        return Stream.of(target(), work()).distinct().toList();
    }

    Optional<Dataset> find(Name name) {
        if (!found.containsKey(name)) {
            api.send(bigquery -> bigquery.getDataset(name.id(), METADATA))
                    .ifPresent(dataset -> found.put(name, dataset));
        }
        return Optional.ofNullable(found.get(name));
    }

    /** How long a table lasts that is made in this dataset with no expiration of its own. */
    Optional<Duration> defaultExpiration(Name name) {
        return find(name)
                .map(Dataset::getDefaultTableLifetime)
                .filter(millis -> millis > 0)
                .map(Duration::ofMillis);
    }

    boolean expiresAnything(Name name) {
        return defaultExpiration(name).isPresent()
                || find(name).map(Dataset::getDefaultPartitionExpirationMs).orElse(0L) > 0;
    }

    String location() {
        return find(target())
                .or(() -> find(work()))
                .map(Dataset::getLocation)
                .orElse(requireNonNullElse(destination.location(), ANYWHERE));
    }

    void requireUsable() {
        both().forEach(this::requireUsable);
    }

    void requireUsable(Name name) {
        String stated = destination.location();
        String actual = find(name).map(Dataset::getLocation).orElse(null);
        if (actual == null && stated == null) {
            throw CommonCode.NOT_FOUND.needsFix(
                    "The dataset " + name + " does not exist.",
                    "Check the names of project and dataset. To have Tidemark create it, set location in the destination.");
        } else if (actual != null && stated != null && !actual.equalsIgnoreCase(stated)) {
            throw StoreCode.LOCATION_MISMATCH.needsFix(
                    "The dataset " + name + " is in " + actual + ", but location says " + stated + ".",
                    "Correct location or leave it out; a dataset cannot move.");
        } else if (actual != null && !actual.equalsIgnoreCase(location())) {
            throw StoreCode.LOCATION_MISMATCH.needsFix(
                    "The dataset " + name + " is in " + actual + ", but " + target() + " is in " + location() + ".",
                    "Set workDataset to a dataset in " + location() + ".");
        }
    }

    void prepare() {
        requireUsable();
        for (Name name : both()) {
            if (find(name).isEmpty()) {
                DatasetInfo wanted = DatasetInfo.newBuilder(name.id())
                        .setLocation(destination.location())
                        .build();
                api.send(bigquery -> bigquery.create(wanted), Api.EXISTS);
            }
        }
        // Someone else may have created it meanwhile, and elsewhere.
        requireUsable();
    }
}
