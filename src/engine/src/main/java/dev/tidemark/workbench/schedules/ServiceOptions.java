package dev.tidemark.workbench.schedules;

import java.net.InetSocketAddress;
import org.jspecify.annotations.Nullable;

/**
 * How a resident scheduler works.
 *
 * @param listen where to answer {@code /healthz} and {@code /metrics}; null for nowhere
 * @param followersOnly leaves the exports that are not followed to another scheduler
 */
public record ServiceOptions(@Nullable InetSocketAddress listen, boolean followersOnly) {}
