package dev.tidemark.api;

import org.jspecify.annotations.Nullable;

/** A failure in words for the user: what went wrong, and what to do about it. Neither text holds a secret. */
public final class TidemarkException extends RuntimeException {
    /** Who can end the failure, and how soon. */
    public enum Kind {
        /** A fault that usually passes within seconds. Tidemark has retried it by the time a caller sees it. */
        PASSING(1),
        /** A quota, a full disk or a server that is down: trying again later may help. */
        UNAVAILABLE(1),
        /** A setting, permission or table has to change first. */
        NEEDS_FIX(2),
        /** Another run holds or won the export. */
        SUPERSEDED(4),
        /** The calling thread was interrupted. */
        STOPPED(130);

        private final int exitCode;

        Kind(int exitCode) {
            this.exitCode = exitCode;
        }

        public int exitCode() {
            return exitCode;
        }
    }

    private final Kind kind;
    private final String problem;
    private final String remedy;

    public TidemarkException(Kind kind, String problem, String remedy, @Nullable Throwable cause) {
        super((problem + " " + remedy).strip(), cause);
        this.kind = kind;
        this.problem = problem;
        this.remedy = remedy;
    }

    public static TidemarkException needsFix(String problem, String remedy) {
        return needsFix(problem, remedy, null);
    }

    public static TidemarkException needsFix(String problem, String remedy, @Nullable Throwable cause) {
        return new TidemarkException(Kind.NEEDS_FIX, problem, remedy, cause);
    }

    public static TidemarkException transientFault(String problem, @Nullable Throwable cause) {
        return new TidemarkException(Kind.PASSING, problem, "Try again.", cause);
    }

    public static TidemarkException unavailable(String problem, String remedy, @Nullable Throwable cause) {
        return new TidemarkException(Kind.UNAVAILABLE, problem, remedy, cause);
    }

    public static TidemarkException stopped() {
        return new TidemarkException(Kind.STOPPED, "Stopped.", "Run the export again to resume.", null);
    }

    public Kind kind() {
        return kind;
    }

    public String problem() {
        return problem;
    }

    public String remedy() {
        return remedy;
    }
}
