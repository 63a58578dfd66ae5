package dev.tidemark.desktop.plan;

import dev.tidemark.api.Watermark;
import dev.tidemark.desktop.text.Formats;
import dev.tidemark.workbench.text.Figures;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.List;
import java.util.stream.DoubleStream;

/** The stretch of cursor values that the chart shows, with round values to label. */
record Axis(double from, double until, boolean isTime) {
    private static final double SECOND = 1e6;
    private static final double MINUTE = 60 * SECOND;
    private static final double HOUR = 60 * MINUTE;
    private static final double DAY = 24 * HOUR;
    private static final double[] TIME_STEPS = {
        SECOND,
        5 * SECOND,
        15 * SECOND,
        MINUTE,
        2 * MINUTE,
        5 * MINUTE,
        15 * MINUTE,
        30 * MINUTE,
        HOUR,
        3 * HOUR,
        6 * HOUR,
        12 * HOUR,
        DAY,
        2 * DAY,
        7 * DAY,
        14 * DAY
    };
    private static final DateTimeFormatter SECONDS = Formats.utc("HH:mm:ss");
    private static final DateTimeFormatter MINUTES = Formats.utc("d MMM HH:mm");
    private static final DateTimeFormatter DAYS = Formats.utc("d MMM");
    private static final DateTimeFormatter YEARS = Formats.utc("d MMM uuuu");

    /** @param zoomed whether to show only what the run reads */
    static Axis of(Outlook outlook, boolean zoomed) {
        Timeline timeline = outlook.timeline();
        Watermark watermark = outlook.preview().watermark();
        double until = Math.max(timeline.end(), watermark == null ? timeline.start() + 1 : watermark.value() + 1.0);
        double from = zoomed ? timeline.edgeBefore(outlook.windowStart()) : timeline.start();
        return new Axis(Math.min(until - 1, Math.max(timeline.start(), from)), until, timeline.isTime());
    }

    /** From 0 at the left end to 1 at the right. */
    double share(double value) {
        return (value - from) / (until - from);
    }

    List<Double> ticks(int most) {
        double least = Math.max(1, (until - from) / Math.max(1, most));
        double step = isTime
                ? Arrays.stream(TIME_STEPS)
                        .filter(round -> round >= least)
                        .findFirst()
                        .orElse(round(least / DAY) * DAY)
                : round(least);
        return DoubleStream.iterate(Math.ceil(from / step) * step, tick -> tick <= until, tick -> tick + step)
                .limit(most + 1L)
                .boxed()
                .toList();
    }

    String label(double value) {
        double span = until - from;
        return format(value, span < 10 * MINUTE ? SECONDS : span < 7 * DAY ? MINUTES : span < 300 * DAY ? DAYS : YEARS);
    }

    String exact(double value) {
        return new Watermark((long) value, isTime).instant().map(Figures::time).orElse(Figures.number((long) value));
    }

    /** The least of 1, 2 and 5 times a power of ten that is not below the number. */
    static double round(double number) {
        double power = Math.pow(10, Math.floor(Math.log10(number)));
        return DoubleStream.of(1, 2, 5)
                .map(factor -> factor * power)
                .filter(round -> round >= number)
                .findFirst()
                .orElse(10 * power);
    }

    private String format(double value, DateTimeFormatter format) {
        return new Watermark((long) value, isTime).instant().map(format::format).orElse(Figures.number((long) value));
    }
}
