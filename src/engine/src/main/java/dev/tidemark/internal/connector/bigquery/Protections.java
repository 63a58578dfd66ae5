package dev.tidemark.internal.connector.bigquery;

import static dev.tidemark.internal.spi.warehouse.Dialect.BIGQUERY;

import com.google.api.services.bigquery.model.Table;
import dev.tidemark.internal.spi.warehouse.Protection;
import dev.tidemark.internal.spi.warehouse.TableName;
import java.util.EnumSet;
import java.util.Set;

/** Finds what restricts a table's readers. */
record Protections(Tables tables, Queries queries) {

    Set<Protection> of(TableName name) {
        Set<Protection> found = EnumSet.noneOf(Protection.class);
        tables.find(name).ifPresent(table -> {
            if (Tables.fields(table).stream().anyMatch(Schemas::hasPolicyTags)) {
                found.add(Protection.POLICY_TAGS);
            }
            if (queries.meetsRowAccessPolicies(probe(name, table))) {
                found.add(Protection.ROW_ACCESS_POLICIES);
            }
        });
        return found;
    }

    /**
     * Only a table's owners may list its row access policies, but any query tells whether it met one. This one reads no
     * column unless a partition filter is required, and the time keeps it out of the cache.
     */
    private static String probe(TableName name, Table table) {
        String filter = TableInfos.of(table).filterColumn();
        return "SELECT COUNT(*) AS n, CURRENT_TIMESTAMP() AS now FROM " + BIGQUERY.table(name)
                + (filter == null ? "" : " WHERE " + BIGQUERY.name(filter) + " IS NULL");
    }
}
