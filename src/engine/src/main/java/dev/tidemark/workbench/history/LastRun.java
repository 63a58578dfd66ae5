package dev.tidemark.workbench.history;

import java.time.Instant;

/** The run that published last, on whatever machine, as the destination knows it. */
public record LastRun(String runId, Instant finished, long published) {}
