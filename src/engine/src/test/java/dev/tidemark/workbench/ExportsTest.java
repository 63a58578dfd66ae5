package dev.tidemark.workbench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.tidemark.api.RunOptions;
import dev.tidemark.workbench.connections.Connection;
import dev.tidemark.workbench.editing.ExportFile;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.editing.NewExports;
import dev.tidemark.workbench.history.RunRecord;
import dev.tidemark.workbench.text.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;

class ExportsTest extends WorkbenchFixture {
    private Connection source;

    @BeforeEach
    void connect() {
        workbench.connections().save(null, LOCAL);
        source = workbench.connections().save(null, search("es", "x"));
    }

    @Test
    void givesEachEntryAFileAndATableOfItsOwn() {
        create(source, "logs-*", "LOGS", "şehir: #1", "../../etc", "*");

        assertThat(workbench.exports().list())
                .extracting(
                        ExportFile::name,
                        file -> file.outline().source(),
                        file -> file.outline().table())
                .containsExactly(
                        tuple("documents", "Elasticsearch *", "documents"),
                        tuple("etc", "Elasticsearch ../../etc", "etc"),
                        tuple("logs", "Elasticsearch logs-*", "logs"),
                        tuple("LOGS_2", "Elasticsearch LOGS", "LOGS_2"),
                        tuple("sehir_1", "Elasticsearch şehir: #1", "sehir_1"));
    }

    @Test
    void keepsAFileThatAlreadyExportsTheEntry() throws IOException {
        Path file = create(source, "logs").get(0).file();
        String edited = Files.readString(file) + "readers: 2\n";
        workbench.exports().save(ExportRef.of(file), edited);

        assertThat(create(source, "logs")).containsExactly(new NewExports.Created("logs", file, false));
        assertThat(file).hasContent(edited);
    }

    @Test
    void savesNoBrokenExportAndListsOneWithItsProblem() throws IOException {
        Path file = create(source, "logs").get(0).file();
        String text = Files.readString(file);

        assertThatThrownBy(() -> workbench.exports().save(ExportRef.of(file), text + "reders: 2"))
                .hasMessageContaining("readers?");
        assertThat(file).hasContent(text);

        Files.writeString(file, text + "reders: 2");
        assertThat(workbench.exports().list().get(0).problem().problem()).contains("reders is not a known key");
    }

    @Test
    void findsAnExportByNameOrPath() {
        Path file = create(source, "logs").get(0).file();

        assertThat(Stream.of("logs", "logs.yaml", file.toString()).map(workbench.exports()::find))
                .containsOnly(ExportRef.of(file));
        assertThatThrownBy(() -> workbench.exports().find("lgs")).hasMessageEndingWith("Did you mean logs?");
    }

    @Test
    void writesCommandsInWhichNamesStayText() {
        RunOptions options = RunOptions.DEFAULT.withSince("2025-01-01 12:00").withRestart(true);

        assertThat(Shell.POSIX.run(null, "-it's $(x)", options))
                .isEqualTo("tidemark run '--since=2025-01-01 12:00' --restart -- '-it'\\''s $(x)'");
        assertThat(Shell.POWERSHELL.run(Path.of("a b"), "it's", RunOptions.DEFAULT))
                .isEqualTo("$env:TIDEMARK_HOME = 'a b'; tidemark run 'it''s'");
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void keepsAllThatItWritesPrivate() throws IOException {
        workbench.history().begin(create(source, "logs").get(0).ref(), RunRecord.Kind.RUN, RunOptions.DEFAULT);
        workbench.demo().create();

        try (Stream<Path> files = Files.walk(home)) {
            assertThat(files)
                    .contains(
                            home.resolve("history.db"),
                            home.resolve("connections.yaml"),
                            home.resolve("exports/logs.yaml"))
                    .allSatisfy(file -> assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                            .as("%s", file)
                            .endsWith("------"));
        }
    }
}
