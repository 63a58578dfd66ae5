package dev.tidemark.desktop;

import static java.util.stream.Collectors.joining;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.tidemark.api.Cost;
import dev.tidemark.api.Preview;
import dev.tidemark.api.RunEvent;
import dev.tidemark.api.RunOptions;
import dev.tidemark.desktop.model.RunState;
import dev.tidemark.desktop.model.RunStatus;
import dev.tidemark.desktop.model.TrackedRun;
import dev.tidemark.desktop.overview.OverviewTable;
import dev.tidemark.testkit.data.Orders;
import dev.tidemark.testkit.firestore.FirestoreServer;
import dev.tidemark.testkit.firestore.Project;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.history.RunRecord;
import dev.tidemark.workbench.secrets.Keychain;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javafx.application.Platform;
import javafx.beans.InvalidationListener;
import javafx.scene.Node;
import javafx.scene.Scene;
import javafx.scene.control.TableView;
import javafx.scene.control.TreeView;
import javafx.scene.control.skin.VirtualFlow;
import javafx.stage.Window;
import org.testfx.util.WaitForAsyncUtils;

/** The time to a usable window, and how long its thread leaves an event waiting. See {@code src/desktop/drive}. */
public final class WindowBenchmark {
    private static final int MANY = 2_000;
    private static final int BATCHES = 5_000;
    private static final int STARTS = 3;
    private static final int EXPORTS = 500;
    private static final int RUNS = 20;

    private final Pilot pilot;
    private final AtomicLong longest = new AtomicLong();
    private final AtomicLong longestComputed = new AtomicLong();
    private long computed;

    private WindowBenchmark(Pilot pilot) {
        this.pilot = pilot;
    }

    /** @param arguments an empty home */
    public static void main(String[] arguments) throws Exception {
        Thread.currentThread().setUncaughtExceptionHandler((thread, failure) -> {
            failure.printStackTrace();
            System.exit(1);
        });
        Desk desk = new Desk(Path.of(arguments[0]), Keychain.inMemory());
        fill(desk);
        System.out.println("From the JVM's start to the window, and to its overview of 500 exports:");
        for (int start = 0; start < STARTS; start++) {
            Process window = OtherProcess.start(desk, Start.class, "");
            System.out.print(new String(window.getInputStream().readAllBytes(), StandardCharsets.UTF_8));
        }

        Project project = FirestoreServer.shared().project("demo-many");
        IntStream.range(0, MANY).forEach(number -> project.generateOrders("c" + (10_000 + number), 1));
        desk.firestore("many", "demo-many");
        ExportRef wide = desk.orders("a-wide", 0);
        desk.lines("a-wide", IntStream.range(0, 20).mapToObj(WindowBenchmark::wideDocument));
        try (Pilot pilot = Pilot.atOverview(desk)) {
            new WindowBenchmark(pilot).measure(wide);
        }
        System.exit(0);
    }

    /** Scheduled exports with twenty runs each. They share one table, so that making them takes one table's runs. */
    private static void fill(Desk desk) {
        ExportRef first = desk.orders("orders0", 100);
        IntStream.range(0, RUNS)
                .forEach(run -> desk.workbench().operations().run(first, RunOptions.DEFAULT, event -> {}));
        String text = desk.read(first) + "schedule: every 1h\n";
        List<ExportRef> all = IntStream.range(0, EXPORTS)
                .mapToObj(number -> desk.export("orders" + number, text))
                .toList();
        desk.workbench().statuses().read(all, null, (ref, status) -> {});
    }

    private void measure(ExportRef wide) {
        pilot.seeTable("a-wide");
        Future<?> heartbeat = Executors.newSingleThreadScheduledExecutor()
                .scheduleAtFixedRate(this::beat, 0, 5, TimeUnit.MILLISECONDS);
        for (String round : List.of("first time", "again")) {
            System.out.println("Longest stall, " + round + ", by the clock and in the thread's own processor time:");
            step("watch the overview of 500 exports", () -> {
                pilot.run(() -> pilot.workspace().navigation().overview());
                pilot.run(pilot.workspace().statuses()::askAll);
                pilot.until(
                        "the answers",
                        () -> !pilot.workspace().statuses().asking().get());
            });
            step("scroll, sort and filter it", () -> {
                scroll("#summaries");
                List.of("Source", "Last check", "Last check", "Last check").forEach(pilot::click);
                List.of("o", "orders1", "orders12", "").forEach(words -> type("#tableSearch", words));
            });
            step("select all 500, and queue them", () -> {
                TableView<?> table = pilot.find("#summaries", TableView.class);
                pilot.run(() -> table.getSelectionModel().selectAll());
                pilot.see("501 selected");
                pilot.click("Run");
                pilot.see("queued");
                pilot.click("Stop");
                pilot.until(
                        "the runs to end",
                        () -> !pilot.workspace().queue().busy().get());
                pilot.run(() -> table.getSelectionModel().clearSelection());
                pilot.run(pilot.workspace().board()::clearEnded);
            });
            step("open an export", () -> {
                pilot.run(() -> pilot.workspace().exports().select(wide));
                pilot.see("Documents to read");
            });
            step("list 2,000 collections", () -> {
                TreeView<?> tree = pilot.find("#sources", TreeView.class);
                pilot.run(() -> tree.getTreeItem(0).setExpanded(true));
                pilot.see("c10000");
            });
            step("scroll, search and tick them", () -> {
                scroll("#sources");
                List.of("c", "c1", "c11", "").forEach(words -> type("#search", words));
                pilot.tick("many");
                pilot.see("Export 2,000 ticked");
                pilot.tick("many");
            });
            step("open a schema of 2,000 columns", () -> {
                pilot.click("Schema");
                pilot.see("Source field");
            });
            step("scroll and search it", () -> {
                scroll("#fields");
                List.of("f", "fi", "field1", "").forEach(words -> type("#fieldSearch", words));
            });
            step("open its sample rows", () -> {
                pilot.click("Data");
                pilot.click("Next run");
                pilot.see("field1000");
            });
            pilot.click("Plan");
            step("watch and scroll 5,000 batches", () -> {
                TrackedRun run = pilot.get(() -> pilot.workspace()
                        .queue()
                        .submit(
                                new TrackedRun(wide, RunRecord.Kind.RUN, RunOptions.DEFAULT, true),
                                WindowBenchmark::pretendToRun));
                pilot.seeRow("Batch 1", "Loaded");
                scroll("#runs");
                pilot.until("the end", () -> !run.state().isActive());
            });
        }
        heartbeat.cancel(false);
    }

