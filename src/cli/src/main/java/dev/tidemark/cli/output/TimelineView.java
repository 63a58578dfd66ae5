package dev.tidemark.cli.output;

import dev.tidemark.api.Preview;
import dev.tidemark.api.Watermark;
import dev.tidemark.cli.output.Line.Style;
import dev.tidemark.workbench.text.Figures;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Documents over time as a small bar chart, with the watermark on it. */
final class TimelineView {
    private static final String LEVELS = " ▁▂▃▄▅▆▇█";
    private static final int STEPS = LEVELS.length() - 1;
    private static final int HEIGHT = 3;
    private static final int WIDTH = 72;

    private TimelineView() {}

    static List<Line> lines(List<Preview.Bucket> buckets, @Nullable Watermark watermark) {
        long peak = buckets.stream().mapToLong(Preview.Bucket::documents).max().orElse(0);
        if (buckets.size() < 2 || peak == 0) {
            return List.of();
        }
        int cell = Math.max(1, WIDTH / buckets.size());
        List<Line> lines = new ArrayList<>();
        for (int row = HEIGHT - 1; row >= 0; row--) {
            Line done = Line.of("  ");
            Line ahead = Line.EMPTY;
            for (Preview.Bucket bucket : buckets) {
                int height = (int) Math.ceil((double) bucket.documents() / peak * HEIGHT * STEPS);
                int level = Math.max(0, Math.min(STEPS, height - row * STEPS));
                String bar = LEVELS.substring(level, level + 1).repeat(cell);
                if (watermark != null && bucket.from().value() <= watermark.value()) {
                    done = done.and(Style.FAINT, bar);
                } else {
                    ahead = ahead.and(Style.ACCENT, bar);
                }
            }
            lines.add(done.and(Style.STRONG, watermark == null ? "" : "┃").and(ahead));
        }
        String first = Figures.position(buckets.get(0).from());
        String last = Figures.position(buckets.get(buckets.size() - 1).until());
        int gap = Math.max(2, cell * buckets.size() - first.length() - last.length());
        lines.add(Line.of(Style.FAINT, "  " + first + " ".repeat(gap) + last));
        lines.add(Line.of(
                Style.FAINT,
                "  The tallest bar is " + Figures.count(peak, "document")
                        + (watermark == null ? "." : "; ┃ is the watermark.")));
        return lines;
    }
}
