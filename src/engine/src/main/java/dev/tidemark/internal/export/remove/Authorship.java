package dev.tidemark.internal.export.remove;

import dev.tidemark.internal.schema.Changelog;
import dev.tidemark.internal.schema.Column;
import dev.tidemark.internal.schema.OwnColumns;
import dev.tidemark.internal.schema.Schema;
import dev.tidemark.internal.settings.FirebaseLayout;
import dev.tidemark.internal.spi.warehouse.TableInfo;
import java.util.stream.Stream;

/** Tells a table that Tidemark created from one that it took over, also when the state is lost. */
final class Authorship {
    private Authorship() {}

    /**
     * Tidemark describes every column that it makes, and adds its columns after those that a table has. So the first
     * column tells who created the table. Where someone has reworded its description, the table is spared.
     */
    static boolean isTidemarks(TableInfo table) {
        return table.columns().stream().limit(1).anyMatch(first -> Schema.namesASource(first) || isOwn(first));
    }

    private static boolean isOwn(Column first) {
        return Stream.concat(
                        OwnColumns.of(null).stream(), Changelog.columns(new FirebaseLayout(true, true, null)).stream())
                .anyMatch(own ->
                        own.name().equals(first.name()) && own.description().equals(first.description()));
    }
}
