package dev.tidemark.internal.export;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Lists;
import dev.tidemark.api.Preview;
import dev.tidemark.api.RunOptions;
import dev.tidemark.api.Watermark;
import dev.tidemark.internal.document.Cursor;
import dev.tidemark.internal.schema.Changelog;
import dev.tidemark.internal.schema.Schema;
import dev.tidemark.internal.settings.Export;
import dev.tidemark.internal.settings.FieldRules;
import dev.tidemark.internal.settings.Transform;
import dev.tidemark.internal.spi.source.Batch;
import dev.tidemark.internal.spi.source.Scan;
import dev.tidemark.internal.support.Json;
import dev.tidemark.internal.support.Words;
import dev.tidemark.internal.table.Fingerprint;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * All that a process needs to read any batch of a run and to publish it. It is stored, so it is a format.
 *
 * @param base the run id of the state that it was made from
 * @param settings a digest of the export; a plan is resumed only under the same
 * @param madeAt by the warehouse's clock
 * @param sourceTime by the source's clock, where absence has to be proved while others may be adding rows
 * @param since the option, as it was given
 * @param hadRows the table had rows
 * @param foreignColumns another tool made the table's columns, or all of a changelog's rows
 * @param followed a follower's position before anything was read
 * @param backup for a reload, the name that the old table gets
 * @param batches none when the source is empty and its cursor's kind is therefore unknown
 * @param schema frozen while the batches are read
 */
public record Plan(
        int format,
        String id,
        Purpose purpose,
        String base,
        String settings,
        Instant madeAt,
        @Nullable Instant sourceTime,
        Fingerprint export,
        Scan scan,
        @Nullable String since,
        @Nullable Long watermark,
        @Nullable Long nextWatermark,
        boolean hadRows,
        boolean foreignColumns,
        @Nullable Instant followed,
        @Nullable String backup,
        long documents,
        long bytes,
        long untracked,
        List<Batch> batches,
        Schema schema,
        List<String> warnings) {
    static final int FORMAT = 1;

    static String settingsOf(Session session) {
        Export export = session.export();
        FieldRules rules = export.fields();
        List<Object> parts = Lists.newArrayList(
                Fingerprint.of(export, session.masker().keyMark(), null, null),
                export.source().label(),
                requireNonNullElse(export.cursor(), ""),
                requireNonNullElse(export.deleted(), ""),
                new TreeSet<>(
                        rules.rename().entrySet().stream().map(Object::toString).toList()),
                new TreeSet<>(
                        rules.types().entrySet().stream().map(Object::toString).toList()),
                rules.newFields(),
                export.appliesDeletes(),
                export.destination().mode(),
                export.batch());
        Optional.ofNullable(export.firebase()).ifPresent(parts::add);
        Optional.ofNullable(export.transform()).map(Transform::url).ifPresent(parts::add);
        return Words.digest(Json.write(parts), 16);
    }

    /**
     * Whether a run that was asked for with these options, and found the destination so, may finish this plan. A reload
     * that was given up stays so, unless it had already moved the old rows away.
     */
    boolean serves(Session session, Baseline baseline, RunOptions options) {
        boolean replacesTable = options.reload() && baseline.table() != null;
        return settings.equals(settingsOf(session))
                && (backup != null
                        ? options.reload() || !baseline.hasRows()
                        : !replacesTable && hadRows == baseline.hasRows())
                && options.since().map(wanted -> wanted.equals(since)).orElse(true);
    }

    /** What a changelog calls a document that this run reads. */
    Changelog.Operation operation() {
        return operation(hadRows, foreignColumns && export.adoption() == null);
    }

    static Changelog.Operation operation(boolean hadRows, boolean allForeign) {
        return !hadRows || allForeign ? Changelog.Operation.IMPORT : Changelog.Operation.UPDATE;
    }

    /** The destination that the plan's rows are meant for. */
    Baseline meantFor(Baseline found) {
        return backup == null ? found : found.withoutTable();
    }

    public @Nullable Watermark at(@Nullable Long position) {
        Cursor cursor = scan.cursor();
        return cursor == null || position == null ? null : cursor.watermark(position);
    }

    List<Preview.Batch> describeBatches() {
        double bytesEach = (double) bytes / (double) Math.max(1, documents);
        return IntStream.range(0, batches.size())
                .mapToObj(index -> {
                    Batch batch = batches.get(index);
                    return new Preview.Batch(
                            index + 1,
                            batch.description(),
                            batch.documents(),
                            Math.round(bytesEach * (double) batch.documents()),
                            at(batch.from()),
                            at(batch.until()));
                })
                .toList();
    }
}
