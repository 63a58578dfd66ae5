package dev.tidemark.internal.connector.file;

import com.google.common.hash.Funnels;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import dev.tidemark.internal.document.Cursor;
import dev.tidemark.internal.spi.source.CursorTracker;
import dev.tidemark.internal.spi.source.Inquiry;
import dev.tidemark.internal.spi.source.Position;
import dev.tidemark.internal.spi.source.Reconciled;
import dev.tidemark.internal.spi.source.Reconciliation;
import dev.tidemark.internal.spi.source.Scan;
import dev.tidemark.internal.spi.source.Snapshot;
import dev.tidemark.internal.spi.source.TableView;
import dev.tidemark.internal.spi.source.Tracker;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Instant;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Knows files by a digest of their content, so that a run over the same files reads nothing. */
final class FileTracker implements Tracker {
    private static final String LAST_RUN = "files";
    private static final String PLANNED = "plan";

    /**
     * @param digest of the files, and of the settings that decide what a run takes from them
     * @param records null unless the table matched them
     */
    private record LastRun(
            String digest,
            @Nullable RecordSum records,
            @Nullable Instant matchedAt) {}

    /**
     * What the readers need to know.
     *
     * @param wrapped the table has the columns of whole search hits
     */
    private record Planned(String digest, boolean idle, boolean wrapped) {}

    private final Glob glob;
    private final DumpLines dumps;

    FileTracker(Glob glob, DumpLines dumps) {
        this.glob = glob;
        this.dumps = dumps;
    }

    static boolean isIdle(Scan scan) {
        return scan.position().get(PLANNED, Planned.class).filter(Planned::idle).isPresent();
    }

    /** A plan of format 1 has no word of the tracker's. Its export had a key, and its hits were wrapped. */
    static DumpLines dumps(Scan scan, DumpLines byExport) {
        boolean wrapped = scan.position()
                .get(PLANNED, Planned.class)
                .map(Planned::wrapped)
                .orElse(byExport.keyed());
        return wrapped ? byExport.wrapped() : byExport;
    }

    @Override
    public Scan scan(Inquiry inquiry, TableView table) {
        String digest = digest(inquiry);
        LastRun last = lastRun(inquiry, table);
        boolean idle = inquiry.reach() == Inquiry.Reach.CHANGES
                && inquiry.since() == null
                && last != null
                && last.digest().equals(digest);
        Scan scan = idle ? inquiry.suggested().changesFrom(inquiry.suggested().from()) : inquiry.suggested();
        return scan.with(Position.NONE.with(PLANNED, new Planned(digest, idle, table.hasField(DumpLines.SOURCE))));
    }

    @Override
    public Reconciled reconcile(Inquiry inquiry, Scan scan, Snapshot snapshot, Reconciliation table) {
        Planned planned = scan.position().get(PLANNED, Planned.class).orElse(null);
        LastRun last = inquiry.position().get(LAST_RUN, LastRun.class).orElse(null);
        if (planned != null && planned.idle() && last != null) {
            return found(last);
        } else if (scan.whole()) {
            new CursorTracker().reconcile(inquiry, scan, snapshot, table);
        }
        Cursor cursor = scan.cursor();
        RecordSum before = last == null ? null : last.records();
        RecordSum.Builder all = new RecordSum.Builder();
        RecordSum.Builder earlier = new RecordSum.Builder();
        if (cursor != null) {
            new FileReader().read(glob.list(), dumps(scan, dumps), Place.START, null, line -> {
                Long position = cursor.positionIn(line.fields());
                if (inquiry.origin() == null || (position != null && position >= inquiry.origin())) {
                    all.add(line, position);
                    if (before != null && (position == null || position <= before.greatest())) {
                        earlier.add(line, position);
                    }
                }
                return true;
            });
        }
        if (planned == null || !planned.digest().equals(digest(inquiry))) {
            return Reconciled.of(
                    new Reconciled.Finding.Unchecked(
                            "The files changed during the run. The next run reads them again."),
                    Position.NONE,
                    null,
                    null);
        }
        // A cursor range holds every change only if the files have gained newer records and nothing else.
        boolean matches = scan.whole()
                || (before != null
                        && before.equals(earlier.build())
                        && (scan.from() == null || scan.from() <= before.greatest()));
        return found(new LastRun(planned.digest(), matches ? all.build() : null, matches ? inquiry.now() : null));
    }

    private static Reconciled found(LastRun run) {
        return Reconciled.of(
                run.records() != null
                        ? new Reconciled.Finding.Matches()
                        : new Reconciled.Finding.Unchecked(
                                "A run reads only the records from the watermark on, and older ones may have changed. A repair compares them all."),
                Position.NONE.with(LAST_RUN, run),
                null,
                run.matchedAt());
    }

    private static @Nullable LastRun lastRun(Inquiry inquiry, TableView table) {
        return table.changesSincePosition().equals(OptionalLong.of(0))
                ? inquiry.position().get(LAST_RUN, LastRun.class).orElse(null)
                : null;
    }

    /** By content, since copying and unpacking tools set a file's time as they please. */
    private String digest(Inquiry inquiry) {
        Hasher digest = Hashing.sha256().newHasher().putLong(inquiry.lookback());
        for (SourceFile file : glob.list()) {
            try {
                digest.putLong(Files.copy(file.path(), Funnels.asOutputStream(digest)));
            } catch (IOException e) {
                throw file.unreadable(e);
            }
        }
        return digest.hash().toString();
    }
}
