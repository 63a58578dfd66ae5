package dev.tidemark.testkit.google.http;

import java.time.Duration;

/**
 * How long BigQuery takes, however small the table. The times of statements are fitted to the medians of recorded
 * scripts. Nothing was recorded for loads and streams, so theirs are assumed.
 */
public enum Latency {
    /** What a script takes beyond its statements. */
    SCRIPT(500),
    QUERY(700),
    DML(2200),
    DDL(1100),
    BEGIN(400),
    COMMIT(800),
    LOAD(2200),
    APPEND(200),
    /** Creating or finalizing a write stream. */
    STREAM(500);

    private final int millis;

    Latency(int millis) {
        this.millis = millis;
    }

    Duration duration() {
        return Duration.ofMillis(millis);
    }
}
