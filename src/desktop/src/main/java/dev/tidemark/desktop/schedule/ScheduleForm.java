package dev.tidemark.desktop.schedule;

import dev.tidemark.api.TidemarkException;
import dev.tidemark.workbench.Workbench;
import dev.tidemark.workbench.editing.BulkEdits;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.editing.ExportText;
import dev.tidemark.workbench.editing.Exports;
import dev.tidemark.workbench.schedules.WebhookAddresses;
import dev.tidemark.workbench.schedules.WebhookAddresses.Address;
import java.util.List;
import java.util.function.Function;

/** What the Schedule tab's fields hold. A setting that the file lacks is empty. */
record ScheduleForm(String run, String repair, String zone, boolean paused, String webhook, String heartbeat) {
    static final ScheduleForm EMPTY = new ScheduleForm("", "", "", false, "", "");
    private static final List<String> SCHEDULE = List.of("schedule");
    private static final List<String> RUN = List.of("schedule", "run");
    private static final List<String> REPAIR = List.of("schedule", "repair");
    private static final List<String> ZONE = List.of("schedule", "zone");

    ScheduleForm {
        run = run.strip();
        repair = repair.strip();
        // A zone alone is no schedule.
        zone = run.isEmpty() && repair.isEmpty() ? "" : zone.strip();
        webhook = webhook.strip();
        heartbeat = heartbeat.strip();
    }

    static ScheduleForm read(String text, ExportRef ref) {
        try {
            ExportText export = ExportText.of(text, ref);
            return new ScheduleForm(
                    export.get(RUN).orElse(""),
                    export.get(REPAIR).orElse(""),
                    export.get(ZONE).orElse(""),
                    export.get(List.of("paused")).orElse("").matches("(?i)true|yes|on"),
                    WebhookAddresses.shown(export, Address.WEBHOOK),
                    WebhookAddresses.shown(export, Address.HEARTBEAT));
        } catch (TidemarkException e) {
            return EMPTY;
        }
    }

    /** Whether saving it over {@code base} gives the scheduler something new to do. */
    boolean startsWork(ScheduleForm base) {
        return !paused && !(run + repair).isEmpty() && (base.paused || !times().equals(base.times()));
    }

    /**
     * Writes what differs from {@code base} into the file as it is now, so that no edit made elsewhere is lost.
     *
     * @return what the file then holds, which for an address is a reference
     */
    ScheduleForm save(ExportRef ref, ScheduleForm base, Workbench workbench) {
        Exports exports = workbench.exports();
        ScheduleForm current = read(exports.read(ref), ref);
        ScheduleForm wanted = rebase(base, current);
        if (!wanted.webhook.equals(current.webhook)) {
            workbench.webhooks().save(List.of(ref), Address.WEBHOOK, wanted.webhook, BulkEdits.Overrides.KEPT);
        }
        if (!wanted.heartbeat.equals(current.heartbeat)) {
            workbench.webhooks().save(List.of(ref), Address.HEARTBEAT, wanted.heartbeat, BulkEdits.Overrides.KEPT);
        }
        if (!wanted.times().equals(current.times())) {
            exports.save(
                    ref,
                    wanted.writeTimes(ExportText.of(exports.read(ref), ref)).text());
        }
        if (wanted.paused != current.paused) {
            workbench.exports().bulk(BulkEdits.Overrides.KEPT).pause(List.of(ref), wanted.paused);
        }
        return read(exports.read(ref), ref);
    }

    /** Keeps what was typed over {@code base}, and takes every other field from {@code saved}. */
    ScheduleForm rebase(ScheduleForm base, ScheduleForm saved) {
        Function<Function<ScheduleForm, String>, String> pick =
                field -> field.apply(field.apply(this).equals(field.apply(base)) ? saved : this);
        return new ScheduleForm(
                pick.apply(ScheduleForm::run),
                pick.apply(ScheduleForm::repair),
                pick.apply(ScheduleForm::zone),
                paused == base.paused ? saved.paused : paused,
                pick.apply(ScheduleForm::webhook),
                pick.apply(ScheduleForm::heartbeat));
    }

    private List<String> times() {
        return List.of(run, repair, zone);
    }

    private ExportText writeTimes(ExportText text) {
        return run.isEmpty() && repair.isEmpty()
                ? text.with(SCHEDULE, null)
                : text.with(RUN, run).with(REPAIR, repair).with(ZONE, zone);
    }
}
