package dev.tidemark.internal.exportfile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.home.Home;
import dev.tidemark.internal.settings.Export;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;

/** An export file in a folder of its own, beside an empty home. */
abstract class ReaderFixture {
    static final String SOURCE = "source: {type: firestore, project: shop, collection: orders}\n";
    static final String DESTINATION = "destination: {type: duckdb, path: shop.duckdb, table: orders}\n";
    static final String MINIMAL = SOURCE + DESTINATION;

    final Map<String, String> environment = new HashMap<>();

    @TempDir
    Path folder;

    Path file() {
        return folder.resolve("orders.yaml");
    }

    Home home() {
        return new Home(folder.resolve("home"));
    }

    ExportReader reader() {
        return new ExportReader(home(), environment);
    }

    Export read(String yaml) {
        return reader().read(yaml, file());
    }

    void connections(String yaml) throws IOException {
        Files.createDirectories(home().folder());
        Files.writeString(home().connections(), yaml);
    }

    /** The message, with the folder left out of its paths. */
    String refusal(String yaml) {
        return refusal(() -> read(yaml));
    }

    String refusal(Runnable reading) {
        TidemarkException refusal = catchThrowableOfType(TidemarkException.class, reading::run);
        assertThat(refusal).as("the refusal").isNotNull();
        assertThat(refusal.kind()).isEqualTo(TidemarkException.Kind.NEEDS_FIX);
        assertThat(refusal.remedy()).isNotBlank();
        return refusal.getMessage().replace(folder + File.separator, "");
    }

    static List<FieldPath> paths(String... paths) {
        return Stream.of(paths).map(FieldPath::parse).toList();
    }
}
