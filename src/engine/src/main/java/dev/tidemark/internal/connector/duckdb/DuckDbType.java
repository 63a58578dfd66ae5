package dev.tidemark.internal.connector.duckdb;

import dev.tidemark.internal.secret.Secrets;
import dev.tidemark.internal.settings.Addresses;
import dev.tidemark.internal.settings.Destination;
import dev.tidemark.internal.settings.key.Input;
import dev.tidemark.internal.settings.key.Key;
import dev.tidemark.internal.settings.key.Keys;
import dev.tidemark.internal.settings.key.Section;
import dev.tidemark.internal.settings.key.Syntax;
import dev.tidemark.internal.spi.DestinationType;
import dev.tidemark.internal.spi.warehouse.Warehouse;
import dev.tidemark.internal.support.Retries;
import java.nio.file.Path;
import java.util.List;

/** {@code type: duckdb}. */
public final class DuckDbType implements DestinationType<DuckDbSettings> {
    private static final Key<Path> PATH = Key.of(
                    "path", Syntax.file(Syntax.Kind.NEW_FILE), "The database file. It is created if it is missing.")
            .shown(Input.connection("File")
                    .hint("It need not exist yet.")
                    .prompt("shop.duckdb")
                    .needed("Choose a file, such as shop.duckdb. It need not exist yet."));
    private static final Key<List<String>> TABLE = Key.of(
                    "table", Syntax.text(DuckDbType::schemaAndTable), "table, or schema.table.")
            .shown(Input.export("Table"));

    @Override
    public String name() {
        return "duckdb";
    }

    @Override
    public String label() {
        return "DuckDB";
    }

    @Override
    public Keys keys() {
        return Keys.of(PATH, TABLE);
    }

    @Override
    public Class<DuckDbSettings> settingsClass() {
        return DuckDbSettings.class;
    }

    @Override
    public Key<?> tableKey() {
        return TABLE;
    }

    @Override
    public DuckDbSettings read(Section destination, Destination.Mode mode) {
        List<String> table = destination.get(TABLE);
        return new DuckDbSettings(destination.get(PATH), table.get(0), table.get(1), mode);
    }

    @Override
    public Warehouse open(DuckDbSettings settings, String export, Secrets secrets, Retries retries) {
        return new DuckDbWarehouse(settings, retries);
    }

    private static List<String> schemaAndTable(String text) {
        int dot = text.indexOf('.');
        return List.of(
                dot < 0 ? "main" : Addresses.table(text.substring(0, dot)), Addresses.table(text.substring(dot + 1)));
    }
}
