package dev.tidemark.exports;

import dev.tidemark.api.CommonCode;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.spi.warehouse.LoadOutcome;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** The death of a process: nothing that it tries afterwards happens. */
final class Crash extends Error {

    /** Lets the chosen call do its work, and dies before the reply. */
    static Rig.Tap after(Predicate<String> chosen) {
        AtomicBoolean dead = new AtomicBoolean();
        return (method, arguments, call) -> {
            if (dead.get()) {
                throw new Crash();
            }
            Object result = call.get();
            if (chosen.test(method)) {
                dead.set(true);
                throw new Crash();
            }
            return result;
        };
    }

    /** Lets the chosen call do its work, and fails as if no reply had come. The process lives on. */
    static Rig.Tap loseReply(Predicate<String> chosen) {
        return (method, arguments, call) -> {
            Object result = call.get();
            if (!chosen.test(method)) {
                return result;
            }
            TidemarkException lost = CommonCode.SERVICE_ERROR.transientFailure("No reply came.", null);
            if (result instanceof LoadOutcome) {
                return new LoadOutcome.Unknown(lost);
            }
            throw lost;
        };
    }

    /** Null if the process died. */
    static <T> T survive(Supplier<T> work) {
        try {
            return work.get();
        } catch (Crash crash) {
            return null;
        }
    }
}
