package dev.tidemark.workbench.history;

import java.time.Instant;

/** A process that makes runs. Its start tells it from a later process that was given the same id. */
record Runner(long pid, long startedMillis) {
    /** Linux derives a start from the time of boot, which moves when the clock is set. */
    private static final long TOLERANCE_MILLIS = 30_000;

    private static final Runner CURRENT = of(ProcessHandle.current());

    static Runner current() {
        return CURRENT;
    }

    boolean isAlive() {
        // In a container every process has the same id, and may start seconds after the last one died.
        if (pid == CURRENT.pid) {
            return equals(CURRENT);
        }
        return ProcessHandle.of(pid)
                .map(Runner::of)
                .filter(process -> Math.abs(process.startedMillis - startedMillis) <= TOLERANCE_MILLIS)
                .isPresent();
    }

    private static Runner of(ProcessHandle process) {
        return new Runner(
                process.pid(),
                process.info().startInstant().map(Instant::toEpochMilli).orElse(0L));
    }
}
