package dev.tidemark.workbench.history;

import dev.tidemark.api.RunOptions;
import dev.tidemark.api.RunSummary;
import dev.tidemark.api.VerifySummary;
import dev.tidemark.internal.support.Json;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.status.LogCopies;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The runs of all of the user's processes on this machine, newest first. Reading it creates no file. */
public final class History {
    /** For each export file. */
    public static final int KEPT_RUNS = 1000;

    /** The batches and jobs of a run are large, so only the newest runs keep theirs. */
    public static final int KEPT_DETAILS = 20;

    private static final String SELECT = "SELECT id, export, file, kind, state, process, process_started, started,"
            + " updated, row_count, summary, verification, options FROM runs ";

    /** Parts a member from its file. No normalised path holds it. */
    private static final String MEMBER = "//";

    private final HistoryDatabase database;

    public History(Path file) {
        database = new HistoryDatabase(file);
    }

    public LogCopies copies() {
        return new StoredCopies(database);
    }

    public List<RunRecord> recent(int limit) {
        return database.query(SELECT + "ORDER BY id DESC LIMIT ?", History::record, limit);
    }

    public List<RunRecord> of(ExportRef export, int limit) {
        return database.query(SELECT + "WHERE file = ? ORDER BY id DESC LIMIT ?", History::record, key(export), limit);
    }

    /** The export's newest record of each kind, and its newest with an {@link RunRecord#outcome()}. */
    public List<RunRecord> latestOf(ExportRef export) {
        return database.query(
                SELECT + "WHERE id IN (SELECT max(id) FROM runs WHERE file = ?1 GROUP BY kind"
                        + " UNION SELECT max(id) FROM runs WHERE file = ?1 AND " + HistoryDatabase.HAS_OUTCOME
                        + ") ORDER BY id DESC",
                History::record,
                key(export));
    }

    /** For each export file, its newest record of a run or a follower. */
    public List<RunRecord> latest() {
        return database.query(
                SELECT + "WHERE id IN (SELECT max(id) FROM runs WHERE kind IN ('RUN', 'FOLLOW') GROUP BY file)"
                        + " ORDER BY id DESC",
                History::record);
    }

    /** For each export file, the newest record that has an {@link RunRecord#outcome()}: how its table stands. */
    public List<RunRecord> latestOutcomes() {
        return database.query(
                SELECT + "WHERE id IN (SELECT max(id) FROM runs WHERE " + HistoryDatabase.HAS_OUTCOME
                        + " GROUP BY file)",
                History::record);
    }

    /** At most a second old while a run goes on, and ten for a follower. Empty for a run whose details are no longer kept. */
    public Optional<Progress> progress(long id) {
        return database
                .query(
                        "SELECT progress FROM details WHERE run = ?",
                        row -> Json.read(row.getString(1), Progress.class),
                        id)
                .stream()
                .findFirst();
    }

    /** Empty unless the export's last verification or repair left differences. */
    Optional<Unrepaired> unrepaired(ExportRef export) {
        return database.query("""
                SELECT verification, updated, (
                    SELECT total(json_extract(summary, '$.published')) FROM runs WHERE file = ?1 AND id > compared.id
                ) AS published FROM runs compared
                WHERE id = (SELECT max(id) FROM runs WHERE file = ?1 AND verification IS NOT NULL)
                    AND NOT json_extract(verification, '$.consistent')
                    AND json_extract(verification, '$.repaired') = 0
                """, History::unrepaired, key(export)).stream().findFirst();
    }

    public long begin(ExportRef export, RunRecord.Kind kind, RunOptions options) {
        long now = Instant.now().toEpochMilli();
        Runner runner = Runner.current();
        long id = database.insert(
                "INSERT INTO runs (export, file, kind, state, process, process_started, started, updated, row_count,"
                        + " options) VALUES (?, ?, ?, 'RUNNING', ?, ?, ?, ?, 0, ?)",
                export.name(),
                key(export),
                kind.name(),
                runner.pid(),
                runner.startedMillis(),
                now,
                now,
                Json.write(RunRecord.Options.of(options)));
        String older = "(SELECT id FROM runs WHERE file = ? ORDER BY id DESC LIMIT -1 OFFSET ?)";
        database.update("DELETE FROM details WHERE run IN " + older, key(export), KEPT_DETAILS);
        database.update("DELETE FROM runs WHERE id IN " + older, key(export), KEPT_RUNS);
        return id;
    }