    private void step(String name, Runnable action) {
        WaitForAsyncUtils.waitForFxEvents(50);
        longest.set(0);
        longestComputed.set(0);
        action.run();
        WaitForAsyncUtils.waitForFxEvents(20);
        System.out.printf(
                Locale.ROOT,
                "  %-34s %5d ms %5d ms%n",
                name,
                TimeUnit.NANOSECONDS.toMillis(longest.get()),
                TimeUnit.NANOSECONDS.toMillis(longestComputed.get()));
    }

    private void beat() {
        long sent = System.nanoTime();
        Platform.runLater(() -> {
            longest.accumulateAndGet(System.nanoTime() - sent, Math::max);
            long before = computed;
            computed = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
            longestComputed.accumulateAndGet(computed - before, Math::max);
        });
    }

    private void type(String field, String words) {
        pilot.fill(field, words);
        WaitForAsyncUtils.waitForFxEvents(5);
    }

    private void scroll(String view) {
        Node rows = pilot.find(view, Node.class);
        for (int page = 1; page <= 30; page++) {
            double position = page % 30 / 29.0;
            pilot.run(() -> ((VirtualFlow<?>) rows.lookup(".virtual-flow")).setPosition(position));
            WaitForAsyncUtils.waitForFxEvents(3);
        }
    }

    private static String wideDocument(int number) {
        return IntStream.range(0, MANY - 2)
                .mapToObj(field -> "\"field" + field + "\": " + field)
                .collect(joining(
                        ", ",
                        "{\"number\": " + number + ", \"updatedAt\": \"" + Orders.updatedAt(number) + "\", ",
                        "}"));
    }

    /** Events as the engine sends them, but a thousand batches a second. */
    private static RunStatus pretendToRun(Consumer<RunEvent> events) {
        List<Preview.Batch> batches = IntStream.rangeClosed(1, BATCHES)
                .mapToObj(number -> new Preview.Batch(number, "", 100, 100, null, null))
                .toList();
        events.accept(new RunEvent.Planned(false, 100L * BATCHES, batches, new Cost(0, 0, 0)));
        events.accept(new RunEvent.StageChanged(RunEvent.Stage.READING));
        for (Preview.Batch batch : batches) {
            Stream.of(RunEvent.BatchStage.values())
                    .forEach(stage -> events.accept(new RunEvent.BatchChanged(batch.number(), stage, 100, 100)));
            Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(1));
        }
        return new RunStatus(RunState.STOPPED, null, null, null, null);
    }

    /** The real application, which prints its age when the window is there, and when the overview has every table's health. */
    public static final class Start {
        private Start() {}

        public static void main(String[] arguments) {
            Window.getWindows().addListener((InvalidationListener) windows -> {
                Scene scene = Window.getWindows().get(0).getScene();
                long shown = ManagementFactory.getRuntimeMXBean().getUptime();
                scene.addPostLayoutPulseListener(() -> {
                    if (scene.lookup("#summaries") instanceof OverviewTable table
                            && table.getItems().stream()
                                            .filter(row -> row.get().status() != null)
                                            .count()
                                    == EXPORTS) {
                        System.out.printf(
                                Locale.ROOT,
                                "  %d ms and %d ms, with %d ms of processor time in all threads%n",
                                shown,
                                ManagementFactory.getRuntimeMXBean().getUptime(),
                                ProcessHandle.current()
                                        .info()
                                        .totalCpuDuration()
                                        .orElseThrow()
                                        .toMillis());
                        Runtime.getRuntime().halt(0);
                    }
                });
            });
            Desktop.open(false);
        }
    }
}
