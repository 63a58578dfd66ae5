package dev.tidemark.desktop.schedule;

import dev.tidemark.api.TidemarkException;
import dev.tidemark.workbench.Workbench;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.editing.ExportText;
import dev.tidemark.workbench.schedules.WebhookAddresses;
import dev.tidemark.workbench.yaml.YamlText;
import java.util.List;
import java.util.function.Function;

/** What the Schedule tab's fields hold. A setting that the file lacks is empty. */
record ScheduleForm(String run, String repair, String zone, String webhook) {
    static final ScheduleForm EMPTY = new ScheduleForm("", "", "", "");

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
    }

    static ScheduleForm read(String text, ExportRef ref) {
        try {
            YamlText yaml = ExportText.of(text, ref).yaml();
            // A schedule may be written as its runs alone.
            return new ScheduleForm(
                    yaml.get(RUN).or(() -> yaml.get(SCHEDULE)).orElse(""),
                    yaml.get(REPAIR).orElse(""),
                    yaml.get(ZONE).orElse(""),
                    WebhookAddresses.shown(yaml));
        } catch (TidemarkException e) {
            return EMPTY;
        }
    }

    /**
     * Writes what differs from {@code base} into the file as it is now, so that no edit made elsewhere is lost.
     *
     * @return what the file then holds, which for a webhook's address is a reference
     */
    ScheduleForm save(ExportRef ref, ScheduleForm base, Workbench workbench) {
        ExportText text = ExportText.of(workbench.exports().read(ref), ref);
        ScheduleForm current = read(text.text(), ref);
        ScheduleForm wanted = rebase(base, current);
        if (!wanted.times().equals(current.times())) {
            text = wanted.writeTimes(text);
        }
        if (wanted.webhook.equals(current.webhook)) {
            workbench.exports().save(ref, text.text());
        } else {
            text = workbench.webhooks().save(ref, text, wanted.webhook);
        }
        return read(text.text(), ref);
    }

    /** Keeps what was typed over {@code base}, and takes every other field from {@code saved}. */
    ScheduleForm rebase(ScheduleForm base, ScheduleForm saved) {
        Function<Function<ScheduleForm, String>, String> pick =
                field -> field.apply(field.apply(this).equals(field.apply(base)) ? saved : this);
        return new ScheduleForm(
                pick.apply(ScheduleForm::run),
                pick.apply(ScheduleForm::repair),
                pick.apply(ScheduleForm::zone),
                pick.apply(ScheduleForm::webhook));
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
