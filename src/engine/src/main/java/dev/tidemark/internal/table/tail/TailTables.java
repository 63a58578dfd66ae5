package dev.tidemark.internal.table.tail;

import dev.tidemark.internal.document.ColumnType;
import dev.tidemark.internal.schema.Column;
import dev.tidemark.internal.spi.warehouse.TableInfo;
import dev.tidemark.internal.spi.warehouse.TableName;
import dev.tidemark.internal.support.RunIds;
import dev.tidemark.internal.support.Words;
import dev.tidemark.internal.table.ManagedTable;
import dev.tidemark.internal.table.state.Tail;
import java.util.List;
import java.util.Optional;

/** A table's tails in the warehouse. They are in its own dataset, since whoever reads its views has to read them too. */
public record TailTables(ManagedTable table) {
    /** A name is never used twice, since BigQuery can lose what is streamed into a table that has just replaced another. */
    public TableName fresh() {
        return table.name().sibling(prefix() + RunIds.next());
    }

    /** For a tail that the state has just listed, before anything is streamed into it. It expires until then. */
    public void keep(String tail) {
        TableName name = table.name().sibling(tail);
        table.warehouse()
                .describeAs(
                        name,
                        "What a follower has streamed for " + table.name().table()
                                + ". Tidemark drops this table once it is folded.");
        table.warehouse().retain(name);
    }

    /** Those that the state lists or has listed. Any other is empty, and a follower may be about to list it. */
    List<TableName> kept() {
        return existing().stream()
                .filter(name -> table.warehouse()
                        .describe(name)
                        .filter(info -> !info.description().isEmpty())
                        .isPresent())
                .toList();
    }

    /** Whether the state lists them or not. */
    public List<TableName> existing() {
        return table.warehouse().writeStreams().isEmpty()
                ? List.of()
                : table.warehouse().tables(table.name().sibling(prefix()));
    }

    /**
     * Gives the tail's records the fields that the table's have gained, because SQL matches those by position.
     *
     * @return its columns; empty if it is missing
     */
    public Optional<List<Column>> align(Tail tail, List<Column> ofTable) {
        return table.warehouse().describe(name(tail)).map(TableInfo::columns).map(columns -> {
            List<Column> records = ofTable.stream()
                    .filter(column -> column.type() == ColumnType.RECORD
                            && Column.find(columns, column.name()).isPresent())
                    .toList();
            List<Column> aligned = Column.union(columns, records);
            if (!aligned.equals(columns)) {
                table.warehouse().addColumns(name(tail), records);
            }
            return aligned;
        });
    }

    TableName name(Tail tail) {
        return table.name().sibling(tail.table());
    }

    private String prefix() {
        return "_tidemark_tail_" + Words.digest(table.export().destination().identity(), 12) + "_";
    }
}
