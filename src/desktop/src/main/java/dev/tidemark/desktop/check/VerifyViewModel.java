package dev.tidemark.desktop.check;

import dev.tidemark.api.RunEvent;
import dev.tidemark.api.VerifySummary;
import dev.tidemark.desktop.model.Launcher;
import dev.tidemark.desktop.model.RunQueue;
import dev.tidemark.desktop.model.RunStatus;
import dev.tidemark.desktop.model.StartGate;
import dev.tidemark.desktop.model.TrackedRun;
import dev.tidemark.desktop.model.Workspace;
import dev.tidemark.desktop.task.Background;
import dev.tidemark.workbench.editing.ExportRef;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import javafx.beans.binding.Bindings;
import javafx.beans.binding.BooleanBinding;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.value.ObservableValue;
import org.jspecify.annotations.Nullable;

/** A verification and the repair that may follow. One that costs money waits for a yes before it reads anything. */
public final class VerifyViewModel {
    private final ExportRef ref;
    private final Launcher launcher;
    private final RunQueue queue;
    private final Background background;
    private final StartGate gate;
    private final BooleanBinding canStart;
    private final ObjectProperty<@Nullable TrackedRun> run = new SimpleObjectProperty<>();
    private final ObservableValue<RunStatus> status = run.flatMap(TrackedRun::status);
    private final ObjectProperty<RunEvent.@Nullable Planned> quote = new SimpleObjectProperty<>();
    private final ObjectProperty<@Nullable VerifySummary> result = new SimpleObjectProperty<>();
    private CountDownLatch consent = new CountDownLatch(0);

    public VerifyViewModel(ExportRef ref, Workspace workspace, StartGate gate) {
        this.ref = ref;
        this.gate = gate;
        launcher = workspace.launcher();
        queue = workspace.queue();
        background = workspace.background();
        canStart = Bindings.createBooleanBinding(
                () -> workspace.board().active(ref).isEmpty(), workspace.board().changes());
        status.addListener((observable, before, now) -> {
            if (now != null && !now.state().isActive()) {
                quote.set(null);
                if (now.verification() != null) {
                    result.set(now.verification());
                }
            }
        });
    }

    public String export() {
        return ref.name();
    }

    /** False while the export has a run. The queue would hand that one back, to be shown and stopped from here. */
    public BooleanBinding canStart() {
        return canStart;
    }

    public void start() {
        if (!canStart.get()) {
            return;
        }
        CountDownLatch answer = new CountDownLatch(1);
        consent = answer;
        result.set(null);
        run.set(launcher.verify(ref, event -> {
            if (event instanceof RunEvent.Planned plan) {
                waitFor(answer, plan);
            }
        }));
    }

    public void watch(TrackedRun existing) {
        run.set(existing);
    }

    ObservableValue<RunStatus> status() {
        return status;
    }

    /** What the comparison would read and cost, while that waits for an answer. */
    ReadOnlyObjectProperty<RunEvent.@Nullable Planned> quote() {
        return quote;
    }

    /** Outlives a repair that failed, so that it can be tried again. */
    ReadOnlyObjectProperty<@Nullable VerifySummary> result() {
        return result;
    }

    void accept() {
        quote.set(null);
        consent.countDown();
    }

    void repair(boolean allowDeletes) {
        gate.pass(List.of(ref), () -> {
            if (canStart.get()) {
                run.set(launcher.repair(ref, allowDeletes));
            }
        });
    }

    boolean canStop() {
        return run.get() != null && run.get().canStop();
    }

    void stop() {
        queue.stop(run.get());
    }

    /** Work that was agreed to goes on in the table of runs. A question that nobody can answer any more must not. */
    void leave() {
        if (consent.getCount() > 0) {
            stop();
        }
    }

    private void waitFor(CountDownLatch answer, RunEvent.Planned plan) {
        if (plan.cost().dollars() == 0) {
            answer.countDown();
            return;
        }
        background.onWindow(() -> quote.set(plan));
        try {
            answer.await();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
