package dev.tidemark.internal.wiring;

import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.connector.bigquery.BigQueryResults;
import dev.tidemark.internal.connector.bigquery.BigQueryWarehouse;
import dev.tidemark.internal.connector.duckdb.DuckDbWarehouse;
import dev.tidemark.internal.connector.elasticsearch.ElasticsearchCatalog;
import dev.tidemark.internal.connector.elasticsearch.ElasticsearchSource;
import dev.tidemark.internal.connector.file.FileSource;
import dev.tidemark.internal.connector.firestore.FirestoreCatalog;
import dev.tidemark.internal.connector.firestore.FirestoreSource;
import dev.tidemark.internal.connector.gcs.GcsFolder;
import dev.tidemark.internal.connector.gcs.GcsStore;
import dev.tidemark.internal.connector.local.LocalFolder;
import dev.tidemark.internal.connector.local.LocalStore;
import dev.tidemark.internal.connector.s3.S3Folder;
import dev.tidemark.internal.secret.Secrets;
import dev.tidemark.internal.settings.Destination;
import dev.tidemark.internal.settings.Export;
import dev.tidemark.internal.settings.SourceSettings;
import dev.tidemark.internal.settings.Unload;
import dev.tidemark.internal.spi.result.Folder;
import dev.tidemark.internal.spi.result.Results;
import dev.tidemark.internal.spi.source.Catalog;
import dev.tidemark.internal.spi.source.Source;
import dev.tidemark.internal.spi.store.Store;
import dev.tidemark.internal.spi.warehouse.Warehouse;
import dev.tidemark.internal.support.Retries;
import java.time.LocalDate;

/** Chooses the connector for each part of an export. */
public final class Connectors {
    private Connectors() {}

    public static Engine.Services of(Export export, Secrets secrets) {
        return new Engine.Services() {
            @Override
            public Source source(Retries retries) {
                if (export.source() instanceof SourceSettings.Elasticsearch indices) {
                    return new ElasticsearchSource(indices, export, secrets, retries);
                } else if (export.source() instanceof SourceSettings.JsonLines files) {
                    return new FileSource(files, export);
                }
                return Connectors.source(export.source(), secrets, retries);
            }

            @Override
            public Warehouse warehouse(Retries retries) {
                return Connectors.warehouse(export.destination(), secrets, retries);
            }

            @Override
            public Store store(Retries retries) {
                return Connectors.store(export.staging(), export.destination(), secrets, retries);
            }
        };
    }

    public static Source source(SourceSettings settings, Secrets secrets, Retries retries) {
        if (settings instanceof SourceSettings.Firestore firestore) {
            return new FirestoreSource(firestore, secrets, retries);
        } else if (settings instanceof SourceSettings.Elasticsearch elasticsearch) {
            return new ElasticsearchSource(elasticsearch, secrets, retries);
        }
        return new FileSource((SourceSettings.JsonLines) settings);
    }

    public static Catalog catalog(SourceSettings.FirestoreServer server, Secrets secrets, Retries retries) {
        return new FirestoreCatalog(server, secrets, retries);
    }

    public static Catalog catalog(SourceSettings.ElasticsearchServer server, Secrets secrets, Retries retries) {
        return new ElasticsearchCatalog(server, secrets, retries);
    }

    public static Warehouse warehouse(Destination destination, Secrets secrets, Retries retries) {
        return destination instanceof Destination.BigQuery table
                ? new BigQueryWarehouse(table, secrets, retries)
                : new DuckDbWarehouse((Destination.DuckDb) destination, retries);
    }

    public static Results results(Unload unload, Secrets secrets, Retries retries) {
        return new BigQueryResults(unload.source(), secrets, retries);
    }

    public static Folder folder(Unload unload, LocalDate date, Secrets secrets, Retries retries) {
        Unload.Place place = unload.target().place().on(date);
        if (place instanceof Unload.S3 s3) {
            return new S3Folder(s3, secrets, retries);
        } else if (place instanceof Unload.Gcs gcs) {
            return new GcsFolder(gcs, unload.source().server().parentProject(), secrets, retries);
        }
        return new LocalFolder(((Unload.Folder) place).path());
    }

    /** A bucket is reached with the destination's credentials and endpoint. */
    public static Store store(Export.Staging staging, Destination destination, Secrets secrets, Retries retries) {
        if (staging instanceof Export.Staging.Folder folder) {
            return new LocalStore(folder.path());
        } else if (destination instanceof Destination.BigQuery table) {
            return new GcsStore(
                    (Export.Staging.Bucket) staging,
                    table.login(),
                    table.billingProject(),
                    table.endpoint(),
                    secrets,
                    retries);
        }
        throw TidemarkException.needsFix(
                "A DuckDB destination stages in a folder, not in a bucket.",
                "Set staging to a folder, or leave it out.");
    }
}
