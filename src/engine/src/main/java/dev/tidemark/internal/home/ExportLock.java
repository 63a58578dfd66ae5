package dev.tidemark.internal.home;

import dev.tidemark.internal.settings.Destination;
import java.util.function.Supplier;

/** Keeps a second run into one table on this machine from reading in vain. Correctness rests on the fence alone. */
public final class ExportLock {

    private ExportLock() {}

    public static <T> T holding(Home home, Destination destination, Supplier<T> work) {
        return holding(home, destination.identity(), destination.label(), work);
    }

    public static <T> T holding(Home home, String identity, String label, Supplier<T> work) {
        return HomeLock.holding(home, identity, label, work);
    }
}
