package dev.tidemark.desktop.plan;

import static dev.tidemark.desktop.text.Texts.text;

import dev.tidemark.api.Watermark;
import dev.tidemark.workbench.text.Figures;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import javafx.scene.AccessibleRole;
import javafx.scene.Group;
import javafx.scene.Node;
import javafx.scene.control.Tooltip;
import javafx.scene.layout.Pane;
import javafx.scene.shape.ClosePath;
import javafx.scene.shape.HLineTo;
import javafx.scene.shape.LineTo;
import javafx.scene.shape.MoveTo;
import javafx.scene.shape.Path;
import javafx.scene.shape.PathElement;
import javafx.scene.shape.VLineTo;
import javafx.scene.text.Font;
import javafx.scene.text.Text;
import org.jspecify.annotations.Nullable;

/** Documents over time: grey what the table has, blue what the run reads, with the watermark and the batch edges. */
public final class TimelineChart extends Pane {
    private static final double LEFT = 44;
    private static final double TOP = 20;
    private static final double BOTTOM = 20;
    private static final double THINNEST_BAR = 4;
    private static final double LABEL = 110;
    private static final double CLOSEST_EDGES = 4;

    // One path for each kind of mark, so that thousands of batches cost no more nodes than one.
    private final Path grid = styled(new Path(), "grid");
    private final Path exported = styled(new Path(), "exported");
    private final Path pending = styled(new Path(), "pending");
    private final Path edges = styled(new Path(), "edges");
    private final Path watermark = styled(new Path(), "watermark");
    private final Group labels = styled(new Group(), "labels");
    private final Tooltip hover = new Tooltip();
    private @Nullable Outlook outlook;
    private Axis axis = new Axis(0, 1, false);
    private List<Timeline.Bar> bars = List.of();

    public TimelineChart() {
        getStyleClass().add("timeline-chart");
        getChildren().addAll(grid, exported, pending, edges, watermark, labels);
        setAccessibleRole(AccessibleRole.IMAGE_VIEW);
        hover.setShowDelay(javafx.util.Duration.millis(100));
        Tooltip.install(this, hover);
        setOnMouseMoved(event -> describe(event.getX()));
        layoutBoundsProperty().addListener((observable, before, now) -> draw());
    }

    void show(Outlook shown, boolean zoomed) {
        outlook = shown;
        axis = Axis.of(shown, zoomed);
        bars = shown.timeline().bars(axis.from(), shown.windowStart());
        setAccessibleText(
                text("plan.chart.spoken", axis.exact(axis.from()), axis.exact(axis.until()), shown.documents()));
        draw();
    }

    private void draw() {
        Outlook shown = outlook;
        if (shown == null || getWidth() < LEFT + LABEL) {
            return;
        }
        labels.getChildren().clear();
        drawBars();
        List<PathElement> cuts = new ArrayList<>();
        double last = LEFT;
        for (double edge : shown.edges()) {
            if (x(edge) - last >= CLOSEST_EDGES && edge <= axis.until()) {
                last = x(edge);
                line(cuts, last, TOP, last, floor());
            }
        }
        edges.getElements().setAll(cuts);
        watermark.getElements().clear();
        Watermark mark = shown.preview().watermark();
        if (mark != null) {
            double x = x(Math.max(axis.from(), (double) mark.value()));
            line(watermark.getElements(), x, TOP - 3, x, floor());
            label(text("plan.watermark"), x, TOP - 8, 0.5).getStyleClass().add("flag");
        }
        for (double tick : axis.ticks((int) (width() / LABEL))) {
            label(axis.label(tick), x(tick), getHeight() - 4, 0.5);
        }
    }

    private void drawBars() {
        double highest = (double) Math.max(
                1, bars.stream().mapToLong(Timeline.Bar::documents).max().orElse(1));
        double scale = (floor() - TOP) / highest;
        List<PathElement> old = new ArrayList<>();
        List<PathElement> fresh = new ArrayList<>();
        for (Timeline.Bar bar : bars) {
            double right = x((double) bar.until()) - 1.5;
            double left = Math.min(x((double) bar.from()) + 0.5, right - THINNEST_BAR);
            double middle = floor() - height(bar.before(), scale);
            box(old, left, right, floor(), middle);
            box(fresh, left, right, middle, middle - height(bar.read(), scale));
        }
        exported.getElements().setAll(old);
        pending.getElements().setAll(fresh);
        List<PathElement> lines = new ArrayList<>();
        double step = Axis.round(Math.max(1, highest / Math.max(2, (floor() - TOP) / 36)));
        for (double level = 0; level <= highest; level += step) {
            double y = Math.floor(floor() - level * scale) + 0.5;
            line(lines, LEFT, y, LEFT + width(), y);
            label(Figures.shortNumber(Math.round(level)), LEFT - 6, y + 4, 1);
        }
        grid.getElements().setAll(lines);
    }

    /** However few, documents get a bar that can be seen. */
    private static double height(long documents, double scale) {
        return documents == 0 ? 0 : Math.max(2, (double) documents * scale);
    }

    private void describe(double x) {
        bars.stream()
                .filter(bar -> Math.min(x((double) bar.from()), x((double) bar.until()) - 2 * THINNEST_BAR)
                        <= Math.max(x, LEFT + 1))
                .reduce((earlier, later) -> later)
                .ifPresent(bar -> hover.setText(
                        text("plan.chart.bar", bar.documents(), axis.exact((double) bar.from()), axis.exact((double)
                                bar.until()))));
    }

    /** @param anchor which point of the text is at x: 0.5 its middle, 1 its end */
    private Text label(String words, double x, double baseline, double anchor) {
        Text label = new Text(words);
        label.setFont(Font.font("Inter", 11));
        label.getStyleClass().add("mark");
        double width = label.getLayoutBounds().getWidth();
        label.setX(Math.max(0, Math.min(getWidth() - width, x - width * anchor)));
        label.setY(baseline);
        labels.getChildren().add(label);
        return label;
    }

    private double x(double value) {
        return Math.floor(LEFT + axis.share(value) * width()) + 0.5;
    }

    private double width() {
        return getWidth() - LEFT - 2;
    }

    private double floor() {
        return Math.floor(getHeight() - BOTTOM);
    }

    private static void box(List<PathElement> path, double left, double right, double bottom, double top) {
        if (top < bottom) {
            line(path, left, bottom, left, top);
            Collections.addAll(path, new HLineTo(right), new VLineTo(bottom), new ClosePath());
        }
    }

    private static void line(List<PathElement> path, double x1, double y1, double x2, double y2) {
        Collections.addAll(path, new MoveTo(x1, y1), new LineTo(x2, y2));
    }

    private static <N extends Node> N styled(N node, String styleClass) {
        node.getStyleClass().add(styleClass);
        node.setManaged(false);
        return node;
    }
}
