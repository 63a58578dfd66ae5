package dev.tidemark.internal.home;

import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.tidemark.api.CommonCode;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.support.PrivateFiles;
import dev.tidemark.internal.support.Words;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** A lock in the home that one holder on this machine has at a time. The system takes it from a process that dies. */
public final class HomeLock implements AutoCloseable {
    /** Whoever only looks locks another byte than those who compete, and so never makes one of them lose. */
    private static final long CONTESTED = 0;

    private static final long SHOWN = 1;

    /** Closing any channel to a file drops the process's locks on it, so a second one must not be opened. */
    private static final Set<Path> HELD = new HashSet<>();

    private final Path file;
    private final FileChannel channel;

    private HomeLock(Path file, FileChannel channel) {
        this.file = file;
        this.channel = channel;
    }

    /**
     * Keeps a second run into one destination from reading in vain. No run's correctness rests on this.
     *
     * @param label names the destination to the user
     */
    @SuppressWarnings("try") // The lock is only held.
    public static <T> T holding(Home home, String destination, String label, Supplier<T> work) {
        try (HomeLock held = take(home.locks().resolve(Words.digest(destination, 16) + ".lock"))
                .orElseThrow(() -> HomeCode.ALREADY_RUNNING.failure(
                        TidemarkException.Kind.SUPERSEDED,
                        "Another run into " + label + " is under way on this machine.",
                        "Wait for it to end, or stop it.",
                        null))) {
            return work.get();
        }
    }

    /** Empty if another has it. */
    public static synchronized Optional<HomeLock> take(Path file) {
        if (HELD.contains(file)) {
            return Optional.empty();
        }
        try {
            FileChannel channel = FileChannel.open(PrivateFiles.createFile(file), WRITE);
            try {
                if (channel.tryLock(CONTESTED, 1, false) == null) {
                    return Optional.empty();
                }
                channel.lock(SHOWN, 1, false);
                HELD.add(file);
                return Optional.of(new HomeLock(file, channel));
            } finally {
                if (!HELD.contains(file)) {
                    channel.close();
                }
            }
        } catch (IOException e) {
            throw unusable(file, e);
        }
    }

    public static synchronized boolean isTaken(Path file) {
        if (HELD.contains(file) || !Files.exists(file)) {
            return HELD.contains(file);
        }
        try (FileChannel channel = FileChannel.open(file, READ)) {
            return channel.tryLock(SHOWN, 1, true) == null;
        } catch (IOException e) {
            throw unusable(file, e);
        }
    }

    @Override
    public void close() {
        synchronized (HomeLock.class) {
            HELD.remove(file);
            try {
                channel.close();
            } catch (IOException e) {
                throw unusable(file, e);
            }
        }
    }

    private static TidemarkException unusable(Path file, IOException cause) {
        return Thread.currentThread().isInterrupted()
                ? TidemarkException.stopped()
                : CommonCode.FILE_ERROR.needsFix(
                        "Tidemark cannot lock " + file + " (" + cause.getClass().getSimpleName() + ").",
                        "Set TIDEMARK_HOME to a folder that you may write to.",
                        cause);
    }
}
