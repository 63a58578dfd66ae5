package dev.tidemark.desktop.change;

import static java.util.Objects.requireNonNull;

import dev.tidemark.desktop.task.Background;
import dev.tidemark.desktop.task.Loader;
import java.util.function.Function;
import javafx.beans.binding.Bindings;
import javafx.beans.binding.BooleanBinding;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ReadOnlyBooleanProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;

/** Looks at what a change would do, and makes it. Once begun, a change goes on when its dialog is closed. */
public final class ChangeViewModel {
    private final Function<String, Proposal> look;
    private final Runnable changed;
    private final Loader<Proposal> proposal;
    private final StringProperty keys = new SimpleStringProperty("");
    private final BooleanProperty applying = new SimpleBooleanProperty();

    /**
     * @param look is given the keys, off the JavaFX thread
     * @param changed called when the table may have changed
     */
    public ChangeViewModel(Function<String, Proposal> look, Runnable changed, Background background) {
        this.look = look;
        this.changed = changed;
        proposal = new Loader<>(background);
        // Counts are confirmed only for the keys that they were made for.
        keys.addListener((observable, before, now) -> proposal.show(null));
        proposal.busy().addListener((observable, before, busy) -> {
            if (!busy && applying.get()) {
                applying.set(false);
                this.changed.run();
            }
        });
    }

    Loader<Proposal> proposal() {
        return proposal;
    }

    StringProperty keys() {
        return keys;
    }

    ReadOnlyBooleanProperty applying() {
        return applying;
    }

    BooleanBinding canApply() {
        return Bindings.createBooleanBinding(
                () -> !proposal.busy().get()
                        && proposal.value().get() != null
                        && proposal.value().get().apply() != null,
                proposal.busy(),
                proposal.value());
    }

    void look() {
        String given = keys.get();
        proposal.show(null);
        proposal.load(() -> look.apply(given));
    }

    void apply() {
        Proposal confirmed = requireNonNull(proposal.value().get());
        proposal.load(requireNonNull(confirmed.apply()));
        applying.set(true);
    }

    void close() {
        if (!applying.get()) {
            proposal.cancel();
        }
    }
}
