package dev.tidemark.desktop.settings;

import dev.tidemark.workbench.editing.ExportText;
import java.util.List;
import java.util.regex.Pattern;

/** The settings that the forms offer. Each has a control whose id is the setting's path, joined by dashes. */
enum FormSetting {
    CURSOR("cursor.field"),
    LOOKBACK("cursor.lookback"),
    TABLE("destination.table"),
    MODE("destination.mode"),
    DELETED_FIELD("deleted.field"),
    DELETED_VALUE("deleted.equals"),
    STAGING("staging"),
    READERS("readers"),
    BATCH_SIZE("batch.size"),
    BATCH_DOCUMENTS("batch.documents"),
    FLUSH("flush"),
    LAYOUT("destination.layout"),
    TRANSFORM("transform.url"),
    SOURCE_TABLE("source.table"),
    FIELDS("source.fields"),
    FILTER("source.filter"),
    QUERY("source.query"),
    PROFILE("destination.profile"),
    REGION("destination.region"),
    SPREADSHEET("destination.spreadsheet"),
    URI("destination.uri"),
    FORMAT("destination.format"),
    FILE_SIZE("destination.fileSize"),
    COMPRESSION("destination.compression"),
    SCRATCH("source.materializationDataset"),
    STREAMS("source.maxParallelism"),
    MOST_BILLED("source.maxBytesBilled");

    private final String key;

    FormSetting(String key) {
        this.key = key;
    }

    String id() {
        return key.replace('.', '-');
    }

    String read(ExportText text) {
        List<String> path = path(text);
        List<String> values = text.yaml().list(path);
        // A cursor may be written as its field alone, and a transform as its address.
        return values.isEmpty() && (this == CURSOR || this == TRANSFORM)
                ? text.yaml().get(path.subList(0, 1)).orElse("")
                : String.join(", ", values);
    }

    ExportText write(ExportText text, String value) {
        List<String> path = path(text);
        if ((this == DELETED_VALUE || this == FIELDS) && value.contains(",")) {
            List<String> values = Pattern.compile(",")
                    .splitAsStream(value)
                    .map(String::strip)
                    .filter(item -> !item.isEmpty())
                    .toList();
            return new ExportText(text.yaml().set(path, values));
        } else if (this == TRANSFORM
                && (value.isBlank() || text.yaml().keys(path.subList(0, 1)).isEmpty())) {
            return text.with(path.subList(0, 1), value.strip());
        }
        return this == CURSOR ? text.withCursor(value.strip()) : text.with(path, value.strip());
    }

    /** An unload's source takes its keys in any letter case, and refuses one that it finds twice. */
    private List<String> path(ExportText text) {
        List<String> path = List.of(key.split("\\.", -1));
        if (!path.get(0).equals("source")) {
            return path;
        }
        return List.of(
                "source",
                text.yaml().keys(List.of("source")).stream()
                        .filter(path.get(1)::equalsIgnoreCase)
                        .findFirst()
                        .orElse(path.get(1)));
    }
}
