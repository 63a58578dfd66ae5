package dev.tidemark.internal.settings;

import dev.tidemark.api.Warning;
import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.document.JsonValues;
import dev.tidemark.internal.document.Value;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One export file, with its connections filled in and its paths made absolute.
 *
 * @param key the fields that identify a document; empty when its own id does
 * @param deletes what the file says about documents that are gone from the source
 * @param firebase null for typed columns
 * @param flush the most that the table lags behind a follower; null where the file does not say
 * @param after SQL to run once a run is published
 */
public record Export(
        String name,
        SourceSettings source,
        @Nullable CursorSettings cursor,
        List<FieldPath> key,
        @Nullable DeletedRule deleted,
        FieldRules fields,
        Deletes deletes,
        Staging staging,
        Destination destination,
        BatchLimits batch,
        int readers,
        @Nullable Transform transform,
        @Nullable FirebaseLayout firebase,
        @Nullable Duration flush,
        List<String> after,
        ViewSettings views,
        Retention retain,
        Unattended unattended,
        List<Warning> warnings)
        implements Job {

    /** Whether a document's name tells its key, so that its row can be found once it is gone. */
    public boolean namesKeys() {
        return key.isEmpty()
                || (key.equals(List.of(FieldPath.ID))
                        && source.paths().filter(DocumentPaths::oneCollection).isPresent());
    }

    public boolean canBeFollowed() {
        return source.canBeFollowed() && destination.mode() != Destination.Mode.REPLACE;
    }

    public enum Deletes {
        APPLY,
        IGNORE,
        /** The file does not say. */
        UNSET
    }

    /** @param bytes before compression */
    public record BatchLimits(long documents, long bytes) {}

    /** A document counts as deleted when the field, as text, is one of the values. */
    public record DeletedRule(FieldPath field, List<String> values) {
        public boolean matches(Value.Struct document) {
            Value value = field.find(document);
            return !(value instanceof Value.Null) && values.contains(JsonValues.text(value));
        }
    }

    /** Where unfinished work is kept. */
    public sealed interface Staging {
        record Folder(Path path) implements Staging {}

        /** @param prefix empty, or ending in a slash */
        record Bucket(String bucket, String prefix) implements Staging {}
    }
}
