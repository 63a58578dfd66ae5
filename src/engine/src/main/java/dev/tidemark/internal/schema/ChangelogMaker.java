package dev.tidemark.internal.schema;

import com.google.common.collect.Maps;
import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.document.JsonValues;
import dev.tidemark.internal.document.Times;
import dev.tidemark.internal.document.Value;
import dev.tidemark.internal.settings.Export;
import dev.tidemark.internal.settings.FirebaseLayout;
import dev.tidemark.internal.settings.Masks;
import dev.tidemark.internal.support.Words;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Describes a row as the Firebase extension would, for its table and for a transform function. */
public final class ChangelogMaker {
    private final boolean firestore;
    private final boolean withPathParams;
    private final List<String> wildcards;
    private final FirebaseLayout.@Nullable TimeColumn timeColumn;

    public ChangelogMaker(Export export) {
        firestore = export.source().paths().isPresent();
        wildcards = Masks.of(export).wildcards().stream().map(FieldPath::name).toList();
        withPathParams = export.firebase() == null
                ? !wildcards.isEmpty()
                : export.firebase().pathParams();
        timeColumn = export.firebase() == null ? null : export.firebase().timeColumn();
    }

    /** The document's own fields, without those that its path gives. */
    public Value.Struct data(Row row) {
        return wildcards.isEmpty()
                ? row.fields()
                : new Value.Struct(Maps.filterKeys(row.fields().fields(), name -> !wildcards.contains(name)));
    }

    public Row withData(Row row, Value.Struct data) {
        Map<String, Value> fields = new LinkedHashMap<>(data.fields());
        fields.putAll(Maps.filterKeys(row.fields().fields(), wildcards::contains));
        return row.with(new Value.Struct(fields));
    }

    /**
     * Dated by the write, not by the read, so that an import never hides a later write and a second one adds nothing.
     * Only the publish knows {@code old_data}.
     */
    public Value.Struct entry(String name, Row row, Changelog.Operation operation) {
        boolean gone = operation == Changelog.Operation.DELETE;
        Instant time = firestore && !gone ? Times.ofMicros(row.version()) : row.readAt();
        Map<String, Value> entry = new LinkedHashMap<>();
        entry.put(Changelog.TIMESTAMP, new Value.Time(time));
        entry.put(
                Changelog.EVENT_ID,
                new Value.Text(
                        operation == Changelog.Operation.IMPORT
                                ? ""
                                : Words.digest(name + " " + Times.micros(time), 32)));
        entry.put(Changelog.DOCUMENT_NAME, new Value.Text(name));
        entry.put(Changelog.DOCUMENT_ID, new Value.Text(row.id()));
        entry.put(Changelog.OPERATION, new Value.Text(operation.name()));
        entry.put(Changelog.DATA, gone ? Value.NULL : new Value.Text(FirebaseJson.write(data(row))));
        entry.put(Changelog.OLD_DATA, Value.NULL);
        if (withPathParams) {
            entry.put(Changelog.PATH_PARAMS, new Value.Text(pathParams(row)));
        }
        if (timeColumn != null) {
            entry.put(timeColumn.name(), gone ? Value.NULL : TimeColumns.value(timeColumn, row));
        }
        return new Value.Struct(entry);
    }

    private String pathParams(Row row) {
        Map<String, Value> values = new LinkedHashMap<>();
        for (String wildcard : wildcards) {
            values.put(
                    wildcard.substring(1, wildcard.length() - 1),
                    row.fields().fields().getOrDefault(wildcard, Value.NULL));
        }
        return JsonValues.json(new Value.Struct(values));
    }
}
