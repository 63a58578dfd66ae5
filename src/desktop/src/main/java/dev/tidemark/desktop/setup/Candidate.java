package dev.tidemark.desktop.setup;

import static dev.tidemark.desktop.text.Texts.text;
import static java.util.Objects.requireNonNullElse;

import dev.tidemark.desktop.model.Pick;
import dev.tidemark.workbench.discovery.CursorAdvice;
import dev.tidemark.workbench.editing.NewExports;
import java.util.List;
import java.util.stream.Stream;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import org.jspecify.annotations.Nullable;

/** An export that is about to be made, with the cursor that was suggested or chosen for it. */
final class Candidate {
    /** Stands for no cursor, so that every run is a full scan. */
    static final String NO_CURSOR = "";

    private final Pick pick;
    private final ObjectProperty<@Nullable CursorAdvice> advice = new SimpleObjectProperty<>();
    private final StringProperty cursor = new SimpleStringProperty(NO_CURSOR);

    Candidate(Pick pick) {
        this.pick = pick;
    }

    Pick pick() {
        return pick;
    }

    /** Null until the source has been sampled. */
    ReadOnlyObjectProperty<@Nullable CursorAdvice> advice() {
        return advice;
    }

    StringProperty cursor() {
        return cursor;
    }

    void advise(CursorAdvice given) {
        Pick.Narrowing browsed = pick.narrowing();
        cursor.set(browsed != null ? browsed.cursor() : requireNonNullElse(given.field(), NO_CURSOR));
        advice.set(given);
    }

    List<String> cursors() {
        CursorAdvice given = advice.get();
        return Stream.concat(
                        given == null ? Stream.empty() : given.candidates().stream(),
                        Stream.of(cursor.get(), NO_CURSOR))
                .distinct()
                .toList();
    }

    @Nullable
    String warning() {
        CursorAdvice given = advice.get();
        return given == null ? null : given.note(cursor.get().isEmpty() ? null : cursor.get());
    }

    /** What was left out while browsing, in words; empty if nothing was. */
    String narrowed() {
        Pick.Narrowing browsed = narrowing();
        String start = cursor.get().isEmpty()
                ? text("browse.narrowed.noCursor")
                : text("browse.narrowed.start", browsed.start());
        return ((browsed.filter().isEmpty() ? "" : text("browse.narrowed.filter", browsed.filter())) + " "
                        + (browsed.start().isEmpty() ? "" : start))
                .strip();
    }

    NewExports.Choice choice() {
        return new NewExports.Choice(
                pick.entry(),
                cursor.get().isEmpty() ? null : cursor.get(),
                warning(),
                narrowing().filter(),
                narrowing().start());
    }

    private Pick.Narrowing narrowing() {
        return requireNonNullElse(pick.narrowing(), new Pick.Narrowing("", "", ""));
    }
}
