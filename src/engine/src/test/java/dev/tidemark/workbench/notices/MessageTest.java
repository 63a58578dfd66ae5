package dev.tidemark.workbench.notices;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.net.InetAddresses;
import dev.tidemark.Impatient;
import dev.tidemark.api.CommonCode;
import dev.tidemark.api.PastRun;
import dev.tidemark.api.RunSummary;
import dev.tidemark.internal.secret.Secret;
import dev.tidemark.internal.secret.Secrets;
import dev.tidemark.internal.support.Json;
import dev.tidemark.workbench.editing.ExportRef;
import java.io.IOException;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class MessageTest {
    @Test
    void twoHundredMembersMakeAShortTextWithTheMostUrgentFirst() {
        RunSummary.Failure down = RunSummary.Failure.of(CommonCode.TIMED_OUT.unavailable("It is down.", "", null));
        List<Notice> notices = new ArrayList<>();
        for (int i = 100; i < 300; i++) {
            ExportRef member = new ExportRef(Path.of("shop.yaml"), "m" + i);
            notices.add(
                    i < 120
                            ? Notice.of(member, Notice.Topic.NEW_COLUMNS, "They are <c" + i + ">.")
                            : new Notice(member, Notice.Topic.FAILED, PastRun.Kind.RUN, "r" + i, "It is down.", down));
        }

        JsonNode body = Json.MAPPER.valueToTree(Message.of(notices, Instant.EPOCH));

        assertThat(body.get("text").asText().lines())
                .hasSize(17)
                .startsWith(
                        "Tidemark:",
                        "run of shop.m120 failed. It is down. The same goes for shop.m121, shop.m122, shop.m123, shop.m124 and 175 more.",
                        "shop.m100 has new columns. They are &lt;c100&gt;.")
                .endsWith("There is news of 6 more.");
        assertThat(body.get("notices")).hasSize(200);
        assertThat(body.get("export").asText() + " " + body.get("runId").asText() + " "
                        + body.at("/failure/code").asText())
                .isEqualTo("shop.m120 r120 timed_out");
    }

    @Test
    @Timeout(30)
    void aReceiverThatStaysSilentIsGivenUp() throws IOException {
        Webhook webhook =
                new Webhook(new Secrets(Map.of(), name -> Optional.empty()), Impatient.BACKOFF, Duration.ofMillis(50));
        try (ServerSocket silent = new ServerSocket(0, 1, InetAddresses.forString("127.0.0.1"))) {
            Secret address = new Secret(Secret.Origin.LITERAL, "http://127.0.0.1:" + silent.getLocalPort());

            assertThatThrownBy(() -> webhook.ping(address)).hasMessageContaining("in time");
        }
    }
}
