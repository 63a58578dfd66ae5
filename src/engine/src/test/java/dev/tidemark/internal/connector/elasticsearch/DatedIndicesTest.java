package dev.tidemark.internal.connector.elasticsearch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.internal.spi.source.Catalog.Entry;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DatedIndicesTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            clicks-2026.12.30 clicks-2026.12.31 orders        | clicks-*=2 orders=1
            logs-000001 a_20261231 b-2026-w52 c-2026.12       | a_*=1 b-*=1 c-*=1 logs-*=1
            logs-2026.12.31-000001 logs-2026.12.31-000002     | logs-*=2
            orders-v2 tenant-123456 2026.12.31                | 2026.12.31=1 orders-v2=1 tenant-123456=1
            clicks-2026.12 clicks-eu-2026.12 clicks-archive   | clicks-2*=1 clicks-archive=1 clicks-eu-*=1
            clicks-2026.12 clicks-2026.12-copy                | clicks-2026.12=1 clicks-2026.12-copy=1
            """)
    void eachIndexEndsUpInExactlyOneEntry(String indices, String expected) {
        assertThat(DatedIndices.folded(Stream.of(indices.split(" "))
                        .map(name -> new Entry(name, "index", 1L))
                        .toList()))
                .map(entry -> entry.name() + "=" + entry.documents())
                .containsExactly(expected.split(" "));
    }
}
