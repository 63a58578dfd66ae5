package dev.tidemark.internal.follow;

import dev.tidemark.internal.document.Document;
import dev.tidemark.internal.schema.Changelog;
import dev.tidemark.internal.settings.Export;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;

/** Picks the changes that get a row. It leaves out what was told twice, so that each of a document's rows differs from the one before. */
final class Writes {
    private record Heard(Instant at, boolean removed) {}

    private Writes() {}

    static void of(List<Change> changes, Export export, BiConsumer<Document, Changelog.Operation> sink) {
        Map<String, Heard> last = new HashMap<>();
        boolean appliesRemovals = export.deletes() != Export.Deletes.IGNORE && export.namesKeys();
        for (Change change : changes) {
            Document document = change.document();
            Heard heard = new Heard(document.readAt(), change.kind() == Change.Kind.REMOVED);
            Heard earlier = last.get(document.key());
            boolean repeated = earlier != null && (!heard.at.isAfter(earlier.at) || (heard.removed && earlier.removed));
            if (!repeated && (appliesRemovals || !heard.removed)) {
                last.put(document.key(), heard);
                boolean continues = earlier != null && !earlier.removed && !heard.removed;
                sink.accept(document, continues ? Changelog.Operation.UPDATE : operation(change.kind()));
            }
        }
    }

    private static Changelog.Operation operation(Change.Kind kind) {
        return switch (kind) {
            case CREATED -> Changelog.Operation.CREATE;
            case UPDATED -> Changelog.Operation.UPDATE;
            case REMOVED -> Changelog.Operation.DELETE;
        };
    }
}
