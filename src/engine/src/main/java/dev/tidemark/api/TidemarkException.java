package dev.tidemark.api;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A failure. For the user it says what went wrong and what to do about it, and neither text holds a secret. For programs it has a {@link Code} and {@link Remedy remedies}.
 */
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
    private final String code;
    private final List<Remedy> remedies;

    public TidemarkException(Kind kind, String problem, String remedy, @Nullable Throwable cause) {
        this(kind, CommonCode.UNSPECIFIED.id(), problem, remedy, List.of(), cause);
    }

    public TidemarkException(
            Kind kind, String code, String problem, String remedy, List<Remedy> remedies, @Nullable Throwable cause) {
        super((problem + " " + remedy).strip(), cause);
        this.kind = kind;
        this.problem = problem;
        this.remedy = remedy;
        this.code = code;
        this.remedies = List.copyOf(remedies);
    }

    public static TidemarkException needsFix(String problem, String remedy) {
        return needsFix(problem, remedy, null);
    }

    public static TidemarkException needsFix(String problem, String remedy, @Nullable Throwable cause) {
        return new TidemarkException(Kind.NEEDS_FIX, problem, remedy, cause);
    }

    public static TidemarkException passing(String problem, @Nullable Throwable cause) {
        return new TidemarkException(Kind.PASSING, problem, "Try again.", cause);
    }

    public static TidemarkException unavailable(String problem, String remedy, @Nullable Throwable cause) {
        return new TidemarkException(Kind.UNAVAILABLE, problem, remedy, cause);
    }

    public static TidemarkException stopped() {
        return CommonCode.STOPPED.failure(Kind.STOPPED, "Stopped.", "Run the export again to resume.", null);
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

    /** The {@link Code#id()}. */
    public String code() {
        return code;
    }

    public List<Remedy> remedies() {
        return remedies;
    }

    public boolean is(Code other) {
        return code.equals(other.id());
    }

    public boolean offers(Remedy.Action action) {
        return remedies.stream().anyMatch(offered -> offered.action() == action);
    }

    /** The same failure with these remedies added. */
    public TidemarkException offering(Remedy... more) {
        List<Remedy> all =
                Stream.concat(remedies.stream(), Stream.of(more)).distinct().toList();
        return inPlace(new TidemarkException(kind, code, problem, remedy, all, getCause()));
    }

    /** The same kind, code and remedies in other words. */
    public TidemarkException reworded(String otherProblem, String otherRemedy) {
        return inPlace(new TidemarkException(kind, code, otherProblem, otherRemedy, remedies, getCause()));
    }

    public TidemarkException withKind(Kind other) {
        return inPlace(new TidemarkException(other, code, problem, remedy, remedies, getCause()));
    }

    private TidemarkException inPlace(TidemarkException copy) {
        copy.setStackTrace(getStackTrace());
        Stream.of(getSuppressed()).forEach(copy::addSuppressed);
        return copy;
    }
}
