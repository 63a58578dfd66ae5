package dev.tidemark.internal.wiring;

import dev.tidemark.api.CommonCode;
import dev.tidemark.internal.connector.gcs.GcsStore;
import dev.tidemark.internal.connector.local.LocalStore;
import dev.tidemark.internal.connector.s3.S3Store;
import dev.tidemark.internal.secret.Secrets;
import dev.tidemark.internal.settings.Destination;
import dev.tidemark.internal.settings.Export;
import dev.tidemark.internal.settings.GoogleProject;
import dev.tidemark.internal.settings.SourceSettings;
import dev.tidemark.internal.settings.Unload;
import dev.tidemark.internal.spi.ConnectorTypes;
import dev.tidemark.internal.spi.DestinationType;
import dev.tidemark.internal.spi.SourceType;
import dev.tidemark.internal.spi.result.Results;
import dev.tidemark.internal.spi.source.Source;
import dev.tidemark.internal.spi.store.Store;
import dev.tidemark.internal.spi.store.StoreRole;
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
                return open(ConnectorTypes.of(export.source()), export, secrets, retries);
            }

            @Override
            public Warehouse warehouse(Retries retries) {
                return Connectors.warehouse(export, secrets, retries);
            }

            @Override
            public Store store(Retries retries) {
                return Connectors.store(export.staging(), export.destination(), secrets, retries);
            }
        };
    }

    public static Warehouse warehouse(Export export, Secrets secrets, Retries retries) {
        return open(ConnectorTypes.of(export.destination()), export.destination(), export.name(), secrets, retries);
    }

    /** For work that starts no job, or belongs to no export. */
    public static Warehouse warehouse(Destination destination, Secrets secrets, Retries retries) {
        return open(ConnectorTypes.of(destination), destination, "", secrets, retries);
    }

    public static Results results(Unload unload, Secrets secrets, Retries retries) {
        return ConnectorTypes.ofUnloads().results(unload.source(), unload.name(), secrets, retries);
    }

    public static Store folder(Unload unload, LocalDate date, Secrets secrets, Retries retries) {
        Unload.Place place = unload.target().place().on(date);
        if (place instanceof Unload.S3 s3) {
            return new S3Store(s3, secrets, retries);
        } else if (place instanceof Unload.Gcs gcs) {
            return new GcsStore(gcs, unload.source().server().parentProject(), secrets, retries);
        }
        return new LocalStore(((Unload.Folder) place).path(), StoreRole.TARGET);
    }

    /** A bucket is reached with the destination's credentials and endpoint. */
    public static Store store(Export.Staging staging, Destination destination, Secrets secrets, Retries retries) {
        if (staging instanceof Export.Staging.Folder folder) {
            return new LocalStore(folder.path());
        }
        GoogleProject project = destination
                .googleProject()
                .orElseThrow(() -> CommonCode.INVALID_SETTING.needsFix(
                        "A " + ConnectorTypes.of(destination).label()
                                + " destination stages in a folder, not in a bucket.",
                        "Set staging to a folder, or leave it out."));
        return new GcsStore(
                (Export.Staging.Bucket) staging, project.login(), project.id(), project.endpoint(), secrets, retries);
    }

    private static <S extends SourceSettings> Source open(
            SourceType<S> type, Export export, Secrets secrets, Retries retries) {
        return type.open(type.settingsClass().cast(export.source()), export, secrets, retries);
    }

    private static <D extends Destination> Warehouse open(
            DestinationType<D> type, Destination settings, String export, Secrets secrets, Retries retries) {
        return type.open(type.settingsClass().cast(settings), export, secrets, retries);
    }
}
