package dev.tidemark.workbench.schedules;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.net.InetAddresses;
import dev.tidemark.Impatient;
import dev.tidemark.api.RunEvent;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.secret.Secret;
import dev.tidemark.internal.secret.Secrets;
import dev.tidemark.workbench.history.RunRecord;
import dev.tidemark.workbench.operations.Operations;
import java.io.IOException;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WebhookTest {
    @ParameterizedTest
    @CsvSource({"PASSING, 1", "UNAVAILABLE, 1", "NEEDS_FIX, 1", "SUPERSEDED, 0", "STOPPED, 0"})
    @Timeout(30)
    void onlyFailuresArePostedAndSilenceIsAWarning(TidemarkException.Kind kind, int warnings) throws IOException {
        List<RunEvent> events = new ArrayList<>();
        try (ServerSocket silent = new ServerSocket(0, 1, InetAddresses.forString("127.0.0.1"))) {
            new Webhook(new Secrets(Map.of(), name -> Optional.empty()), Impatient.BACKOFF, Duration.ofMillis(50))
                    .report(
                            new Secret(Secret.Origin.LITERAL, "http://127.0.0.1:" + silent.getLocalPort()),
                            RunRecord.Kind.RUN,
                            Operations.failed("orders", new TidemarkException(kind, "It broke.", "Fix it.", null)),
                            events::add);
        }

        assertThat(events).map(String::valueOf).hasSize(warnings).allMatch(text -> text.contains("in time"));
    }
}
