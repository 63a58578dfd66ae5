package dev.tidemark;

import dev.tidemark.internal.support.Backoff;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;

/** Tidemark with waits that suit local servers. */
public final class Impatient {
    public static final Backoff BACKOFF = new Backoff(Duration.ofMillis(5));

    private Impatient() {}

    public static Tidemark open(Path exportFile, Map<String, String> environment) {
        return Tidemark.open(exportFile, environment, BACKOFF);
    }
}
