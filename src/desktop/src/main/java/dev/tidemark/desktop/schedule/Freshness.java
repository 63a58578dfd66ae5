package dev.tidemark.desktop.schedule;

import static dev.tidemark.desktop.text.Texts.text;

import java.time.Instant;
import javafx.beans.binding.Bindings;
import javafx.beans.binding.StringBinding;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import org.jspecify.annotations.Nullable;

/** How fresh tables are to be, and who sees to it. */
public final class Freshness {
    public static final String FOLLOW = "follow";
    public static final String ON_DEMAND = "";
    public static final String HOURLY = "every 1h";

    private final StringProperty when;
    private final ObjectProperty<Keeper> keeper = new SimpleObjectProperty<>(Keeper.COMPUTER);
    private final BooleanProperty canFollow = new SimpleBooleanProperty(true);
    private final StringBinding error;

    /** @param first as a file would write its schedule */
    public Freshness(String first) {
        when = new SimpleStringProperty(first);
        error = Bindings.createStringBinding(
                () -> follows() && !canFollow.get()
                        ? text("fresh.cannotFollow")
                        : Forecast.of(when.get(), "", Instant.now()).error(),
                when,
                canFollow);
    }

    public StringProperty when() {
        return when;
    }

    public ObjectProperty<Keeper> keeper() {
        return keeper;
    }

    public BooleanProperty canFollow() {
        return canFollow;
    }

    /** Empty when there is none. */
    public StringBinding error() {
        return error;
    }

    public boolean follows() {
        return when.get().strip().equalsIgnoreCase(FOLLOW);
    }

    /** Null for no schedule. */
    public @Nullable String schedule() {
        return when.get().isBlank() ? null : when.get().strip();
    }

    public boolean needsScheduler() {
        return schedule() != null && keeper.get() == Keeper.COMPUTER;
    }
}
