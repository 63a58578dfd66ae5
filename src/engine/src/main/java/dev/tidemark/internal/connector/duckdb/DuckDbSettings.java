package dev.tidemark.internal.connector.duckdb;

import dev.tidemark.internal.settings.Destination;
import java.nio.file.Path;
import java.util.Locale;

/** A table in a DuckDB file. */
public record DuckDbSettings(Path file, String schema, String table, Mode mode) implements Destination {
    @Override
    public String type() {
        return "duckdb";
    }

    @Override
    public String identity() {
        return "duckdb " + file + " " + (schema + "." + table).toLowerCase(Locale.ROOT);
    }

    @Override
    public String label() {
        return "DuckDB " + file.getFileName() + " " + table;
    }

    @Override
    public boolean isEmbedded() {
        return true;
    }
}
