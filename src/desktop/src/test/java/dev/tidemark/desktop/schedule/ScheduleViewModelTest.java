package dev.tidemark.desktop.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.desktop.Desk;
import dev.tidemark.desktop.DeskTest;
import dev.tidemark.desktop.draft.Drafts;
import dev.tidemark.desktop.frame.Closing;
import dev.tidemark.desktop.model.Workspace;
import dev.tidemark.desktop.ui.Dialogs;
import dev.tidemark.testkit.google.GoogleServer;
import dev.tidemark.workbench.editing.ExportOutline;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.secrets.Keychain;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ScheduleViewModelTest extends DeskTest {
    private final Drafts drafts = new Drafts();
    private final List<String> asked = new ArrayList<>();

    @Test
    void foreseesAsItIsTypedAndSavesOnlyWhatIsSound() {
        ExportRef export = desk.orders("orders", 1);
        String before = desk.read(export);
        ScheduleViewModel model = new ScheduleViewModel(loop.open(desk), drafts, this::agree);

        model.run().set("mornings");
        assertThat(model.outlook().get().runs().error()).contains("every 15m");
        assertThat(model.canSave().get()).isFalse();
        model.run().set("30 6 * * MON");
        model.zone().set("Tokio");
        assertThat(model.outlook().get().zoneError()).contains("time zone");
        assertThat(model.canSave().get()).isFalse();
        model.zone().set("Asia/Tokyo");
        assertThat(model.outlook().get().runs().times()).hasSize(4).allMatch(time -> time.matches("Mon .*, 06:30 JST"));
        assertThat(desk.read(export)).isEqualTo(before);

        save(model);
        assertThat(desk.read(export)).isEqualTo(before + "schedule:\n  run: 30 6 * * MON\n  zone: Asia/Tokyo\n");
        loop.until(() -> model.punctuality().get().next().figure().endsWith("21:30 UTC"));

        model.run().set("");
        save(model);
        assertThat(desk.read(export)).isEqualTo(before);
    }

    @Test
    void aScheduleOfOneLineKeepsItsRunsWhenRepairsAreAdded() {
        ExportRef export = desk.export("orders", desk.read(desk.orders("orders", 1)) + "schedule: every 1h\n");
        ScheduleViewModel model = new ScheduleViewModel(loop.open(desk), drafts, this::agree);

        model.repair().set("*/30 3 * * SUN");
        save(model);

        assertThat(desk.workbench().exports().describe(export).outline().schedule())
                .isEqualTo(new ExportOutline.Timetable("every 1h", "*/30 3 * * SUN", null));
    }

    @Test
    void warnsOfAnUnloadThatWouldFindItsOwnFiles() {
        desk.export("out", """
                source: {type: bigquery, parentProject: demo-tidemark, table: raw.orders, credentials: none, endpoint: '%s'}
                destination: {type: files, uri: out}
                schedule: every 1h
                """.formatted(GoogleServer.shared().endpoint()));
        ScheduleViewModel model = new ScheduleViewModel(loop.open(desk), drafts, this::agree);

        assertThat(model.offersRepair().getValue()).isFalse();
        assertThat(model.punctuality().get().warning().advice()).contains("{date}");
    }

    @Test
    void aDraftOutlastsALookAtAnotherExportAndHoldsUpClosing() {
        ExportRef export = desk.orders("orders", 1);
        Workspace workspace = loop.open(desk);
        ScheduleViewModel model = new ScheduleViewModel(workspace, drafts, this::agree);
        List<String> heard = new ArrayList<>();
        Closing closing = new Closing(
                workspace.queue(), drafts, (question, yes) -> heard.add(question.detail()), () -> heard.add("closed"));

        model.run().set("every 2h");
        select(workspace, desk.orders("other", 1));
        assertThat(model.run().get()).isEmpty();
        closing.request();

        desk.export("orders", desk.read(export) + "schedule: {run: every 1h, repair: weekly}\n");
        select(workspace, export);
        assertThat(model.run().get()).isEqualTo("every 2h");
        assertThat(model.repair().get()).isEqualTo("weekly");
        save(model);
        model.zone().set("UTC");
        model.revert();
        closing.request();

        assertThat(heard).containsExactly("Quitting discards your changes to orders (Schedule).", "closed");
    }

    @Test
    void aWebhooksAddressGoesToAnEntryOfTheKeychainThatNoOtherExportUses(@TempDir Path home) {
        Keychain keychain = Keychain.inMemory();
        desk = new Desk(home, keychain);
        String plain = desk.read(desk.orders("orders", 1)) + "schedule: every 1h\n";
        ExportRef export = desk.export("orders", plain);
        ScheduleViewModel model = new ScheduleViewModel(loop.open(desk), drafts, this::agree);

        model.webhook().set("chat.example/token");
        assertThat(model.webhookError().get()).contains("https://");
        assertThat(model.canSave().get()).isFalse();
        for (String address : List.of("https://chat.example/first", "https://chat.example/second")) {
            model.webhook().set(address);
            save(model);
            assertThat(keychain.read("orders.webhook")).contains(address);
            assertThat(model.webhook().get()).isEqualTo("${keychain:orders.webhook}");
            assertThat(desk.read(export)).contains("${keychain:orders.webhook}").doesNotContain("chat.example");
        }

        desk.export("orders2", desk.read(export));
        model.webhook().set("https://chat.example/third");
        save(model);
        assertThat(keychain.read("orders-2.webhook")).contains("https://chat.example/third");
        model.webhook().set("");
        save(model);

        assertThat(desk.read(export)).isEqualTo(plain);
        assertThat(keychain.read("orders-2.webhook")).isEmpty();
        assertThat(keychain.read("orders.webhook")).contains("https://chat.example/second");
        assertThat(drafts.files()).isEmpty();
    }

    @Test
    void withNoKeychainAWebhookMustBeAReference(@TempDir Path home) {
        desk = new Desk(home, Keychain.none());
        ExportRef export =
                desk.export("orders", desk.read(desk.orders("orders", 1)) + "webhook: https://chat.example/old\n");
        ScheduleViewModel model = new ScheduleViewModel(loop.open(desk), drafts, this::agree);
        assertThat(model.webhook().get()).matches("•+");
        model.run().set("every 1h");
        save(model);

        model.webhook().set("https://chat.example/new");
        model.save();
        loop.until(() -> model.problem().get() != null);
        assertThat(model.problem().get().remedy()).contains("${file:PATH}");
        assertThat(desk.read(export)).contains("webhook: https://chat.example/old");

        model.webhook().set("${env:HOOK}");
        save(model);
        assertThat(desk.read(export)).contains("${env:HOOK}").doesNotContain("chat.example");
    }

    @Test
    void saysOnSavingWhichSecretsTheSchedulerWillLack(@TempDir Path home) {
        desk = new Desk(home, Keychain.none());
        desk.workbench().vault().keep("pepper", "held in this process alone");
        desk.export("orders", desk.read(desk.orders("orders", 1)) + """
                fields: {hash: [currency], hashKey: '${keychain:pepper}'}
                webhook: ${env:HOOK}  # once ${keychain:old}
                """);
        ScheduleViewModel model = new ScheduleViewModel(loop.open(desk), drafts, this::agree);

        model.run().set("every 1h");
        save(model);
        model.paused().set(true);
        save(model);

        assertThat(asked)
                .singleElement()
                .asString()
                .contains("pepper is in no keychain", "variable HOOK")
                .doesNotContain("old ");
    }

    private void agree(Dialogs.Question question, Runnable yes) {
        asked.add(question.detail());
        yes.run();
    }

    private void select(Workspace workspace, ExportRef file) {
        workspace.exports().select(file);
        loop.until(() -> workspace.exports().open().get().ref().equals(file));
    }

    private void save(ScheduleViewModel model) {
        assertThat(model.canSave().get()).isTrue();
        model.save();
        loop.until(() -> !model.changed().get());
    }
}
