package dev.tidemark.testkit.google.http;

import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicReference;

/** What a test can turn: the clock, permissions and the pace of jobs and streams. */
public final class Controls {
    private static final int USUAL_ROWS_PER_RESPONSE = 1000;

    /** Google says that it takes minutes. */
    private static final Duration USUAL_SCHEMA_DELAY = Duration.ofMinutes(2);

    private final Set<String> denied = ConcurrentHashMap.newKeySet();
    private final AtomicReference<Duration> offset = new AtomicReference<>(Duration.ZERO);
    private final AtomicReference<CountDownLatch> hanging = new AtomicReference<>(new CountDownLatch(1));
    private volatile Duration loadDuration = Duration.ZERO;
    private volatile Duration queryDuration = Duration.ZERO;
    private volatile Duration schemaDelay = USUAL_SCHEMA_DELAY;
    private volatile int mostReadStreams = Integer.MAX_VALUE;
    private volatile int rowsPerResponse = USUAL_ROWS_PER_RESPONSE;
    private volatile int readRate;
    private volatile boolean countOnly;
    private volatile boolean sandbox;
    private volatile boolean recordedTimes;
    private volatile boolean realRateWindows;

    public Instant now() {
        return Instant.now().plus(offset.get()).truncatedTo(ChronoUnit.MICROS);
    }

    public void setClockOffset(Duration value) {
        offset.set(value);
    }

    public void advanceClock(Duration step) {
        offset.accumulateAndGet(step, Duration::plus);
    }

    public void deny(String permission) {
        denied.add(permission);
    }

    public void allow(String permission) {
        denied.remove(permission);
    }

    public boolean allows(String permission) {
        return !denied.contains(permission);
    }

    public void require(String permission, Object resource) {
        if (!allows(permission)) {
            throw new ApiError(
                    403,
                    permission.startsWith("storage.") ? "forbidden" : "accessDenied",
                    "Access Denied: Permission " + permission + " denied on " + resource + " (or it may not exist).");
        }
    }

    public void setSandbox(boolean value) {
        sandbox = value;
    }

    /** @param what such as "DML queries" */
    public void requireBilling(String what) {
        if (sandbox) {
            throw new ApiError(
                    403,
                    "billingNotEnabled",
                    "Billing has not been enabled for this project. " + what + " are not allowed in the free tier.");
        }
    }

    public Duration loadDuration() {
        return loadDuration;
    }

    public void setLoadDuration(Duration value) {
        loadDuration = value;
    }

    public Duration queryDuration() {
        return queryDuration;
    }

    public void setQueryDuration(Duration value) {
        queryDuration = value;
    }

    public Duration schemaDelay() {
        return schemaDelay;
    }

    public void setSchemaDelay(Duration value) {
        schemaDelay = value;
    }

    public int mostReadStreams() {
        return mostReadStreams;
    }

    public void setMostReadStreams(int value) {
        mostReadStreams = value;
    }

    public int rowsPerResponse() {
        return rowsPerResponse;
    }

    public void setRowsPerResponse(int value) {
        rowsPerResponse = value;
    }

    public int readRate() {
        return readRate;
    }

    public void setReadRate(int value) {
        readRate = value;
    }

    public boolean countOnly() {
        return countOnly;
    }

    public void setCountOnly(boolean value) {
        countOnly = value;
    }

    public boolean realRateWindows() {
        return realRateWindows;
    }

    public void setRealRateWindows(boolean value) {
        realRateWindows = value;
    }

    public void setRecordedTimes(boolean value) {
        recordedTimes = value;
    }

    /** Waits as long as BigQuery would, if a test has asked for that. */
    public void spend(Latency latency) {
        if (recordedTimes) {
            Uninterruptibles.sleepUninterruptibly(latency.duration());
        }
    }

    public void releaseHanging() {
        hanging.getAndSet(new CountDownLatch(1)).countDown();
    }

    /** Opens at the next {@link #releaseHanging}. */
    public CountDownLatch release() {
        return hanging.get();
    }

    public void reset() {
        denied.clear();
        schemaDelay = USUAL_SCHEMA_DELAY;
        offset.set(Duration.ZERO);
        loadDuration = Duration.ZERO;
        queryDuration = Duration.ZERO;
        mostReadStreams = Integer.MAX_VALUE;
        rowsPerResponse = USUAL_ROWS_PER_RESPONSE;
        readRate = 0;
        countOnly = false;
        sandbox = false;
        recordedTimes = false;
        realRateWindows = false;
    }
}
