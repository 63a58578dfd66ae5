package dev.tidemark.internal.connector.file;

import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.document.JsonValues;
import dev.tidemark.internal.document.Value;
import dev.tidemark.internal.settings.CursorSettings;
import dev.tidemark.internal.settings.Export;
import dev.tidemark.internal.settings.FieldRules;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What becomes of a search hit that a tool such as elasticdump saved: {@code {"_id":…,"_source":{…}}}.
 *
 * @param unwrapped the document is what {@code _source} holds, not the whole hit
 * @param keyed the export has {@code key} fields, so a record needs no id
 * @param identity the fields of a hit that make its key
 */
record DumpLines(boolean unwrapped, boolean keyed, List<String> identity) {
    static final FieldPath SOURCE = FieldPath.of("_source");

    /** Takes every record as it is written. */
    static final DumpLines AS_WRITTEN = new DumpLines(false, true, List.of());

    /** What the server says of a hit. Any other name may be data, and stays when the hit is unwrapped. */
    private static final Set<String> ENVELOPE = Set.of(
            "_source",
            "_id",
            "_index",
            "_type",
            "_routing",
            "_score",
            "_version",
            "_seq_no",
            "_primary_term",
            "_ignored",
            "sort");

    /** An export that speaks of the hit's own fields gets the whole hit, so that its rules keep their meaning. */
    static DumpLines of(Export export) {
        FieldRules rules = export.fields();
        boolean keyed = !export.key().isEmpty();
        boolean namesEnvelope = Stream.of(
                        export.key().stream(),
                        Stream.ofNullable(export.cursor()).map(CursorSettings::field),
                        Stream.ofNullable(export.deleted()).map(Export.DeletedRule::field),
                        rules.include().stream(),
                        rules.exclude().stream(),
                        rules.hash().stream(),
                        rules.rename().keySet().stream(),
                        rules.types().keySet().stream())
                .flatMap(Function.identity())
                .anyMatch(path -> reachesEnvelope(path.segments(), keyed));
        List<String> identity = Stream.of("_index", "_id", "_routing")
                .filter(name -> name.equals("_id")
                        || Stream.concat(rules.exclude().stream(), rules.hash().stream())
                                .noneMatch(FieldPath.of(name)::equals))
                .toList();
        return new DumpLines(!namesEnvelope, keyed, identity);
    }

    /** For a table that has the hits' columns already. */
    DumpLines wrapped() {
        return new DumpLines(false, keyed, identity);
    }

    FileReader.Line read(FileReader.Line line) {
        Map<String, Value> hit = line.fields().fields();
        if (!(hit.get("_source") instanceof Value.Struct source && hit.get("_id") instanceof Value.Text id)) {
            if (!keyed) {
                throw FileCode.RECORD_WITHOUT_ID.needsFix(
                        line.key() + ": the record has no id of its own.",
                        "Add \"key:\" with the field that identifies a record.");
            }
            return line;
        }
        Value.Struct fields = line.fields();
        if (unwrapped) {
            Map<String, Value> own = new LinkedHashMap<>(source.fields());
            hit.forEach((name, value) -> {
                // With key fields, the table's _id is the key, so the hit's id is a field like any other.
                if (!ENVELOPE.contains(name) || (keyed && name.equals("_id"))) {
                    own.put(own.containsKey(name) ? "_hit." + name : name, value);
                }
            });
            fields = new Value.Struct(own);
        }
        return new FileReader.Line(
                line.file(),
                line.offset(),
                line.number(),
                line.bytes(),
                keyed ? line.key() : key(hit),
                keyed ? line.id() : id.value(),
                fields);
    }

    /** An export with a {@code key} may be older than unwrapping, and mean {@code _source.email} by {@code *.email}. */
    private static boolean reachesEnvelope(List<String> path, boolean keyed) {
        String first = path.get(0);
        return (first.startsWith("_") && !first.equals("_id") && ENVELOPE.contains(first))
                || (keyed && first.equals("*") && path.size() > 1);
    }

    /** As an export from the cluster itself has it, less what is masked. */
    private String key(Map<String, Value> hit) {
        return identity.stream()
                .map(name -> hit.getOrDefault(name, Value.NULL))
                .filter(part -> !part.isEmpty())
                .map(part -> JsonValues.text(part).replace("%", "%25").replace("/", "%2F"))
                .collect(Collectors.joining("/"));
    }
}
