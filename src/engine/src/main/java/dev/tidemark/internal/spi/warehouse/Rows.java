package dev.tidemark.internal.spi.warehouse;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A query's result. A value is null, a String, Long, Double, Boolean, BigDecimal or Instant, or a List or Map of those. */
public record Rows(List<String> columns, List<List<@Nullable Object>> values) {}
