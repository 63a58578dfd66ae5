package dev.tidemark.internal.export.preview;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import dev.tidemark.api.Preview;
import dev.tidemark.internal.document.ColumnType;
import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.document.JsonValues;
import dev.tidemark.internal.document.Value;
import dev.tidemark.internal.schema.Column;
import dev.tidemark.internal.schema.Field;
import dev.tidemark.internal.schema.Findings;
import dev.tidemark.internal.schema.Misfit;
import dev.tidemark.internal.schema.Row;
import dev.tidemark.internal.schema.Schema;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** What a sample holds in each column. */
final class ColumnProfile {
    private static final int EXAMPLES = 3;
    private static final int EXAMPLE_LENGTH = 60;

    private static final class Tally {
        final Map<String, Tally> fields = new HashMap<>();
        final Set<String> examples = new LinkedHashSet<>();
        int rows;
        int lastRow = -1;

        /** The least share of all documents that have it, by what else was seen. */
        double leastShare;
    }

    private final Schema schema;
    private final Set<String> required;
    private final Tally root;
    private final int rows;

    /** @param required the columns that a new table cannot leave empty */
    ColumnProfile(Schema schema, List<Row> sample, Set<String> required) {
        this.required = required;
        this.schema = schema;
        this.root = tally(schema.fields());
        this.rows = sample.size();
        for (int row = 0; row < rows; row++) {
            count(root, sample.get(row).fields(), row);
        }
    }

    /**
     * A field that has only just appeared is in the changed rows, and may be in none of the sample.
     *
     * @param documents how many the source has
     */
    ColumnProfile alsoSeeing(List<Row> changed, long documents) {
        Tally seen = tally(schema.fields());
        for (int row = 0; row < changed.size(); row++) {
            count(seen, changed.get(row).fields(), row);
        }
        fillIn(root, seen, Math.max(1, Math.max(changed.size(), documents)));
        return this;
    }

    List<Preview.Column> describe(List<Column> table, Findings findings) {
        List<Preview.Column> columns = new ArrayList<>();
        describe(FieldPath.ROOT, "", schema.fields(), table, root, findings, columns);
        return columns;
    }

    private void describe(
            FieldPath parent,
            String prefix,
            List<Field> fields,
            List<Column> table,
            Tally outer,
            Findings findings,
            List<Preview.Column> columns) {
        Map<String, Column> existing = Column.byLowerCaseName(table);
        for (Field field : fields) {
            FieldPath path = parent.child(field.source());
            Tally tally = requireNonNull(outer.fields.get(field.source()));
            Column old = existing.get(field.name().toLowerCase(Locale.ROOT));
            Preview.Change change = old == null
                    ? Preview.Change.ADDED
                    : old.type() == ColumnType.INT64 && field.type() == ColumnType.FLOAT64
                            ? Preview.Change.WIDENED
                            : Preview.Change.NONE;
            Column.Mode single = required.contains(field.name()) ? Column.Mode.REQUIRED : Column.Mode.NULLABLE;
            Column.Mode mode = old != null ? old.mode() : field.repeated() ? Column.Mode.REPEATED : single;
            Misfit misfit = findings.misfits().get(path.toString());
            columns.add(new Preview.Column(
                    path.toString(),
                    prefix + field.name(),
                    field.type().name(),
                    mode.name(),
                    change,
                    tally.rows == 0 ? tally.leastShare : (double) tally.rows / rows,
                    List.copyOf(tally.examples),
                    misfit == null ? 0 : misfit.count()));
            describe(
                    path,
                    prefix + field.name() + ".",
                    field.fields(),
                    old == null ? List.of() : old.fields(),
                    tally,
                    findings,
                    columns);
        }
    }

    private static void fillIn(Tally tally, Tally seen, long documents) {
        if (tally.rows == 0) {
            tally.leastShare = (double) seen.rows / (double) documents;
            tally.examples.addAll(seen.examples);
        }
        tally.fields.forEach((name, inner) -> fillIn(inner, requireNonNull(seen.fields.get(name)), documents));
    }

    private static Tally tally(List<Field> fields) {
        Tally tally = new Tally();
        fields.forEach(field -> tally.fields.put(field.source(), tally(field.fields())));
        return tally;
    }

    private static void count(Tally tally, Value value, int row) {
        if (value.isEmpty()) {
            return;
        }
        tally.rows += tally.lastRow == row ? 0 : 1;
        tally.lastRow = row;
        if (tally.fields.isEmpty()) {
            if (tally.examples.size() < EXAMPLES) {
                tally.examples.add(JsonValues.wellFormed(Ascii.truncate(JsonValues.text(value), EXAMPLE_LENGTH, "…")));
            }
        } else if (value instanceof Value.Array array) {
            array.items().forEach(item -> count(tally, item, row));
        } else if (value instanceof Value.Struct struct) {
            struct.fields().forEach((name, inner) -> {
                Tally child = tally.fields.get(name);
                if (child != null) {
                    count(child, inner, row);
                }
            });
        }
    }
}
