package dev.tidemark.desktop.task;

import java.util.concurrent.Callable;
import java.util.function.Supplier;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import org.jspecify.annotations.Nullable;

/**
 * A value that is read again and again. Unlike a {@link Loader}, it lets a reading finish: requests that come meanwhile
 * lead to one more, so a stream of them can neither starve it nor pile up.
 */
public final class Poll<T> {
    private final Background background;
    private final Supplier<Callable<T>> reading;
    private final ObjectProperty<T> value;
    private final ObjectProperty<@Nullable Problem> problem = new SimpleObjectProperty<>();
    private boolean busy;
    private boolean wantedAgain;

    /** @param reading called on the window's thread, for the work to do off it */
    public Poll(Background background, T initial, Supplier<Callable<T>> reading) {
        this.background = background;
        this.reading = reading;
        value = new SimpleObjectProperty<>(initial);
    }

    public ReadOnlyObjectProperty<T> value() {
        return value;
    }

    /** Why the last reading failed. The value before it stays. */
    public ReadOnlyObjectProperty<@Nullable Problem> problem() {
        return problem;
    }

    public void request() {
        wantedAgain = busy;
        if (!busy) {
            busy = true;
            background.start(
                    reading.get(),
                    read -> {
                        value.set(read);
                        end(null);
                    },
                    this::end);
        }
    }

    private void end(@Nullable Problem failure) {
        problem.set(failure);
        busy = false;
        if (wantedAgain) {
            request();
        }
    }
}
