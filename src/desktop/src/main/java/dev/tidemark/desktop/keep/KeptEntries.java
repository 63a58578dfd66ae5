package dev.tidemark.desktop.keep;

import dev.tidemark.workbench.discovery.Discovery;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleObjectProperty;

/** Which of a source's collections or indices are to be kept. */
final class KeptEntries {
    private final ObjectProperty<List<Discovery.Entry>> entries = new SimpleObjectProperty<>(List.of());
    private final ObjectProperty<Set<String>> ticked = new SimpleObjectProperty<>(Set.of());
    private final BooleanProperty takesNew = new SimpleBooleanProperty(true);
    private final BooleanProperty takesChildren = new SimpleBooleanProperty(true);

    ReadOnlyObjectProperty<List<Discovery.Entry>> entries() {
        return entries;
    }

    ReadOnlyObjectProperty<Set<String>> ticked() {
        return ticked;
    }

    /** Whether what appears later is taken too, so that the file names what is left out and not what is kept. */
    BooleanProperty takesNew() {
        return takesNew;
    }

    BooleanProperty takesChildren() {
        return takesChildren;
    }

    /** All are ticked at first. */
    void offer(List<Discovery.Entry> found) {
        entries.set(found);
        tickAll(true);
    }

    void tickAll(boolean on) {
        ticked.set(on ? Set.copyOf(names().toList()) : Set.of());
    }

    void toggle(String name) {
        Set<String> next = new HashSet<>(ticked.get());
        if (!next.add(name)) {
            next.remove(name);
        }
        ticked.set(next);
    }

    List<String> patterns(boolean hasChildren) {
        boolean deep = hasChildren && takesChildren.get();
        if (takesNew.get()) {
            return List.of(deep ? "**" : "*");
        }
        return names().filter(ticked.get()::contains)
                .flatMap(name -> deep ? Stream.of(name, name + "/**") : Stream.of(name))
                .toList();
    }

    List<String> exceptions() {
        return names().filter(name -> takesNew.get() && !ticked.get().contains(name))
                .toList();
    }

    private Stream<String> names() {
        return entries.get().stream().map(Discovery.Entry::name);
    }
}
