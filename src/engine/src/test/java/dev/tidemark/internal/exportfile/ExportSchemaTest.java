package dev.tidemark.internal.exportfile;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.internal.settings.key.Keys;
import dev.tidemark.internal.settings.key.Section;
import dev.tidemark.internal.settings.yaml.Setting;
import dev.tidemark.internal.spi.ConnectorType;
import dev.tidemark.internal.spi.ConnectorTypes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ExportSchemaTest {
    private static final Path SCHEMA = Path.of(System.getProperty("tidemark.root"), "docs/export.schema.json");

    @Test
    void theCommittedSchemaIsCurrent() throws IOException {
        if (Boolean.getBoolean("update")) {
            Files.writeString(SCHEMA, ExportSchema.text());
        }

        assertThat(SCHEMA).as("run this test with -Dupdate=true to write it").hasContent(ExportSchema.text());
    }

    @Test
    void everyDefaultCanBeReadAndEveryChoiceHasAName() {
        Section empty = new Section(Setting.parse("{}", SCHEMA, Map.of()).orElseThrow());
        Keys all = ConnectorTypes.all().stream()
                .map(ConnectorType::keys)
                .reduce(
                        FileKeys.ofExport(
                                        Keys.NONE,
                                        DestinationReader.keys(
                                                ConnectorTypes.destinations().get(0)))
                                .and(FileKeys.ofUnload()),
                        Keys::and);

        assertThat(all.flattened().map(Keys.Nested::key)).allSatisfy(key -> {
            assertThat(empty.find(key).isPresent()).as(key.name()).isEqualTo(key.fallback() != null);
            if (key.input() != null) {
                assertThat(key.input().choices())
                        .as(key.name())
                        .hasSameSizeAs(key.syntax().choices());
            }
        });
    }
}
