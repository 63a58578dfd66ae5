package dev.tidemark.testkit.benchmark;

import dev.tidemark.testkit.firestore.Churn;
import dev.tidemark.testkit.firestore.FirestoreServer;
import dev.tidemark.testkit.firestore.Project;
import dev.tidemark.testkit.google.Bill;
import dev.tidemark.testkit.google.Call;
import dev.tidemark.testkit.google.GoogleServer;
import java.io.IOException;
import java.util.List;

/**
 * What a busy collection costs on its thirtieth day, and what it takes of a project's quotas. The table and each hour's
 * changes are a thousandth of their real size, and the stand-in's bill is scaled back up before the minimums apply. An hour
 * is one fold. Each brings a new field, which makes the follower start a tail as it otherwise does once an hour.
 */
final class FollowBill {
    private static final int SCALE = 1_000;
    private static final int CHANGES_AN_HOUR = 10 * 3_600 / SCALE;
    private static final int HOURS = 3;
    private static final long MERGED_BYTES = 10_000_000_000L;

    private static final int STREAMS_AN_HOUR = 10_000;
    private static final int LOADS_A_DAY = 100_000;

    /** In a region. The multi-regions allow four times as many. */
    private static final int CONNECTIONS = 5_000;

    private final Rig rig;
    private final GoogleServer google = GoogleServer.shared();

    FollowBill(Rig rig) {
        this.rig = rig;
    }

    void measure() throws IOException {
        measure("append", 30 * 24 * CHANGES_AN_HOUR, 0.05);
        measure("merge", (int) (MERGED_BYTES / 1_000 / SCALE), 2);
    }

    private void measure(String mode, int rows, double target) throws IOException {
        google.reset();
        google.setRealRateWindows(true);
        try (FirestoreServer server = FirestoreServer.start(0)) {
            Project project = server.project(Origin.PROJECT);
            Churn churn = project.untidyChurn(Origin.NAME, rows);
            churn.commit(rows);
            try (FollowProcess follower = new FollowProcess(rig, server, List.of(Origin.NAME), mode, "5s")) {
                follower.await("the listener", () -> project.openListeners() > 0);
                // The start has costs of its own, such as a count, which a day of following does not.
                hour(0, churn, follower);
                google.clearBill();
                google.clearRequests();
                for (int hour = 1; hour <= HOURS; hour++) {
                    hour(hour, churn, follower);
                }
                report(mode, target);
            }
        }
    }

    private void hour(int number, Churn churn, FollowProcess follower) throws IOException {
        churn.addField("flag" + number);
        churn.commit(CHANGES_AN_HOUR);
        follower.await("a fold", () -> LagProbe.newest(Origin.NAME) == LagProbe.lastWritten(churn));
        follower.awaitRest();
    }

    private void report(String mode, double target) {
        // The state is one row, however large the table.
        Bill bill = google.bill().scaled(SCALE, table -> !table.equals("raw._tidemark_" + Origin.NAME));
        Report.line(
                "  Mode %s on %.1f GB. The statements of the last hour, with the MB billed:",
                mode, (double) google.tableBytes("raw", Origin.NAME) * SCALE / 1e9);
        List<Bill.Charge> charges = bill.charges();
        for (Bill.Charge charge : charges.subList(charges.size() - charges.size() / HOURS, charges.size())) {
            Report.line(
                    "    %,9.0f  %.90s",
                    (double) charge.billed() / 1e6,
                    charge.sql().replaceAll("\\s+", " ").replace(GoogleServer.PROJECT + ".raw.", ""));
        }
        Report.line(
                "  %.2f GB queried and %.2f GB streamed a day",
                perDay((double) bill.bytesBilled()) / 1e9, perDay((double) bill.streamedBytes()) / 1e9);
        Report.atMost("cents a day", perDay(bill.dollars()) * 100, target * 100);

        double loads = perDay(calls(Call.LOAD));
        double streams = perDay(calls(Call.CREATE_WRITE_STREAM));
        Report.line(
                "  A day takes %.0f load jobs, %.0f query jobs and %.0f write streams",
                loads, perDay(calls(Call.QUERY)), streams);
        // A follower has two connections while it moves to a new tail.
        double collections = Math.min(CONNECTIONS / 2.0, Math.min(LOADS_A_DAY / loads, 24 * STREAMS_AN_HOUR / streams));
        Report.atLeast("such collections within a project's quotas", collections, 1_000);
    }

    private double calls(Call call) {
        return (double) google.requests().stream()
                .filter(request -> request.call() == call)
                .count();
    }

    private static double perDay(double measured) {
        return measured * 24 / HOURS;
    }
}
