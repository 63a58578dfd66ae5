package dev.tidemark.internal.connector.bigquery;

import static dev.tidemark.internal.spi.warehouse.Dialect.BIGQUERY;

import com.google.api.services.bigquery.model.Clustering;
import com.google.api.services.bigquery.model.RangePartitioning;
import com.google.api.services.bigquery.model.Table;
import com.google.api.services.bigquery.model.TableFieldSchema;
import com.google.api.services.bigquery.model.TableSchema;
import com.google.api.services.bigquery.model.TimePartitioning;
import dev.tidemark.api.CommonCode;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.spi.warehouse.Successor;
import dev.tidemark.internal.spi.warehouse.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Builds the table that is to take another's place, and puts it there. BigQuery changes hardly any type in place, and no
 * nested name, so this is its way to change columns.
 */
final class Replacements {
    private final Tables tables;
    private final Queries queries;

    Replacements(Tables tables, Queries queries) {
        this.tables = tables;
        this.queries = queries;
    }

    void createLike(TableName name, TableName original, List<Successor> columns) {
        Table old = tables.find(original).orElseThrow(() -> Tables.gone(original));
        if (old.getTimePartitioning() != null && old.getTimePartitioning().getField() == null) {
            throw cannotKeep(original + " is partitioned by the time of ingestion, which its rows would lose.");
        }
        Map<String, TableFieldSchema> before = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        Tables.fields(old).forEach(field -> before.put(field.getName(), field));
        List<TableFieldSchema> fields = new ArrayList<>();
        Map<String, String> sameType = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (Successor successor : columns) {
            TableFieldSchema former = successor.former() == null ? null : before.get(successor.former());
            TableFieldSchema field = field(successor, former, original);
            fields.add(field);
            if (former != null
                    && Schemas.type(former) == Schemas.type(field)
                    && !successor.column().repeated()) {
                sameType.put(former.getName(), field.getName());
            }
        }
        Table table = new Table()
                .setTableReference(Tables.reference(name))
                .setSchema(new TableSchema().setFields(fields))
                .setDescription(old.getDescription())
                .setFriendlyName(old.getFriendlyName())
                .setLabels(old.getLabels())
                .setEncryptionConfiguration(old.getEncryptionConfiguration());
        tables.create(name, withLayout(table, old, sameType), TableInfos.partitionsExpire(old));
    }

    /** A copy is free, and replaces the table at one stroke. */
    void replace(TableName name, TableName successor) {
        Table next = tables.find(successor).orElse(null);
        if (next == null) {
            return;
        }
        if (tables.find(name).filter(old -> !layout(old).equals(layout(next))).isPresent()) {
            tables.drop(name);
        }
        queries.execute("CREATE OR REPLACE TABLE " + BIGQUERY.table(name) + " COPY " + BIGQUERY.table(successor));
        if (TableInfos.partitionsExpire(next)) {
            tables.retain(name);
        } else {
            tables.retainPartitions(name);
        }
        tables.drop(successor);
    }

    private static TableFieldSchema field(Successor successor, @Nullable TableFieldSchema former, TableName original) {
        TableFieldSchema fresh = Schemas.fields(List.of(successor.column())).get(0);
        if (former == null) {
            return fresh;
        } else if (successor.repeats(Schemas.columns(List.of(former)).get(0))) {
            return former.clone().setName(fresh.getName());
        } else if (Schemas.hasPolicyTags(former) && (former.getFields() != null || fresh.getFields() != null)) {
            throw cannotKeep("The column " + former.getName() + " of " + original
                    + " has policy tags, which cannot be carried into a record that changes.");
        }
        return fresh.setPolicyTags(former.getPolicyTags());
    }

    /** @param names the new ones of the columns that keep their type; only those go on to partition or cluster */
    private static Table withLayout(Table table, Table old, Map<String, String> names) {
        TimePartitioning time = old.getTimePartitioning();
        RangePartitioning range = old.getRangePartitioning();
        if (time != null && names.containsKey(time.getField())) {
            table.setTimePartitioning(time.clone().setField(names.get(time.getField())))
                    .setRequirePartitionFilter(old.getRequirePartitionFilter());
        } else if (range != null && names.containsKey(range.getField())) {
            table.setRangePartitioning(range.clone().setField(names.get(range.getField())))
                    .setRequirePartitionFilter(old.getRequirePartitionFilter());
        }
        List<String> cluster = old.getClustering() == null
                ? List.of()
                : old.getClustering().getFields().stream()
                        .filter(names::containsKey)
                        .map(names::get)
                        .toList();
        return cluster.isEmpty() ? table : table.setClustering(new Clustering().setFields(cluster));
    }

    private static List<Object> layout(Table table) {
        return List.of(TableInfos.of(table).layoutColumns(), table.getTimePartitioning() != null);
    }

    private static TidemarkException cannotKeep(String problem) {
        return CommonCode.REQUEST_REFUSED.needsFix(problem, "Change that table by hand, or undo the change.");
    }
}
