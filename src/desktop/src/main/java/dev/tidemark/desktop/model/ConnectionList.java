package dev.tidemark.desktop.model;

import dev.tidemark.desktop.task.Background;
import dev.tidemark.desktop.task.Problem;
import dev.tidemark.workbench.connections.Connection;
import dev.tidemark.workbench.connections.Connections;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import org.jspecify.annotations.Nullable;

/** The saved connections. */
public final class ConnectionList {
    private final Connections connections;
    private final Background background;
    private final ObjectProperty<List<Connection>> all = new SimpleObjectProperty<>(List.of());
    private final ObjectProperty<@Nullable Problem> problem = new SimpleObjectProperty<>();
    private final List<Consumer<Connection>> listeners = new ArrayList<>();

    public ConnectionList(Connections connections, Background background) {
        this.connections = connections;
        this.background = background;
    }

    /** What a dialog's list should have chosen once it has changed: a connection that was just added is the one wanted. */
    public static @Nullable Connection choose(
            List<Connection> now, List<Connection> before, @Nullable Connection chosen) {
        return now.stream()
                .filter(connection -> !before.contains(connection))
                .findFirst()
                .orElse(chosen != null && now.contains(chosen) ? chosen : null);
    }

    public ReadOnlyObjectProperty<List<Connection>> all() {
        return all;
    }

    /** Why the file cannot be read. */
    public ReadOnlyObjectProperty<@Nullable Problem> problem() {
        return problem;
    }

    /** A new password changes no setting, so {@link #all} does not tell of it. */
    public void whenSaved(Consumer<Connection> listener) {
        listeners.add(listener);
    }

    public void reload() {
        background.inOrder(connections::list, this::show, problem::set);
    }

    public void save(
            @Nullable String previousName, Connection connection, Consumer<Connection> done, Consumer<Problem> failed) {
        record Saved(Connection connection, List<Connection> all) {}
        background.inOrder(
                () -> new Saved(connections.save(previousName, connection), connections.list()),
                saved -> {
                    show(saved.all());
                    listeners.forEach(listener -> listener.accept(saved.connection()));
                    done.accept(saved.connection());
                },
                failed);
    }

    public void countUsers(Connection connection, Consumer<Integer> done, Consumer<Problem> failed) {
        background.inOrder(() -> connections.usedBy(connection.name()).size(), done, failed);
    }

    public void remove(Connection connection, Consumer<Problem> failed) {
        background.inOrder(
                () -> {
                    connections.remove(connection.name());
                    return connections.list();
                },
                this::show,
                failed);
    }

    private void show(List<Connection> found) {
        problem.set(null);
        if (!found.equals(all.get())) {
            all.set(found);
        }
    }
}
