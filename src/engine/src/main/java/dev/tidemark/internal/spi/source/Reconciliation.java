package dev.tidemark.internal.spi.source;

import dev.tidemark.internal.document.Document;
import dev.tidemark.internal.support.Events;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * The table as it will be once the run has published, and the ways to change that. The counts reflect each call at once.
 * A verification offers the same, and publishes nothing.
 */
public interface Reconciliation extends TableView {
    String WHOLE_TABLE = "*";

    /** Streams documents to the sink on the calling thread. Several run at once, up to the export's {@code readers}. */
    interface Reading {
        void read(Consumer<Document> sink);
    }

    /** Adds whole documents to the run. One that equals its row adds nothing, but costs a load job. */
    void stage(List<Reading> readings);

    /**
     * Tells that documents exist, so that {@link #complete} spares them. Only their keys and ids are looked at. Where
     * the key is made of fields they are matched by id, so list each document once, also a staged one. An id is spared under
     * any key until as many keys are staged for it as it was listed.
     */
    void list(List<Reading> readings);

    /** Free. False where the key is made of fields and the id is excluded. Nothing is complete after a listing then. */
    default boolean canList() {
        return naming() != Naming.NONE;
    }

    /** The names of listed documents that the table does not know, to be fetched and staged. Not for {@code NONE}. */
    List<String> unknown(int limit);

    /**
     * Says that every document which the source has in these extents was staged or listed in this run, so that the
     * others are gone. The engine decides whether their rows end, wait or stay, and remembers which are gone. It spares
     * rows that were read after the run began. A run takes at most {@link #MOST_EXTENTS} in all, after joining those
     * that adjoin.
     */
    void complete(List<Extent> extents);

    /** The names of the rows that {@link #complete} would end for this extent. Not for {@code NONE}. */
    List<String> wouldEnd(Extent extent, int limit);

    /**
     * Counts by segment for {@link Naming#KEY}, and otherwise the whole table under {@link #WHOLE_TABLE}. If nothing else has
     * changed the table, its work follows the changes, and not the table's size.
     *
     * @param remembered the same counts when the position was saved
     */
    Map<String, Long> recount(Map<String, Long> remembered);

    /** Free. How many of these, from the first, {@link #complete} can still take. Long names leave room for fewer. */
    default int roomFor(List<Extent> extents) {
        return extents.size();
    }

    /**
     * Ends the rows in one extent whose ids were staged in another, whatever {@code deletes} says: they are second
     * copies of one document. Only for {@link Naming#KEY}.
     */
    void supersede(Extent copies, Extent originals);

    /**
     * Saves these small parts of the position at once and for free, whatever becomes of the run. It is for what has been
     * spent, so that runs which keep failing stay within a budget. Call it once or twice, and only after real spending.
     */
    void remember(Position parts);

    /** Tells the user. */
    Events events();
}
