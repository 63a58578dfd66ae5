package dev.tidemark.unloads;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.Impatient;
import dev.tidemark.api.TidemarkException.Kind;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UnloadSettingsTest extends UnloadRig {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            table: raw.t;;query: SELECT 1                          | uri: out                            | query
            query: SELECT 1;;filter: a > 1                         | uri: out                            | filter
            table: raw.t;;maxParallelism: 2;;maxparallelism: 3     | uri: out                            | two spellings
            table: raw.t;;maxParallelism: 1001                     | uri: out                            | maxParallelism
            table: raw.t;;filtre: a > 1                            | uri: out                            | filter
            table: SELECT * FROM t                                 | uri: out                            | SQL goes in query
            table: raw.events_*                                    | uri: out                            | several tables with query
            table: raw.t                                           | uri: out/{day}                      | or {date-1} for the day before
            table: raw.t                                           | uri: out/{date-1d}                  | or {date-1} for the day before
            table: raw.t                                           | uri: s3://lake/a/../b               | s3://bucket/folder
            table: raw.t                                           | uri: out;;region: eu-west-1         | only with an s3:// address
            table: raw.t                                           | uri: out;;spreadsheet: true         | only with format: csv
            table: raw.t                                           | uri: out;;compression: gzip         | snappy, zstd, none
            table: raw.t                                           | uri: out;;fileSize: 51GB            | between 1kB and 50GB
            table: raw.t                                           | uri: s3://lake/a;;accessKeyId: only | secretAccessKey
            """)
    void aMistakeIsNamedWithItsLine(String source, String destination, String words) {
        assertThatThrownBy(() -> open(source.replace(";;", "\n"), destination.replace(";;", "\n")))
                .hasMessageContainingAll("orders.yaml", "line ", words);
    }

    @Test
    void aLocalServerNeedsBothItsAddresses() throws Exception {
        numbers(1);
        Path file = file("table: raw.numbers", "");
        Files.writeString(file, Files.readString(file).replaceFirst("  storageEndpoint: .*\n", ""));

        assertThat(assertFailed(
                        Kind.NEEDS_FIX, Impatient.open(file, environment).run()))
                .contains("Set storageEndpoint");
    }
}
