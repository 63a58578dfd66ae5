package dev.tidemark.workbench.schedules;

import dev.tidemark.internal.service.Task;
import dev.tidemark.internal.settings.Schedule;
import dev.tidemark.workbench.editing.ExportRef;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the scheduler owes one export, or a file of many for its part.
 *
 * @param schedule for a file of many, that of a member with no override
 * @param tasks none while it is paused
 * @param follower null unless it is to be followed; otherwise a token that stays the same until its settings change
 */
record Duty(
        ExportRef ref,
        Schedule schedule,
        boolean paused,
        List<Task> tasks,
        @Nullable Object follower) {
    /** Whether it is the refreshing of a file of many, which has no table. */
    boolean isOfMany() {
        return tasks.stream().anyMatch(task -> task.kind() == Task.Kind.REFRESH);
    }
}
