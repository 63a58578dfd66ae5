package dev.tidemark.internal.spi.warehouse;

import dev.tidemark.api.CheckReport;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.document.ColumnType;
import dev.tidemark.internal.schema.Column;
import dev.tidemark.internal.spi.store.Store;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The destination of one export. Constructing one makes no call, and the methods that only read create nothing, not even
 * a file. Every failure is a {@link TidemarkException}, thrown after transient faults were retried, and an interrupt ends
 * any call promptly. Whatever changes something can be repeated, also by two runs at once.
 */
public interface Warehouse extends AutoCloseable {
    /** Starts the name of every staging table. */
    String STAGING_PREFIX = "_tidemark_stage_";

    /** Of a table that is there only for its description. */
    List<Column> PLACEHOLDER_COLUMNS = List.of(Column.of("unused", ColumnType.BOOL));

    Dialect dialect();

    TableName target();

    /** A table in the dataset for state and staging tables. */
    TableName work(String table);

    /** The warehouse's own clock, to the microsecond. Where that takes a query, it is one that bills nothing. */
    Instant now();

    /** Empty too when the dataset or the file is missing. */
    Optional<TableInfo> describe(TableName table);

    /** The same with no revision, where that would take a pass over the rows. */
    default Optional<TableInfo> outline(TableName table) {
        return describe(table);
    }

    /** The tables of the prefix's dataset whose names start with it, in order. It is free, and empty for a missing dataset. */
    List<TableName> tables(TableName prefix);

    /** The same for views. */
    List<TableName> views(TableName prefix);

    /**
     * Some rows of a table, with all its columns and in no order. It starts no job and bills nothing, and so it cannot see
     * the newest rows of a {@linkplain TableInfo#streamed streamed} table. Values are as in {@link #query}.
     */
    Rows head(TableName table, int limit);

    /**
     * Runs one SELECT and refuses anything else. Names without a dataset are in the target's. JSON, GEOGRAPHY, DATE, TIME
     * and DATETIME come as text, BYTES as base64.
     */
    Rows query(String sql, int limit);

    Selects selects();

    /** Fails as {@link #prepare} would, but changes nothing. */
    void requireUsable();

    /**
     * Fails with cause and remedy if the target cannot take these changes now, so that a run learns it before it reads its
     * source. It changes nothing and bills nothing. A change that passes here can still be refused later, in the same words.
     */
    void requireWritable(Set<TableChange> changes);

    /** Empty for a missing table. It may take a query. */
    Set<Protection> protections(TableName table);

    /** Makes sure that the target's and the work dataset exist, or says why they cannot be made. A target that would expire only by its dataset's default is {@linkplain #retain retained}. */
    void prepare();

    /** Does nothing if the table exists. Neither the new table nor its partitions expire, whatever the dataset's default. */
    void create(TableName table, List<Column> columns, TableOptions layout);

    /**
     * Makes an empty table with these columns, and otherwise like the original as far as the columns allow. Refuses an
     * original with a protection or a partitioning that the new table could not have.
     */
    void createLike(TableName table, TableName original, List<Successor> columns);

    /**
     * Puts the successor in the table's place. Does nothing if the successor is missing, as it is afterwards. Where the
     * two are partitioned or clustered differently, there may be no table for a moment, or until this is repeated.
     */
    void replace(TableName table, TableName successor);

    /** Hands over every row of a table that nobody changes meanwhile, a page at a time. Values are as in {@link #query}. */
    void scan(TableName table, Consumer<List<@Nullable Object>> sink);

    /** Makes a table that goes away by itself if its run never comes back. */
    void createStaging(TableName table, List<Column> columns);

    /** Makes the table's columns the {@linkplain Column#union union} of its own and these. */
    void addColumns(TableName table, List<Column> columns);

    /** Creates the view or replaces its query and description. */
    void defineView(TableName view, String sql, String description);

    /** Sets a table's description, of at most 16,384 characters, without a job. */
    void describeAs(TableName table, String description);

    /** Empty for a missing table. */
    default Optional<String> description(TableName table) {
        return describe(table).map(TableInfo::description);
    }

    /**
     * Changes a table's description, without a job. A table that is missing is made first, empty, and so are the datasets.
     *
     * @param change may be applied again, if someone else has changed the description meanwhile
     */
    void amendDescription(TableName table, UnaryOperator<String> change);

    /** Takes away the table's expiration, which one that SQL created gets from its dataset. Does nothing if it is missing. */
    void retain(TableName table);

    /**
     * Moves the table to another name in its dataset, where it does not expire. Does nothing if the table is missing, or is
     * already the successor of that backup.
     */
    void keepAs(TableName table, String backupName);

    /** Does nothing if the table is missing. */
    void drop(TableName table);

    /** Runs SQL that changes something, once: a lost reply does not repeat it. Names default as in {@link #query}. */
    void execute(String sql);

    /**
     * Runs the statements as one transaction, and again after a conflict. After a lost reply it asks the job. When it
     * throws, the transaction may still have committed; the problem then holds the warehouse's own message, such as that
     * of a failed {@link Dialect#require}.
     *
     * @param id fresh, and fit to start a job's id
     */
    void transact(String id, List<String> statements);

    /**
     * Loads gzip NDJSON files, in BigQuery's format, into a staging table and waits for the outcome. Called again with an
     * id whose outcome was unknown, it attaches to that job. Rows that do not fit the table fail the job.
     *
     * @param files of 4 GB at most in all, before compression
     */
    LoadOutcome load(String jobId, TableName table, List<Column> columns, Store store, List<String> files);

    /** The least time between the starts of a staging table's load jobs, after this many, that keeps within quotas. */
    Duration loadGap(int jobsSoFar);

    /** Empty where rows arrive only by loads. Asking makes no call. */
    default Optional<WriteStreams> writeStreams() {
        return Optional.empty();
    }

    /** The job's page in the warehouse's console. */
    Optional<String> link(String jobId);

    /** By the queries that were run through this object. */
    default long billedBytes() {
        return 0;
    }

    /** Whether queries cost money. */
    boolean bills();

    /**
     * Tests credentials, each permission and the datasets' locations, without writing. Reports instead of throwing.
     *
     * @param stagingLocation that of the staging bucket, if there is one
     */
    List<CheckReport.Finding> check(@Nullable String stagingLocation);

    @Override
    void close();
}
