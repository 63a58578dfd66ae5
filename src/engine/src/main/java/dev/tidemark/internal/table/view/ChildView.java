package dev.tidemark.internal.table.view;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Iterables;
import dev.tidemark.internal.document.ColumnType;
import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.schema.Changelog;
import dev.tidemark.internal.schema.Column;
import dev.tidemark.internal.schema.OwnColumns;
import dev.tidemark.internal.schema.Schema;
import dev.tidemark.internal.schema.TableFit;
import dev.tidemark.internal.settings.FieldRules;
import dev.tidemark.internal.spi.warehouse.Dialect;
import dev.tidemark.internal.support.Events;
import dev.tidemark.internal.table.ManagedTable;
import dev.tidemark.internal.table.sql.StoredRows;
import dev.tidemark.internal.table.view.ViewQuery.Output;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The view of one array or map. It follows the field's path, and joins each array that lies on the way. */
final class ChildView {
    /** @param of the field whose elements it yields */
    private record Level(FieldPath of, Unnesting unnesting) {}

    private final ManagedTable table;
    private final StoredRows rows;
    private final Dialect dialect;
    private final FieldPath path;
    private final List<Level> levels = new ArrayList<>();
    private FieldPath reached = FieldPath.ROOT;
    private String value = "t";

    private ChildView(ManagedTable table, StoredRows rows, FieldPath path) {
        this.table = table;
        this.rows = rows;
        this.dialect = rows.target().dialect();
        this.path = path;
    }

    /**
     * Empty, with a warning, if the table has no such array or map.
     *
     * @param current a query for the current documents
     */
    static Optional<ViewQuery> of(
            ManagedTable table, StoredRows rows, Schema schema, String current, FieldPath path, Events events) {
        ChildView view = new ChildView(table, rows, path);
        if (table.export().firebase() != null) {
            view.value = Unnesting.parsed(view.dialect, "t." + Changelog.DATA);
            return Optional.of(view.query(view.throughJson(), current));
        }
        List<Column> chain = view.throughColumns(schema);
        Column last = Iterables.getLast(chain, null);
        if (last != null && last.repeated() && view.reached.equals(path)) {
            return Optional.of(view.query(view.ofElement(chain), current));
        } else if (last != null && last.type() == ColumnType.JSON) {
            return Optional.of(view.query(view.throughJson(), current));
        }
        events.warn(ViewCode.VIEW_WITHOUT_FIELD.warning("There is no view of " + path + view.whyNot(last)));
        return Optional.empty();
    }

    /** Goes on for as long as the table has columns for the path, and returns these. */
    private List<Column> throughColumns(Schema schema) {
        TableFit fit = table.fit(rows.target().columns());
        List<Column> chain = List.of();
        for (String segment : path.segments()) {
            Optional<List<Column>> longer = fit.locate(schema, reached.child(segment));
            if (longer.isEmpty()) {
                break;
            }
            chain = longer.get();
            reached = reached.child(segment);
            Column column = chain.get(chain.size() - 1);
            value += "." + dialect.name(column.name());
            if (column.repeated()) {
                join(Unnesting.ofArray(dialect, value, alias()));
            }
        }
        return chain;
    }

    /** Follows the rest of the path within a JSON value. */
    private List<Output> throughJson() {
        for (String segment : path.segments()
                .subList(reached.segments().size(), path.segments().size())) {
            if (segment.equals(ViewNames.EACH)) {
                join(Unnesting.ofJson(dialect, value, alias()));
            } else {
                if (!reached.equals(FieldPath.ROOT) && !reached.name().equals(ViewNames.EACH)) {
                    join(Unnesting.through(dialect, value, alias()));
                }
                value = Unnesting.member(dialect, value, segment);
            }
            reached = reached.child(segment);
        }
        join(Unnesting.ofJson(dialect, value, alias()));
        return List.of(Output.added(value, "value"));
    }

    private List<Output> ofElement(List<Column> chain) {
        Column array = chain.get(chain.size() - 1);
        if (array.type() != ColumnType.RECORD) {
            return List.of(Output.added(value, "value"));
        }
        return array.fields().stream()
                .map(field -> new Output(
                        value + "." + dialect.name(field.name()),
                        field.name(),
                        Stream.concat(chain.stream(), Stream.of(field))
                                .map(Column::name)
                                .toList()))
                .toList();
    }

    private ViewQuery query(List<Output> element, String current) {
        FieldRules rules = table.export().fields();
        List<Output> outputs = new ArrayList<>(List.of(Output.added(rows.key(), OwnColumns.KEY)));
        for (Level level : levels) {
            String prefix = level.equals(Iterables.getLast(levels)) ? "" : "_" + ViewNames.word(level.of, rules);
            outputs.add(Output.added(level.unnesting.position(), prefix + "_position"));
            Optional.ofNullable(level.unnesting.name())
                    .ifPresent(name -> outputs.add(Output.added(name, prefix + "_name")));
        }
        outputs.addAll(element);
        return new ViewQuery(
                ViewNames.ofChild(path, rules),
                "A row for each element of " + path + " in the current documents.",
                outputs,
                "(" + current + ") AS t"
                        + levels.stream()
                                .map(level -> "\n" + level.unnesting.join())
                                .collect(joining()));
    }

    private String whyNot(@Nullable Column last) {
        if (last == null || !reached.equals(path)) {
            return " yet, since " + table.name() + " has no column for it. Check its spelling in views.children.";
        }
        return last.type() == ColumnType.RECORD
                ? ", which is a record with a column for each field. If it is a map, make it JSON under fields.types."
                : ", which is a single " + last.type() + ". If it is an array, make it REPEATED under fields.types.";
    }

    private void join(Unnesting unnesting) {
        levels.add(new Level(reached, unnesting));
        value = unnesting.element();
    }

    private String alias() {
        return "_tidemark_" + (levels.size() + 1);
    }
}
