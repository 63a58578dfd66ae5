package dev.tidemark.workbench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.workbench.demo.Demo;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class DemoTest extends WorkbenchFixture {
    @Test
    void aDeletedExportCostsNoTables() throws IOException {
        Demo demo = workbench.demo();
        Path export = demo.open().get(1).file();
        Path tables = Files.createFile(home.resolve("demo/tables.duckdb"));
        Files.delete(export);

        demo.change();
        assertThat(tables).exists();
        assertThat(export).doesNotExist();

        demo.open();
        assertThat(tables).exists();
        assertThat(export).exists();
    }
}
