package dev.tidemark.internal.connector.duckdb;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.internal.connector.duckdb.Instance.Budget;
import java.nio.file.Path;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InstanceTest {
    private static final Budget SMALL = new Budget(32, 1);

    @Test
    void canBeUsedAgainOnlyUntilItHasSpilled(@TempDir Path folder) throws SQLException {
        try (Instance instance = new Instance()) {
            try (DuckSession session = instance.session(SMALL, folder.resolve("first"))) {
                assertThat(Instance.releaseSpillFolder(session)).isTrue();
            }
            try (DuckSession session = instance.session(SMALL, folder.resolve("second"))) {
                session.execute("CREATE TEMP TABLE large AS SELECT hash(range) AS n FROM range(8000000)");

                assertThat(folder.resolve("second")).exists();
                assertThat(Instance.releaseSpillFolder(session)).isFalse();
            }
        }
    }
}
