package dev.tidemark.internal.spi.source;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Cuts a stretch of cursor positions into the parts of a chart. */
public interface Ruler {

    /** In ascending order, from the least position to one past the greatest, which must be below the greatest long. */
    List<Long> edges(long least, long greatest);

    /** At most so many parts of one width. */
    static Ruler even(int parts) {
        return (least, greatest) -> {
            // Unsigned, since two sequence numbers can be further apart than a long holds.
            long width = Long.divideUnsigned(greatest - least, parts) + 1;
            return LongStream.concat(
                            LongStream.rangeClosed(0, Long.divideUnsigned(greatest - least, width))
                                    .map(part -> least + part * width),
                            LongStream.of(greatest + 1))
                    .boxed()
                    .toList();
        };
    }

    /** Whole minutes, hours or days, so that a day's documents are never drawn on the day before. */
    static Ruler ofTimes(int parts) {
        return (least, greatest) -> {
            long width = Stream.of(
                            "PT1S", "PT5S", "PT15S", "PT1M", "PT5M", "PT15M", "PT30M", "PT1H", "PT3H", "PT6H", "PT12H",
                            "P1D", "P2D", "P4D")
                    .mapToLong(span -> TimeUnit.MICROSECONDS.convert(Duration.parse(span)))
                    .filter(span -> (greatest - least) / span < parts)
                    .findFirst()
                    .orElseGet(() -> {
                        long week = TimeUnit.DAYS.toMicros(7);
                        return ((greatest - least) / parts / week + 1) * week;
                    });
            return LongStream.concat(
                            LongStream.rangeClosed(Math.floorDiv(least, width), Math.floorDiv(greatest, width))
                                    .map(part -> Math.max(least, part * width)),
                            LongStream.of(greatest + 1))
                    .boxed()
                    .toList();
        };
    }

    /** With an edge at the position, and the other ruler's edges too from there on. */
    default Ruler finerFrom(long position, Ruler finer) {
        return (least, greatest) -> position <= least || position > greatest
                ? edges(least, greatest)
                : Stream.concat(edges(least, greatest).stream(), finer.edges(position, greatest).stream())
                        .distinct()
                        .sorted()
                        .toList();
    }
}
