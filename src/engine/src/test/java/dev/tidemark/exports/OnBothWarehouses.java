package dev.tidemark.exports;

import com.google.cloud.Timestamp;
import dev.tidemark.internal.spi.warehouse.Dialect;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Runs each test into DuckDB through a folder, and into the BigQuery stand-in through its bucket. */
@ParameterizedClass
@EnumSource(Rig.Into.class)
abstract class OnBothWarehouses {
    static final Instant T = Instant.parse("2025-06-01T12:00:00Z");

    @Parameter
    Rig.Into into;

    @TempDir
    Path folder;

    Rig rig;

    @BeforeEach
    void openRig(TestInfo test) {
        rig = new Rig(into, folder);
        takeTurn(test);
    }

    void takeTurn(TestInfo test) {
        WarehouseTurns.assumeTurnOf(into, test);
    }

    @AfterEach
    void closeRig() {
        rig.close();
    }

    static List<Object> row(Object... cells) {
        return Arrays.asList(cells);
    }

    static Timestamp stamp(Instant time) {
        return Timestamp.ofTimeSecondsAndNanos(time.getEpochSecond(), time.getNano());
    }

    /** A line of a source file with an id, a cursor {@code at} some minutes after {@link #T}, and further fields. */
    static String line(Object id, int minutes, String fields) {
        return "{'id':'" + id + "','at':'" + T.plus(Duration.ofMinutes(minutes)) + "'"
                + (fields.isEmpty() ? "" : "," + fields) + "}";
    }

    String quoted(String name) {
        return dialect().name(name);
    }

    Dialect dialect() {
        return into == Rig.Into.DUCKDB ? Dialect.DUCKDB : Dialect.BIGQUERY;
    }
}
