package dev.tidemark.workbench.operations;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * @param rows each value is null, a String, Long, Double, Boolean, BigDecimal or Instant, or a List or Map of such
 * @param truncated whether the query has more rows than were asked for
 */
public record QueryResult(List<String> columns, List<? extends List<@Nullable Object>> rows, boolean truncated) {}
