package dev.tidemark.internal.spi.warehouse;

import dev.tidemark.internal.settings.Destination;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How a new table is stored. A warehouse that has no partitions or clusters ignores them. */
public record TableOptions(Destination.@Nullable Partitioning partition, List<String> cluster) {}
