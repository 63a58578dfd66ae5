package dev.tidemark.desktop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.api.RunOptions;
import dev.tidemark.testkit.data.Orders;
import dev.tidemark.testkit.google.GoogleServer;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.schedules.Schedules;
import dev.tidemark.workbench.secrets.Keychain;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import javafx.scene.control.MenuButton;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class ScheduleWindowTest {
    @TempDir
    Path home;

    @Test
    @EnabledOnOs(OS.LINUX)
    void setsAScheduleAndInstallsTheScheduler() throws Exception {
        Desk desk = new Desk(home, Keychain.none());
        ExportRef export = desk.orders("orders", 3);
        Schedules schedules = desk.workbench().schedules();
        System.setProperty("tidemark.launcher", home.resolve("tidemark").toString());

        try (Pilot pilot = new Pilot(desk)) {
            pilot.click("Schedule");
            pilot.fill("#scheduleZone", "UTC");

            MenuButton usual = pilot.find("#runChoices", MenuButton.class);
            pilot.run(() -> usual.getItems().get(3).fire());
            pilot.see(", 06:00 UTC\n");
            pilot.click("#saveSchedule");
            pilot.see("06:00 UTC | 0 6 * * *");
            pilot.assertNamed();

            desk.systemctl("echo 'No user session' >&2; exit 1");
            pilot.click("#install");
            pilot.see("No user session");
            desk.systemctl("exit 0");
            pilot.click("#install");
            pilot.see("The scheduler is installed");
            assertThat(schedules.serviceFile()).startsWith(home).exists();
            pilot.click("#uninstall");
            pilot.see("The scheduler is not installed");
        } finally {
            System.clearProperty("tidemark.launcher");
        }

        assertThat(schedules.serviceFile()).doesNotExist();
        assertThat(desk.read(export)).contains("run: 0 6 * * *");
    }

    @Test
    void marksWhatIsOverdueOrFailedAndShowsARunOfAnotherMachine(@TempDir Path otherHome) throws Exception {
        GoogleServer.shared().reset();
        Desk desk = new Desk(home, Keychain.none());
        Desk other = new Desk(otherHome, Keychain.none());
        String yaml = """
                source: {type: file, path: '%s'}
                key: number
                destination: {connection: warehouse, table: %s}
                schedule: every 1h
                """;
        Path lines = desk.write("orders.jsonl", Orders.json(1) + "\n" + Orders.json(2) + "\n");
        desk.bigQuery("warehouse");
        other.bigQuery("warehouse");
        for (String name : List.of("cloud", "forgotten")) {
            Files.setLastModifiedTime(
                    desk.export(name, yaml.formatted(lines, name)).file(),
                    FileTime.from(Instant.now().minus(Duration.ofDays(2))));
        }
        other.workbench()
                .operations()
                .run(other.export("cloud", yaml.formatted(lines, "cloud")), RunOptions.DEFAULT, event -> {});
        desk.workbench()
                .operations()
                .run(desk.export("lost", yaml.formatted("gone.jsonl", "lost")), RunOptions.DEFAULT, event -> {});

        try (Pilot pilot = Pilot.atOverview(desk)) {
            pilot.seeTable("cloud", "Healthy", "2", "just now");
            pilot.see("cloud | just now | forgotten | Stale | lost | Failed");
            pilot.click("cloud");
            pilot.click("History");
            pilot.see("Other machines made 1 of the recent runs");
            pilot.click("Schedule");
            pilot.see("Last run | just now | 2 rows published");
            pilot.click("forgotten");
            pilot.see("Overdue since");
            pilot.click("#run");
            pilot.see("forgotten | just now");
        }
    }
}