    HistoryDatabase database() {
        return database;
    }

    public void report(long id, Progress progress) {
        database.update("INSERT OR REPLACE INTO details (run, progress) VALUES (?, ?)", id, Json.write(progress));
        database.update(
                "UPDATE runs SET row_count = ?, updated = ? WHERE id = ?",
                progress.rows(),
                Instant.now().toEpochMilli(),
                id);
    }

    public void end(long id, RunSummary summary) {
        end(id, summary, null);
    }

    /** @param compared what a repair had found before it failed */
    void end(long id, RunSummary summary, @Nullable VerifySummary compared) {
        database.update(
                "UPDATE runs SET state = ?, summary = ?, verification = ? WHERE id = ?",
                summary.status().name(),
                Json.write(summary),
                compared == null ? null : Json.write(compared),
                id);
    }

    public void end(long id, VerifySummary verification) {
        database.update(
                "UPDATE runs SET state = 'SUCCEEDED', verification = ? WHERE id = ?", Json.write(verification), id);
    }

    public void forget(ExportRef export) {
        database.update("DELETE FROM details WHERE run IN (SELECT id FROM runs WHERE file = ?)", key(export));
        database.update("DELETE FROM runs WHERE file = ?", key(export));
        database.update("DELETE FROM standings WHERE file = ?", key(export));
    }

    /** Gives the runs of a file, and of its members, to the file that it was renamed to. */
    public void move(ExportRef file, ExportRef renamed) {
        String ofFile = " WHERE file = ?1 OR instr(file, ?1 || '" + MEMBER + "') = 1";
        String moved = " SET file = ?2 || substr(file, length(?1) + 1)";
        database.update(
                "UPDATE runs" + moved + ", export = ?4 || substr(export, length(?3) + 1)" + ofFile,
                key(file),
                key(renamed),
                file.name(),
                renamed.name());
        database.update("UPDATE OR REPLACE standings" + moved + ofFile, key(file), key(renamed));
    }

    static String key(ExportRef export) {
        return export.file() + (export.member() == null ? "" : MEMBER + export.member());
    }

    static ExportRef ref(String key) {
        int end = key.lastIndexOf(MEMBER);
        return end < 0
                ? ExportRef.of(Path.of(key))
                : new ExportRef(Path.of(key.substring(0, end)), key.substring(end + MEMBER.length()));
    }

    private static RunRecord record(ResultSet row) throws SQLException {
        Runner runner = new Runner(row.getLong("process"), row.getLong("process_started"));
        RunRecord.State state = RunRecord.State.valueOf(row.getString("state"));
        return new RunRecord(
                row.getLong("id"),
                row.getString("export"),
                ref(row.getString("file")),
                RunRecord.Kind.valueOf(row.getString("kind")),
                Json.read(row.getString("options"), RunRecord.Options.class),
                state == RunRecord.State.RUNNING && !runner.isAlive() ? RunRecord.State.INTERRUPTED : state,
                runner.equals(Runner.current()),
                Instant.ofEpochMilli(row.getLong("started")),
                Instant.ofEpochMilli(row.getLong("updated")),
                row.getLong("row_count"),
                json(row.getString("summary"), RunSummary.class),
                json(row.getString("verification"), VerifySummary.class));
    }

    private static Unrepaired unrepaired(ResultSet row) throws SQLException {
        VerifySummary found = Json.read(row.getString("verification"), VerifySummary.class);
        return new Unrepaired(
                Instant.ofEpochMilli(row.getLong("updated")),
                found.missing() + found.stale(),
                row.getLong("published"));
    }

    private static <T> @Nullable T json(@Nullable String json, Class<T> type) {
        return json == null ? null : Json.read(json, type);
    }
}
