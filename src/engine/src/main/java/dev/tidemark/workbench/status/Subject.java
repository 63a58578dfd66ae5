package dev.tidemark.workbench.status;

import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.exportfile.ExportReader;
import dev.tidemark.internal.exportfile.Salvage;
import dev.tidemark.internal.settings.Destination;
import dev.tidemark.internal.settings.Export;
import dev.tidemark.internal.settings.Job;
import dev.tidemark.internal.settings.Unattended;
import dev.tidemark.internal.status.HealthRule;
import dev.tidemark.internal.support.Words;
import dev.tidemark.workbench.editing.ExportRef;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An export, as far as its logbook and its notices need to know it.
 *
 * @param destination null if it has no table, or if that cannot be told from its file
 * @param mistake what is wrong with its file
 */
public record Subject(
        ExportRef ref,
        Unattended settings,
        @Nullable Destination destination,
        Export.@Nullable Staging staging,
        @Nullable TidemarkException mistake) {
    public static Subject of(ExportRef ref, Job job) {
        return job instanceof Export export
                ? new Subject(ref, job.unattended(), export.destination(), export.staging(), null)
                : new Subject(ref, job.unattended(), null, null, null);
    }

    /** A file of many and a member that cannot be read have no table, so their logbooks go by a name that none has. */
    public static Subject salvaged(
            ExportRef ref, @Nullable TidemarkException mistake, ExportReader reader, Map<String, String> environment) {
        Salvage salvage = Salvage.of(ref.file(), "file_" + Words.digest(ref.name(), 8), reader, environment);
        return new Subject(ref, salvage.settings(), salvage.destination(), salvage.staging(), mistake);
    }

    HealthRule rule(@Nullable Duration maxAge) {
        return new HealthRule(ref.name(), settings, maxAge);
    }
}
