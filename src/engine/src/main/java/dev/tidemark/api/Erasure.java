package dev.tidemark.api;

import java.util.List;

/**
 * Where the values of some documents are stored, or were.
 *
 * @param tables the export's table, then its backups
 * @param stagedFiles of unfinished work. All of it is discarded, and read again by the next run
 * @param applied false for a preview
 * @param warnings what is out of reach, such as BigQuery's time travel, and the keys that no table has
 */
public record Erasure(
        String export,
        List<String> keys,
        List<Table> tables,
        long stagedFiles,
        Cost cost,
        boolean applied,
        List<Warning> warnings) {

    /** @param rows those of the documents, with their history */
    public record Table(String name, long rows) {}

    public Erasure {
        keys = List.copyOf(keys);
        tables = List.copyOf(tables);
        warnings = List.copyOf(warnings);
    }

    public long rows() {
        return tables.stream().mapToLong(Table::rows).sum();
    }
}
