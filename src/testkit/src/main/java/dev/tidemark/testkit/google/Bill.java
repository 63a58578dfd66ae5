package dev.tidemark.testkit.google;

import com.google.common.collect.Maps;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * What clients have run up, at BigQuery's prices on demand in the United States and with no free tier. Loads, metadata and
 * the test's own queries are free, and storage is left out.
 *
 * @param streamedBytes those of the rows that the Storage Write API accepted
 */
public record Bill(List<Charge> charges, long streamedBytes) {
    private static final long MIB = 1 << 20;
    private static final long LEAST_PER_TABLE = 10 * MIB;
    private static final double PER_BYTE_QUERIED = 6.25 / (1L << 40);
    private static final double PER_BYTE_STREAMED = 0.025 / (1L << 30);

    /** @param bytes what one statement processed of each table, which is named {@code dataset.table} */
    public record Charge(String sql, Map<String, Long> bytes) {
        public long processed() {
            return bytes.values().stream().mapToLong(Long::longValue).sum();
        }

        /** Whole MiB, and at least 10 for each table that the statement refers to, unless it read nothing at all. */
        public long billed() {
            return processed() == 0 ? 0 : Math.max((processed() + MIB - 1) / MIB * MIB, bytes.size() * LEAST_PER_TABLE);
        }
    }

    public long bytesBilled() {
        return charges.stream().mapToLong(Charge::billed).sum();
    }

    public double dollars() {
        return bytesBilled() * PER_BYTE_QUERIED + streamedBytes * PER_BYTE_STREAMED;
    }

    /** The bill for the same statements if every table and every append held so many times the rows. */
    public Bill scaled(long factor) {
        return scaled(factor, table -> true);
    }

    /** The bill for the same statements if every append, and every table that {@code grows}, held so many times the rows. */
    public Bill scaled(long factor, Predicate<String> grows) {
        return new Bill(
                charges.stream()
                        .map(charge -> new Charge(
                                charge.sql(),
                                Map.copyOf(Maps.transformEntries(
                                        charge.bytes(), (table, bytes) -> grows.test(table) ? bytes * factor : bytes))))
                        .toList(),
                streamedBytes * factor);
    }
}
