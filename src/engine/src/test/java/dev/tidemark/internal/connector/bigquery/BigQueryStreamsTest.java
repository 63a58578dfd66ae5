package dev.tidemark.internal.connector.bigquery;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.connector.google.Local;
import dev.tidemark.internal.document.ColumnType;
import dev.tidemark.internal.schema.Column;
import dev.tidemark.internal.spi.warehouse.AppendOutcome;
import dev.tidemark.internal.spi.warehouse.Warehouse;
import dev.tidemark.internal.spi.warehouse.WriteStream;
import dev.tidemark.internal.spi.warehouse.WriteStreamsContract;
import dev.tidemark.testkit.google.Call;
import dev.tidemark.testkit.google.Fault;
import dev.tidemark.testkit.google.GoogleServer;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** In a region, where an append without its routing header is refused. */
class BigQueryStreamsTest extends WriteStreamsContract {
    private final GoogleServer server = GoogleServer.shared();
    private final Local settings = new Local(server.endpoint());

    BigQueryStreamsTest() {
        server.reset();
        settings.dataset = "fresh";
        settings.workDataset = "fresh";
        settings.location = "europe-west3";
        settings.storageEndpoint = server.storageEndpoint();
    }

    @Override
    protected Warehouse open() {
        return settings.warehouse();
    }

    @Override
    protected void pause() {
        server.advanceClock(Duration.ofSeconds(50));
    }

    @AfterEach
    void resetServer() {
        server.reset();
    }

    @Test
    void faultsNeitherLoseNorDoubleARow() {
        createTarget(N);
        server.inject(Fault.on(Call.CREATE_WRITE_STREAM).answer(404, "notFound"));
        try (WriteStream stream = streams().open(target)) {
            server.inject(Fault.on(Call.APPEND_ROWS).loseReply());
            assertThat(stream.append(0, ONLY_N, lines("{'n':1}"))).isEqualTo(AppendOutcome.ALREADY_WRITTEN);
            server.inject(Fault.on(Call.APPEND_ROWS).times(2).rateLimit(Duration.ZERO));
            assertThat(stream.append(1, ONLY_N, lines("{'n':2}"))).isEqualTo(AppendOutcome.APPENDED);
            server.advanceClock(Duration.ofMinutes(11));
            assertThat(stream.append(2, ONLY_N, lines("{'n':3}"))).isEqualTo(AppendOutcome.APPENDED);
            server.inject(Fault.on(Call.FINALIZE_WRITE_STREAM).loseReply());
            assertThat(streams().finalizeStream(stream.name())).hasValue(3);
        }
        assertThat(numbers(target)).containsExactly(1L, 2L, 3L);
        assertThat(settings.retried).hasSize(6);
    }

    @Test
    void aStopEndsAnAppendThatGetsNoReply() {
        createTarget(N);
        Thread caller = Thread.currentThread();
        try (WriteStream stream = streams().open(target)) {
            server.inject(Fault.on(Call.APPEND_ROWS).before(caller::interrupt));
            server.inject(Fault.on(Call.APPEND_ROWS).hang());
            assertThatThrownBy(() -> stream.append(0, ONLY_N, lines("{'n':1}")))
                    .isInstanceOfSatisfying(
                            TidemarkException.class,
                            e -> assertThat(e.kind()).isEqualTo(TidemarkException.Kind.STOPPED));
            assertThat(Thread.interrupted()).isTrue();
        }
    }

    @Test
    void refusalsAreToldApart() {
        List<Column> columns = List.of(Column.of("text", ColumnType.STRING), Column.of("day", ColumnType.DATE));
        createTarget(columns.toArray(Column[]::new));
        try (WriteStream stream = streams().open(target)) {
            assertThat(stream.append(0, columns, lines("{'text':'" + "x".repeat(10_000_000) + "'}")))
                    .isEqualTo(AppendOutcome.TOO_LARGE);
            assertThatThrownBy(() -> stream.append(0, columns, lines("{}", "{'day':'soon'}")))
                    .hasMessageContaining("day: soon");
            assertThat(values("SELECT text FROM " + sql(target))).isEmpty();

            server.deny("bigquery.tables.updateData");
            assertThatThrownBy(() -> streams().finalizeStream(stream.name()))
                    .isInstanceOfSatisfying(
                            TidemarkException.class, e -> assertThat(e.remedy()).contains("roles/bigquery.dataEditor"));
            warehouse.drop(target);
            assertThat(stream.append(0, columns, lines("{}"))).isEqualTo(AppendOutcome.STREAM_GONE);
        }
    }

    @Test
    void moreStreamsThanOneConnectionCarriesAllAppend() {
        createTarget(N);
        List<WriteStream> open =
                Stream.generate(() -> streams().open(target)).limit(110).toList();
        try {
            open.forEach(stream -> stream.append(0, ONLY_N, lines("{'n':1}")));
        } finally {
            open.forEach(WriteStream::close);
        }
        assertThat(numbers(target)).hasSize(110);
        assertThat(settings.retried).isEmpty();
    }

    @Test
    void aLocalServerWithoutAStorageEndpointOffersNoStreams() {
        settings.storageEndpoint = null;
        assertThat(open().writeStreams()).isEmpty();
    }
}
