package dev.tidemark.internal.status;

import dev.tidemark.api.TidemarkException;
import java.util.function.UnaryOperator;

/** Where an export's logbook is kept. */
public interface Log {
    /** Throws a {@link TidemarkException} if the change has not reached the destination. It may be applied more than once. */
    void amend(UnaryOperator<Logbook> change);
}
