package dev.tidemark.internal.schema;

import dev.tidemark.internal.document.ColumnType;
import dev.tidemark.internal.document.Times;
import dev.tidemark.internal.document.Value;
import dev.tidemark.internal.settings.FirebaseLayout;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The column of a changelog that repeats a time from each document. */
public final class TimeColumns {
    private TimeColumns() {}

    public static boolean isTaken(String name) {
        return OwnColumns.contains(name)
                || Column.find(Changelog.columns(new FirebaseLayout(true, true, null)), name)
                        .isPresent();
    }

    /** The changelog's columns, and then the time column if there is one. */
    public static List<Column> addedTo(List<Column> changelog, FirebaseLayout.@Nullable TimeColumn time) {
        return time == null
                ? changelog
                : Column.union(
                        changelog,
                        List.of(new Column(
                                time.name(),
                                time.type(),
                                Column.Mode.NULLABLE,
                                List.of(),
                                "The document's " + time.field() + ".")));
    }

    public static Schema addedTo(Schema changelog, FirebaseLayout.@Nullable TimeColumn time) {
        Stream<Field> field = Stream.ofNullable(time)
                .map(given -> new Field(given.name(), given.name(), given.type(), false, true, 0, List.of()));
        return new Schema(Stream.concat(changelog.fields().stream(), field).toList());
    }

    /** Null unless the field is a timestamp or ISO text. Its value is in {@code data} in any case. */
    static Value value(FirebaseLayout.TimeColumn column, Row row) {
        Value value = column.field().find(row.fields());
        Optional<Instant> time = value instanceof Value.Text text
                ? Times.parse(text.value())
                : value instanceof Value.Time stamp ? Optional.of(stamp.value()) : Optional.empty();
        return time.filter(Times::isStorable)
                .<Value>map(at -> new Value.Time(
                        at.truncatedTo(column.type() == ColumnType.DATE ? ChronoUnit.DAYS : ChronoUnit.MICROS)))
                .orElse(Value.NULL);
    }
}
