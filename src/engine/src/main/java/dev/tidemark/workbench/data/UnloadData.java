package dev.tidemark.workbench.data;

import static java.util.Objects.requireNonNull;

import com.google.common.net.PercentEscaper;
import dev.tidemark.api.Preview;
import dev.tidemark.internal.home.Home;
import dev.tidemark.internal.settings.Job;
import dev.tidemark.internal.settings.Unload;
import dev.tidemark.internal.support.Backoff;
import dev.tidemark.internal.unload.FirstRows;
import dev.tidemark.internal.wiring.UnloadEngine;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.editing.Exports;
import dev.tidemark.workbench.secrets.Vault;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** An unload's rows before they are written, and its files afterwards. */
public final class UnloadData {
    public static final int MOST_ROWS = 100;

    /** @param rows each a JSON object */
    public record Sample(List<String> columns, List<String> rows) {}

    private final Home home;
    private final Exports exports;
    private final Vault vault;
    private final Backoff backoff;

    public UnloadData(Home home, Exports exports, Vault vault, Backoff backoff) {
        this.home = home;
        this.exports = exports;
        this.vault = vault;
        this.backoff = backoff;
    }

    /** The most that {@link #firstRows} costs, in US dollars. A query has to run whole, however few rows are read. Touches nothing. */
    public static double mostDollars(Preview dryRun) {
        return dryRun.cost().dollars() - requireNonNull(dryRun.unload()).egressDollars();
    }

    /** As if the file held this text. It is refused if the cost has grown by more than a tenth since the dry run. */
    public Sample firstRows(ExportRef ref, String text, Preview dryRun) {
        FirstRows.Found found = vault.forgettingRefused(
                () -> engine(exports.job(ref, text)).firstRows(MOST_ROWS, 1.1 * mostDollars(dryRun) + 0.001));
        return new Sample(found.columns(), found.lines());
    }

    /**
     * What shows today's files: their folder, or the nearest above it that exists, or their bucket's page in its console.
     * Empty for a store that is neither Amazon's nor Google's.
     */
    public Optional<URI> folder(ExportRef ref) {
        Unload.Place place = engine(exports.job(ref)).place();
        if (place instanceof Unload.Gcs gcs) {
            return Optional.of(URI.create("https://console.cloud.google.com/storage/browser/" + gcs.bucket() + "/"
                            + escaped(gcs.prefix())))
                    .filter(page -> gcs.endpoint() == null);
        } else if (place instanceof Unload.S3 s3) {
            return Optional.of(URI.create("https://console.aws.amazon.com/s3/buckets/" + s3.bucket() + "?prefix="
                            + escaped(s3.prefix())))
                    .filter(page -> s3.endpoint() == null);
        }
        // Opening a file would start whatever program it is, or belongs to.
        return Stream.iterate(((Unload.Folder) place).path().toAbsolutePath(), Objects::nonNull, Path::getParent)
                .filter(Files::isDirectory)
                .findFirst()
                .map(Path::toUri);
    }

    private UnloadEngine engine(Job job) {
        return new UnloadEngine((Unload) job, home, vault.secrets(), backoff);
    }

    private static String escaped(String prefix) {
        return new PercentEscaper("-_./", false).escape(prefix);
    }
}
