package dev.tidemark.workbench.editing;

import dev.tidemark.api.Warning;
import dev.tidemark.internal.document.CursorKind;
import dev.tidemark.internal.exportfile.ScheduleReader;
import dev.tidemark.internal.exportfile.SetKeys;
import dev.tidemark.internal.exportfile.UnloadSourceReader;
import dev.tidemark.internal.exportfile.UnloadTargetReader;
import dev.tidemark.internal.settings.CursorSettings;
import dev.tidemark.internal.settings.Export;
import dev.tidemark.internal.settings.ExportSet;
import dev.tidemark.internal.settings.Job;
import dev.tidemark.internal.settings.Schedule;
import dev.tidemark.internal.settings.Unload;
import dev.tidemark.workbench.form.FormItem;
import dev.tidemark.workbench.form.Forms;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The settings in force for an export, defaults included.
 *
 * @param sourceType as files write it
 * @param source a label, such as "Firestore shop-prod/orders"
 * @param destinationType as files write it; {@code files} for an unload
 * @param mode one of {@link #MODES}; for an unload {@code fail} or {@code replace}
 * @param cursor null when every run is a full scan
 * @param lookback null without a cursor, or when the file says that the cursor counts steps
 * @param sharesState whether other machines can leave word of their runs in the destination
 * @param schedule null if it runs only when asked
 * @param isSet whether it is a file of many members, whose settings these are where no override says otherwise
 * @param form the fields that Settings has for it
 * @param warnings what is legal in the file but unwise
 */
public record ExportOutline(
        String sourceType,
        String source,
        String destinationType,
        String destination,
        String table,
        String mode,
        @Nullable String cursor,
        @Nullable Duration lookback,
        long batchDocuments,
        long batchBytes,
        int readers,
        String staging,
        boolean canFollow,
        boolean sharesState,
        @Nullable Timetable schedule,
        boolean paused,
        boolean isSet,
        List<FormItem> form,
        List<String> warnings) {
    public static final List<String> MODES = List.copyOf(Forms.modes().keySet());

    /** As the file could spell them, and null where it leaves one out. */
    public record Timetable(
            @Nullable String run,
            @Nullable String repair,
            @Nullable String zone) {}

    /** Whether its schedule is to be followed, be it paused or not. */
    public boolean follows() {
        return schedule != null && ScheduleReader.FOLLOW.equals(schedule.run());
    }

    public boolean isUnload() {
        return destinationType.equals(UnloadTargetReader.TYPE);
    }

    static ExportOutline of(Job job, ExportRef ref) {
        return job instanceof Unload unload ? ofUnload(unload) : ofTables(job, ref);
    }

    private static ExportOutline ofUnload(Unload unload) {
        Unload.Target target = unload.target();
        return new ExportOutline(
                UnloadSourceReader.TYPE,
                unload.source().selection().label(),
                UnloadTargetReader.TYPE,
                target.place().address(),
                "",
                target.mode().name().toLowerCase(Locale.ROOT),
                null,
                null,
                0,
                target.encoding().fileBytes(),
                unload.readers(),
                "",
                false,
                false,
                timetable(unload),
                unload.unattended().paused(),
                false,
                Forms.ofJob(unload),
                Warning.messages(unload.warnings()));
    }

    private static ExportOutline ofTables(Job job, ExportRef ref) {
        Export export = job instanceof ExportSet set ? set.template() : job.asExport();
        String entries = job instanceof ExportSet set ? String.join(", ", set.entries()) : "";
        CursorSettings cursor = export.cursor();
        return new ExportOutline(
                export.source().type(),
                export.source().label().replace(ExportSet.STAND_IN, entries),
                export.destination().type(),
                export.destination().label().replace(ExportSet.STAND_IN, SetKeys.PLACEHOLDER),
                export.destination().table().replace(ExportSet.STAND_IN, SetKeys.PLACEHOLDER),
                export.destination().mode().name().toLowerCase(Locale.ROOT),
                cursor == null ? null : cursor.field().toString(),
                cursor == null ? null : lookback(cursor),
                export.batch().documents(),
                export.batch().bytes(),
                export.readers(),
                export.staging() instanceof Export.Staging.Bucket bucket
                        ? "gs://" + bucket.bucket() + "/" + bucket.prefix()
                        : ((Export.Staging.Folder) export.staging()).path().toString(),
                export.canBeFollowed(),
                !export.destination().isEmbedded(),
                timetable(export),
                export.unattended().paused(),
                job instanceof ExportSet,
                ref.member() == null ? Forms.ofJob(job) : Forms.ofMember(export),
                Warning.messages(job.warnings()));
    }

    private static @Nullable Timetable timetable(Job job) {
        Schedule schedule = job.unattended().schedule();
        return schedule == null
                ? null
                : new Timetable(
                        schedule.follow()
                                ? ScheduleReader.FOLLOW
                                : schedule.run() == null ? null : schedule.run().text(),
                        schedule.repair() == null ? null : schedule.repair().text(),
                        schedule.zone() == null ? null : schedule.zone().getId());
    }

    private static @Nullable Duration lookback(CursorSettings cursor) {
        if (cursor.lookback() instanceof CursorSettings.Lookback.Time time) {
            return time.duration();
        }
        return cursor.lookback() == null && cursor.kind() != CursorKind.SEQUENCE
                ? CursorSettings.DEFAULT_LOOKBACK
                : null;
    }
}
