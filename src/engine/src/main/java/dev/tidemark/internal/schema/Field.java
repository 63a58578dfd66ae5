package dev.tidemark.internal.schema;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.tidemark.internal.document.ColumnType;
import java.util.List;

/**
 * Ties a field of the documents to its column.
 *
 * @param source the field's name within its object
 * @param fixed the user or another tool chose the type, so values are converted to it and it never widens
 * @param timeUnit the microseconds in the unit of an adopted INT64 column that holds times, or of the numbers that a
 *     TIMESTAMP column reads as seconds; otherwise zero
 * @param provisional the type is from a sample, and the run decides it when it has seen all documents; only in plans
 */
@JsonInclude(JsonInclude.Include.NON_DEFAULT)
public record Field(
        String source,
        String name,
        ColumnType type,
        boolean repeated,
        boolean fixed,
        long timeUnit,
        List<Field> fields,
        boolean provisional) {

    public Field {
        source = requireNonNullElse(source, "");
        fields = requireNonNullElse(fields, List.of());
    }

    public Field(
            String source,
            String name,
            ColumnType type,
            boolean repeated,
            boolean fixed,
            long timeUnit,
            List<Field> fields) {
        this(source, name, type, repeated, fixed, timeUnit, fields, false);
    }

    Field withFields(List<Field> changed) {
        return new Field(source, name, type, repeated, fixed, timeUnit, changed, provisional);
    }

    Field withType(ColumnType changed) {
        return new Field(source, name, changed, repeated, fixed, timeUnit, fields, provisional);
    }

    Field decided() {
        return new Field(
                source,
                name,
                type,
                repeated,
                fixed,
                timeUnit,
                fields.stream().map(Field::decided).toList());
    }

    boolean hasProvisional() {
        return provisional || fields.stream().anyMatch(Field::hasProvisional);
    }
}
