package dev.tidemark.exports;

import static dev.tidemark.exports.OnBothWarehouses.T;
import static dev.tidemark.exports.OnBothWarehouses.stamp;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.cloud.firestore.Firestore;
import com.google.common.util.concurrent.Futures;
import dev.tidemark.internal.document.ColumnType;
import dev.tidemark.internal.schema.Column;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Pins the SQL on which "exactly once" rests, so that a change to it is seen and read. After a change that is meant, run
 * with {@code -Dgolden.update=true} and read the difference.
 */
class GoldenSqlTest {
    private final StringBuilder sent = new StringBuilder();

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            append   | mode: append     | cursor: at
            merge    | mode: merge      | cursor: at
            keyed    | mode: append     | cursor: at;key: n
            adopted  | mode: append     | cursor: at;key: n;deletes: apply
            firebase | layout: firebase | cursor: at
            """)
    void isWhatWasLastRead(String name, String destination, String settings, @TempDir Path folder) throws IOException {
        try (Rig rig = new Rig(Rig.Into.BIGQUERY, folder, "golden_" + name)) {
            Firestore firestore = rig.firestore("orders");
            rig.destination = destination;
            rig.settings = settings.replace(';', '\n');
            if (name.equals("adopted")) {
                rig.create(Column.of("n", ColumnType.INT64), Column.of("at", ColumnType.TIMESTAMP));
                rig.execute("INSERT INTO orders VALUES (1, TIMESTAMP '2025-01-01')");
            }
            for (int n = 1; n <= 3; n++) {
                rig.set("orders/o" + n, Map.of("n", n, "at", stamp(T)));
            }
            rig.set("orders/o5", Map.of("n", 5, "at", stamp(T)));
            rig.run(recording("first run"));
            rig.set("orders/o4", Map.of("n", 4, "at", stamp(T.plusSeconds(60))));
            rig.run(recording("later run"));
            Futures.getUnchecked(firestore.document("orders/o5").delete());
            rig.run(recording("run that finds a delete"));
            Futures.getUnchecked(firestore.document("orders/o2").delete());
            rig.engine("home", recording("repair")).repair(false, event -> {});
            HandFollower follower = new HandFollower(rig, firestore, recording("flush"));
            follower.flush(follower.set("orders/o1", Map.of("n", 1, "at", stamp(T))), follower.delete("orders/o3"));
            if (!name.equals("firebase")) {
                sent.append("-- tail and fold\n\n");
                follower.publish(
                        follower.set("orders/o1", Map.of("n", 1, "at", stamp(T))), follower.delete("orders/o4"));
            }
        }

        Path golden = Path.of(System.getProperty("tidemark.root"), "src/engine/src/test/golden", name + ".sql");
        if (Boolean.getBoolean("golden.update")) {
            Files.createDirectories(golden.getParent());
            Files.writeString(golden, sent);
        }
        assertThat(golden).usingCharset(UTF_8).hasContent(sent.toString());
    }

    private Rig.Tap recording(String step) {
        sent.append("-- ").append(step).append("\n\n");
        return (method, arguments, call) -> {
            if (method.equals("transact")) {
                ((List<?>) arguments[1]).forEach(this::record);
            } else if (method.equals("defineView")) {
                record(arguments[1]);
            }
            return call.get();
        };
    }

    /** Without what differs from run to run: ids, today's times, and the state's JSON. */
    private void record(Object sql) {
        sent.append(sql.toString()
                        .replaceAll("'(\\[?\\{|gzip:)([^'\\\\]|\\\\.)*+'", "'{…}'")
                        .replaceAll("\\d{8}_\\d{6}_\\p{XDigit}{8}", "ID")
                        .replaceAll("'(?!2025-0[16]|0001)\\d{4}-\\d\\d-\\d\\d[ T][^']+'", "'NOW'")
                        .replaceAll("'\\d{16}-'", "'MICROS-'")
                        .replaceAll("_tail_\\p{XDigit}{12}_", "_tail_")
                        .replaceAll("demo-\\p{XDigit}{8}-\\p{XDigit}{4}", "P"))
                .append(";\n\n");
    }
}
