package dev.tidemark.workbench.operations;

import dev.tidemark.api.RunEvent;
import dev.tidemark.api.RunOptions;
import dev.tidemark.api.RunSummary;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.api.VerifySummary;
import dev.tidemark.internal.settings.Job;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.history.History;
import dev.tidemark.workbench.history.Recording;
import dev.tidemark.workbench.history.RunRecord;
import dev.tidemark.workbench.status.LoggedWork;
import dev.tidemark.workbench.status.Monitor;
import dev.tidemark.workbench.status.Subject;
import dev.tidemark.workbench.status.Subjects;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Enters a run, a follower, a verification or a repair in this machine's history and in the table's logbook. */
public record RecordedWork(History history, Subjects subjects, Monitor monitor) {
    interface Work<T> {
        T perform(Job job, LoggedWork logged, Consumer<RunEvent> events);
    }

    RunSummary run(
            ExportRef ref,
            Supplier<Job> reading,
            RunRecord.Kind kind,
            RunOptions options,
            Consumer<RunEvent> listener,
            Work<RunSummary> work) {
        Job job = read(ref, reading, kind, listener);
        try (Recording recording = Recording.start(history, ref, kind, options, listener)) {
            RunSummary summary = recording.inViewOfHistory(perform(ref, job, kind, recording, work));
            recording.finish(summary);
            return summary;
        }
    }

    VerifySummary compare(
            ExportRef ref,
            Supplier<Job> reading,
            RunRecord.Kind kind,
            RunOptions options,
            Consumer<RunEvent> listener,
            Work<VerifySummary> work) {
        Job job = read(ref, reading, kind, listener).asExport();
        try (Recording recording = Recording.start(history, ref, kind, options, listener)) {
            VerifySummary summary = perform(ref, job, kind, recording, work);
            recording.finish(summary);
            return summary;
        }
    }

    /** A mistake in the file is a failure like any other, and is heard of as far as the file can still be read. */
    private Job read(ExportRef ref, Supplier<Job> reading, RunRecord.Kind kind, Consumer<RunEvent> listener) {
        try {
            return reading.get();
        } catch (TidemarkException e) {
            subjects.toBlame(ref).ifPresent(subject -> monitor.failed(subject, kind.past(), e, listener));
            throw e;
        }
    }

    private <T> T perform(ExportRef ref, Job job, RunRecord.Kind kind, Recording recording, Work<T> work) {
        return recording.watch(() -> monitor.watch(
                Subject.of(ref, job), kind.past(), recording, (logged, events) -> work.perform(job, logged, events)));
    }
}
