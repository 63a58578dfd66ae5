package dev.tidemark.internal.home;

import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.settings.Destination;
import dev.tidemark.internal.support.PrivateFiles;
import dev.tidemark.internal.support.Words;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** Keeps a second run into one table on this machine from reading in vain. Correctness rests on the fence alone. */
public final class ExportLock {
    /** Closing any channel to a file drops the process's lock on it, so a second one must not be opened. */
    private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();

    private ExportLock() {}

    public static <T> T holding(Home home, Destination destination, Supplier<T> work) {
        return holding(home, destination.identity(), destination.label(), work);
    }

    public static <T> T holding(Home home, String identity, String label, Supplier<T> work) {
        Path file = home.locks().resolve(Words.digest(identity, 16) + ".lock");
        if (!HELD.add(file)) {
            throw taken(label);
        }
        try (FileChannel channel = FileChannel.open(PrivateFiles.createFile(file), StandardOpenOption.WRITE)) {
            if (channel.tryLock() == null) {
                throw taken(label);
            }
            return work.get();
        } catch (IOException e) {
            throw TidemarkException.needsFix(
                    "Tidemark cannot write " + file + " (" + e.getClass().getSimpleName() + ").",
                    "Set TIDEMARK_HOME to a folder that you may write to.",
                    e);
        } finally {
            HELD.remove(file);
        }
    }

    private static TidemarkException taken(String label) {
        return new TidemarkException(
                TidemarkException.Kind.SUPERSEDED,
                "Another run into " + label + " is under way on this machine.",
                "Wait for it to end, or stop it.",
                null);
    }
}
