package dev.tidemark.api;

import dev.tidemark.api.TidemarkException.Kind;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The stable name of a failure or a warning, for programs to test where people read the text. Each part of Tidemark
 * declares its codes in an enum that implements this, and {@link CommonCode} has those that many parts share.
 */
public interface Code {
    String name();

    /** As it is stored and printed, such as {@code staging_damaged}. */
    default String id() {
        return name().toLowerCase(Locale.ROOT);
    }

    default TidemarkException failure(Kind kind, String problem, String remedy, @Nullable Throwable cause) {
        return new TidemarkException(kind, id(), problem, remedy, List.of(), cause);
    }

    default TidemarkException needsFix(String problem, String remedy) {
        return needsFix(problem, remedy, null);
    }

    default TidemarkException needsFix(String problem, String remedy, @Nullable Throwable cause) {
        return failure(Kind.NEEDS_FIX, problem, remedy, cause);
    }

    default TidemarkException unavailable(String problem, String remedy, @Nullable Throwable cause) {
        return failure(Kind.UNAVAILABLE, problem, remedy, cause);
    }

    /** A failure that is retried. */
    default TidemarkException transientFailure(String problem, @Nullable Throwable cause) {
        return failure(Kind.PASSING, problem, "Try again.", cause);
    }

    default Warning warning(String message, Remedy... remedies) {
        return new Warning(id(), message, List.of(remedies));
    }
}
