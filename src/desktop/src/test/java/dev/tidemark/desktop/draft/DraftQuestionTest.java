package dev.tidemark.desktop.draft;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.desktop.DeskTest;
import dev.tidemark.workbench.editing.ExportRef;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DraftQuestionTest extends DeskTest {
    @Test
    void namesTheUnsavedExportsAndWaitsForAYes() {
        List<ExportRef> files = Stream.of("a.yaml", "b.yaml", "c.yaml")
                .map(Path::of)
                .map(ExportRef::of)
                .toList();
        Drafts drafts = new Drafts();
        TabDrafts<String> settings = drafts.forTab("Settings");
        files.subList(1, 3).forEach(file -> settings.put(file, new Draft<>("saved", "typed")));
        drafts.forTab("Schedule").put(files.get(2), new Draft<>("saved", "typed"));
        Map<String, Runnable> asked = new HashMap<>();
        DraftQuestion gate = new DraftQuestion(
                drafts, loop.open(desk).exports(), (question, yes) -> asked.put(question.title(), yes));
        List<String> started = new ArrayList<>();

        gate.pass(files, () -> started.add("all"));
        gate.pass(files.subList(0, 1), () -> started.add("a"));
        loop.until(() -> !started.isEmpty());
        assertThat(asked).containsOnlyKeys("b (Settings), c (Settings, Schedule) have unsaved changes");

        asked.values().forEach(Runnable::run);
        loop.until(() -> started.size() == 2);
        assertThat(started).containsExactly("a", "all");
    }
}
