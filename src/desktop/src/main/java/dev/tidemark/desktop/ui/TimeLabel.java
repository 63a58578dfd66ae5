package dev.tidemark.desktop.ui;

import dev.tidemark.desktop.text.Formats;
import dev.tidemark.workbench.text.Figures;
import java.time.Instant;
import javafx.beans.binding.Bindings;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.value.ObservableValue;
import javafx.scene.control.Label;
import javafx.scene.control.Tooltip;
import org.jspecify.annotations.Nullable;

/** A time as "2 min ago", kept current, with the exact time in UTC on hover. */
public final class TimeLabel extends Label {
    private final ObjectProperty<@Nullable Instant> time = new SimpleObjectProperty<>();

    public TimeLabel(ObservableValue<Instant> now) {
        Tooltip exact = new Tooltip();
        exact.textProperty().bind(time.map(Figures::time));
        setTooltip(exact);
        textProperty()
                .bind(Bindings.createStringBinding(
                        () -> {
                            Instant shown = time.get();
                            return shown == null ? "" : Formats.ago(shown, now.getValue());
                        },
                        time,
                        now));
    }

    public void show(@Nullable Instant shown) {
        time.set(shown);
    }
}
