package dev.tidemark.testkit.google;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.api.gax.core.NoCredentialsProvider;
import com.google.api.gax.grpc.InstantiatingGrpcChannelProvider;
import com.google.cloud.bigquery.storage.v1.BigQueryReadClient;
import com.google.cloud.bigquery.storage.v1.BigQueryReadSettings;
import com.google.cloud.bigquery.storage.v1.CreateReadSessionRequest;
import com.google.cloud.bigquery.storage.v1.ReadRowsResponse;
import com.google.cloud.bigquery.storage.v1.ReadSession;
import com.google.common.base.Stopwatch;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ReadStreamTest extends ReadStandIn {
    private ReadSession session;

    @BeforeEach
    void openSevenRows() {
        createNumbers(7);
        SERVER.setRowsPerResponse(2);
        session = open(1);
    }

    @Test
    void resumesABrokenStreamAtAnOffsetThatWasReached() {
        SERVER.inject(Fault.on(Call.READ_ROWS).breakStream(3));

        assertThat(read(0)).isEqualTo("[1, 2] [3] UNAVAILABLE");
        assertThat(read(4)).isEqualTo("FAILED_PRECONDITION");
        assertThat(read(3)).isEqualTo("[4, 5] [6, 7] OK");
    }

    @Test
    void endsAStreamEarly() {
        SERVER.inject(Fault.on(Call.READ_ROWS).endStreamEarly(2));
        assertThat(read(0)).isEqualTo("[1, 2] OK");
    }

    @Test
    void expiresASessionAfterSixHours() {
        SERVER.advanceClock(Duration.ofMinutes(355));
        assertThat(read(0)).endsWith("OK");
        SERVER.advanceClock(Duration.ofMinutes(5));
        assertThat(read(0)).isEqualTo("FAILED_PRECONDITION");
    }

    @Test
    void expiresEveryStreamOfASessionOnDemand() {
        session = open(2);
        SERVER.inject(Fault.on(Call.READ_ROWS).expireSession(1));

        assertThat(read(0)).isEqualTo("[1] FAILED_PRECONDITION");
        assertThat(status(() -> responses(session, 1, 0).next())).contains("session expired");
        assertThat(all(open(2))).hasSize(7);
    }

    @Test
    void losesTheStreamsOfADroppedTable() {
        SERVER.inject(Fault.on(Call.READ_ROWS).midStream(2, () -> SERVER.expireTable("raw", "t")));
        assertThat(read(0)).isEqualTo("[1, 2] NOT_FOUND");
    }

    @Test
    void stallsUntilTheFaultsAreCleared() {
        SERVER.inject(Fault.on(Call.READ_ROWS).stallStream(2));
        Iterator<ReadRowsResponse> responses = responses(session, 0, 0);

        assertThat(responses.next().getRowCount()).isEqualTo(2);
        SERVER.clearFaults();
        assertThat(status(responses::next)).contains("stalled");
    }

    @Test
    void holdsAStreamToItsRate() {
        SERVER.setReadRate(70);
        Stopwatch clock = Stopwatch.createStarted();

        assertThat(all(session)).hasSize(7);
        assertThat(clock.elapsed()).isGreaterThan(Duration.ofMillis(95));
    }

    @Test
    void failsInWaysThatGooglesClientResumesFrom() throws IOException {
        SERVER.inject(Fault.on(Call.READ_ROWS).breakStream(3));
        SERVER.inject(Fault.on(Call.READ_ROWS).after(1).rateLimit(Duration.ofMillis(1)));
        List<Object> numbers = new ArrayList<>();
        try (BigQueryReadClient client = BigQueryReadClient.create(BigQueryReadSettings.newBuilder()
                .setCredentialsProvider(NoCredentialsProvider.create())
                .setTransportChannelProvider(InstantiatingGrpcChannelProvider.newBuilder()
                        .setEndpoint(SERVER.storageEndpoint().getAuthority())
                        .setAttemptDirectPath(false)
                        .setChannelConfigurator(channel -> channel.usePlaintext())
                        .build())
                .build())) {
            client.readRowsCallable()
                    .call(from(session, 0, 0))
                    .forEach(response -> numbers.addAll(firstColumn(decode(session, response))));
        }

        assertThat(numbers).containsExactly(1L, 2L, 3L, 4L, 5L, 6L, 7L);
        assertThat(SERVER.requests())
                .filteredOn(request -> request.call() == Call.READ_ROWS)
                .map(request -> request.subject().replaceFirst(".* ", ""))
                .containsExactly("offset=0", "offset=3", "offset=3");
    }

    /** The rows of each response, and the code at the end. */
    private String read(long offset) {
        StringBuilder seen = new StringBuilder();
        String end = status(() -> responses(session, 0, offset)
                .forEachRemaining(response ->
                        seen.append(firstColumn(decode(session, response))).append(' ')));
        return seen + end.replaceFirst(":.*", "");
    }

    @Test
    void aCallWithoutItsRoutingHeaderIsRefused() {
        ReadSession session = open(1);
        CreateReadSessionRequest again = CreateReadSessionRequest.newBuilder()
                .setParent("projects/demo-tidemark")
                .setReadSession(session)
                .build();
        assertThat(List.of(
                        status(() -> READS.createReadSession(again)),
                        status(() -> READS.readRows(from(session, 0, 0)).next())))
                .allSatisfy(status ->
                        assertThat(status).startsWith("INVALID_ARGUMENT").contains("x-goog-request-params"));
    }
}
