package dev.tidemark.testkit.benchmark;

import java.io.IOException;
import java.util.Locale;
import java.util.stream.Stream;

/** What can be measured. */
enum Work {
    START("the time to start"),
    ELASTICSEARCH("to staged files with an ordered and a scattered cursor, beside elasticdump"),
    OPENSEARCH("the same from OpenSearch"),
    MESSY("the same from Elasticsearch, for untidy documents with many optional fields"),
    EDITS("runs after 1,000 edits and after 100 deletes in ten times the documents, beside a full read"),
    FIRESTORE("to staged files, beside a script that reads partitions in parallel"),
    REMOTE("the same, with each stream held to 5,000 documents a second"),
    OVERLAP("a whole run with slow load jobs, beside its steps one after another"),
    MEMORY("peak memory and time into BigQuery's stand-in, also at ten times the documents"),
    DUCKDB("the same into DuckDB, and then a run with nothing new"),
    COUNTS("the reads and jobs billed for a run with nothing new, and for one with deletes and late arrivals"),
    LARGE("peak memory with documents of 900 KB, one for each 500 of --documents"),
    WIDE("peak memory into DuckDB with thousands of fields"),
    MEMBERS("an idle pass over a file of up to 200 members, into BigQuery's stand-in"),
    DUCKMEMBERS("the same into one DuckDB file"),
    UNLOAD("a table of ten rows for each document to Parquet, beside paging it through the REST API"),
    FOLLOW("2,000 changes a second through tidemark follow, for --seconds"),
    LAG("the lag of ten changes a second beside folds, for --seconds, and then that of a new column"),
    HUNDRED("memory and lag of 100 collections with ten changes a second each in one follower, for --seconds"),
    BILL("BigQuery's bill and quotas for a day of following, in the modes append and merge"),
    SPARK("1, 2 and 4 Spark executors with each stream held to 1,000 a second, on a 25th of --documents");

    private final String description;

    Work(String description) {
        this.description = description;
    }

    static Work named(String word) {
        return Stream.of(values())
                .filter(work -> work.word().equals(word))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("There is no work or option " + word + "."));
    }

    String word() {
        return name().toLowerCase(Locale.ROOT);
    }

    String description() {
        return description;
    }

    void perform(Rig rig) throws IOException {
        switch (this) {
            case START -> rig.inTurn(new Contender("tidemark --version", () -> rig.tidemark("--version")));
            case ELASTICSEARCH -> new SearchStaging(rig, "elasticsearch").orders();
            case OPENSEARCH -> new SearchStaging(rig, "opensearch").orders();
            case MESSY -> new SearchStaging(rig, "elasticsearch").clicks();
            case EDITS -> new Edits(rig).measure();
            case FIRESTORE -> new Staging(rig).fromFirestore(0, 2);
            case REMOTE -> new Staging(rig).fromFirestore(5_000, 0.9);
            case OVERLAP -> new Overlap(rig).measure();
            case MEMORY -> new Memory(rig).intoBigQuery();
            case DUCKDB -> new Memory(rig).intoDuckDb();
            case COUNTS -> new Counting(rig).measure();
            case LARGE -> new Memory(rig).withLargeDocuments();
            case WIDE -> new WideDocuments(rig).measure();
            case MEMBERS -> new WholeDatabase(rig).intoBigQuery();
            case DUCKMEMBERS -> new WholeDatabase(rig).intoDuckDb();
            case UNLOAD -> new Unloading(rig).measure();
            case FOLLOW -> new Following(rig).flood();
            case LAG -> new Following(rig).lag();
            case HUNDRED -> new Following(rig).hundred();
            case BILL -> new FollowBill(rig).measure();
            case SPARK -> new SparkScaling(rig).measure();
        }
    }
}
