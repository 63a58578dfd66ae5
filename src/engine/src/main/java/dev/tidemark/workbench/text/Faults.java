package dev.tidemark.workbench.text;

import dev.tidemark.api.CommonCode;
import dev.tidemark.api.Remedy;
import dev.tidemark.api.TidemarkException;

/** Words for failures that nobody foresaw. */
public final class Faults {
    private Faults() {}

    /** Names only the class of an unknown failure, since its message could quote a secret or a masked value. */
    public static TidemarkException unexpected(Throwable failure) {
        if (failure instanceof TidemarkException known) {
            return known;
        } else if (failure instanceof OutOfMemoryError) {
            return CommonCode.OUT_OF_MEMORY.unavailable(
                    "Tidemark ran out of memory.",
                    "Give Java more memory, as with TIDEMARK_JAVA_OPTS=-Xmx4g.",
                    failure);
        }
        return CommonCode.INTERNAL_ERROR
                .unavailable(
                        "Tidemark met a fault of its own (" + failure.getClass().getSimpleName() + ").",
                        "Please report it, with the stack trace.",
                        failure)
                .offering(Remedy.DEBUG);
    }
}
