package dev.tidemark.internal.spi.warehouse;

/** @param project empty in DuckDB, where the dataset is a schema */
public record TableName(String project, String dataset, String table) {
    public TableName sibling(String name) {
        return new TableName(project, dataset, name);
    }

    @Override
    public String toString() {
        return dataset + "." + table;
    }
}
