package dev.tidemark.internal.export.plan;

import dev.tidemark.api.RunOptions;
import dev.tidemark.internal.document.Cursor;
import dev.tidemark.internal.settings.Export;
import dev.tidemark.internal.spi.source.Inquiry;
import dev.tidemark.internal.spi.source.Scan;
import dev.tidemark.internal.spi.source.Source;
import dev.tidemark.internal.table.Baseline;
import dev.tidemark.internal.table.ManagedTable;
import java.time.Instant;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What an operation is for. The defaults are those of a comparison of the whole source. */
public sealed interface Goal {
    default RunOptions options() {
        return RunOptions.DEFAULT;
    }

    default Inquiry.Reach reach() {
        return Inquiry.Reach.WHOLE;
    }

    /** Whether whole documents are staged, and not only what a comparison needs. */
    default boolean stagesFields() {
        return true;
    }

    /** The scan that is put to the source's tracker. */
    default Scan suggest(Scan usual, Export export, Source.Traits traits) {
        return usual;
    }

    /** Refuses a table that the goal makes no sense for. */
    default void require(ManagedTable table, Baseline found) {
        if (found.table() == null || !table.layout().isComparable(found.columns())) {
            throw PlanCode.NOTHING_TO_COMPARE.needsFix(
                    "No run has published to " + table.name() + " yet, so there is nothing to compare.",
                    "Run the export first.");
        }
    }

    /** A run. Only this moves the watermark, and only its work is finished by other processes. */
    record Copy(RunOptions options) implements Goal {
        @Override
        public Inquiry.Reach reach() {
            return Inquiry.Reach.CHANGES;
        }

        @Override
        public void require(ManagedTable table, Baseline found) {}
    }

    /** Stages whole documents, since Firestore bills a key like a document, and publishes those that differ. */
    record Repair(boolean allowDeletes) implements Goal {
        @Override
        public RunOptions options() {
            return RunOptions.DEFAULT.withAllowDeletes(allowDeletes);
        }
    }

    /** Stages keys and versions, and publishes nothing. */
    record Verify() implements Goal {
        @Override
        public boolean stagesFields() {
            return false;
        }

        /** Without versions of the source's own, the whole document is needed for its hash. */
        @Override
        public Scan suggest(Scan usual, Export export, Source.Traits traits) {
            return !traits.ownVersions()
                    ? usual
                    : usual.only(Stream.of(
                                    export.key().stream(),
                                    Stream.ofNullable(usual.cursor()).map(Cursor::field),
                                    Stream.ofNullable(export.deleted()).map(Export.DeletedRule::field))
                            .flatMap(paths -> paths)
                            .distinct()
                            .toList());
        }
    }

    /**
     * A follower's search for deletes that it did not hear of.
     *
     * @param at by the source's clock, when the table was as the source was; null for the present
     */
    record Count(@Nullable Instant at) implements Goal {
        @Override
        public Inquiry.Reach reach() {
            return Inquiry.Reach.COUNTS;
        }

        @Override
        public Scan suggest(Scan usual, Export export, Source.Traits traits) {
            Scan unread = usual.changesFrom(usual.from());
            return at == null ? unread : unread.asOf(at);
        }
    }
}
