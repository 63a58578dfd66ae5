package dev.tidemark.desktop.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.api.Health;
import dev.tidemark.api.TableStatus;
import dev.tidemark.desktop.DeskTest;
import dev.tidemark.workbench.editing.ExportRef;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import org.junit.jupiter.api.Test;

class TableStatusesTest extends DeskTest {
    private final ObjectProperty<Instant> now = new SimpleObjectProperty<>(Instant.parse("2026-01-05T06:00:00Z"));
    private final List<String> asked = new CopyOnWriteArrayList<>();

    @Test
    void asksAgainOnlyWhereAnotherMachineMayHaveWrittenOrTheTableHasTurnedStale() {
        desk.bigQuery("warehouse");
        desk.orders("local", 1);
        desk.export("broken", "sauce: {}");
        desk.export(
                "shared",
                "source: {type: file, path: none.jsonl}\nkey: id\ndestination: {connection: warehouse, table: t}\n");
        ExportList exports = new ExportList(desk.workbench().exports(), loop.background());
        TableStatuses statuses = new TableStatuses(new FreshForAnHour(), exports.tables(), now, loop.background());

        exports.reload();
        loop.until(() -> statuses.known().get().size() == 2);
        for (Duration wait : List.of(Duration.ofSeconds(1), TableStatuses.KEPT, Duration.ofHours(1))) {
            now.set(now.get().plus(wait));
            loop.until(() -> !statuses.asking().get());
        }

        assertThat(asked).containsExactly("local", "shared", "shared", "local", "shared");
    }

    private final class FreshForAnHour implements TableStatuses.Reader {
        @Override
        public Map<ExportRef, TableStatus> cached() {
            return Map.of();
        }

        @Override
        public List<TableStatus> ask(List<ExportRef> tables) {
            Instant at = now.get();
            tables.forEach(ref -> asked.add(ref.name()));
            return tables.stream()
                    .map(ref -> new TableStatus(
                            ref.name(),
                            Health.OK,
                            null,
                            at,
                            at,
                            at,
                            null,
                            null,
                            at.plus(Duration.ofHours(1)),
                            false,
                            null,
                            List.of(),
                            null))
                    .toList();
        }
    }
}
