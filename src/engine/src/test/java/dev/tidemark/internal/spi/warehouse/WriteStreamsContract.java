package dev.tidemark.internal.spi.warehouse;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.document.ColumnType;
import dev.tidemark.internal.schema.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What a follower relies on in a warehouse that offers streams. */
public abstract class WriteStreamsContract extends WarehouseFixture {
    protected static final List<Column> ONLY_N = List.of(N);

    /** Lets some time pass for the warehouse. */
    protected abstract void pause();

    protected WriteStreams streams() {
        return warehouse.writeStreams().orElseThrow();
    }

    /** Single quotes stand for double ones. */
    protected static List<byte[]> lines(String... rows) {
        return Stream.of(rows)
                .map(row -> row.replace('\'', '"').getBytes(UTF_8))
                .toList();
    }

    @Test
    void anOffsetIsWrittenOnceAndFinalizingShutsOutTheWriter() {
        createTarget(N);
        streams().requireReachable(target);
        try (WriteStream stream = streams().open(target);
                Warehouse rival = open()) {
            assertThat(stream.append(0, ONLY_N, lines("{'n':1}\n", "{'n':2}"))).isEqualTo(AppendOutcome.APPENDED);
            assertThat(stream.append(0, ONLY_N, lines("{'n':1}", "{'n':2}"))).isEqualTo(AppendOutcome.ALREADY_WRITTEN);
            assertThat(stream.append(3, ONLY_N, lines("{'n':4}"))).isEqualTo(AppendOutcome.OFFSET_BEYOND_END);
            assertThat(stream.append(2, ONLY_N, lines("{'n':3}"))).isEqualTo(AppendOutcome.APPENDED);
            assertThat(numbers(target)).containsExactly(1L, 2L, 3L);

            assertThat(rival.writeStreams().orElseThrow().finalizeStream(stream.name()))
                    .hasValue(3);

            assertThat(stream.append(3, ONLY_N, lines("{'n':4}"))).isEqualTo(AppendOutcome.FINALIZED);
            assertThat(streams().finalizeStream(stream.name())).hasValue(3);
            assertThat(numbers(target)).containsExactly(1L, 2L, 3L);
        }
    }

    @Test
    void aStreamedRowEqualsTheLoadedOne() {
        List<Column> columns = new ArrayList<>(List.of(
                N,
                Column.of("userId", ColumnType.STRING),
                Column.of("größe in cm", ColumnType.INT64),
                repeated("reals", ColumnType.FLOAT64),
                repeated("times", ColumnType.TIMESTAMP),
                repeated("anys", ColumnType.JSON),
                records(
                        "record0",
                        Column.of("sku", ColumnType.STRING),
                        record("size", repeated("cm", ColumnType.INT64)))));
        Stream.of(
                        ColumnType.NUMERIC,
                        ColumnType.BIGNUMERIC,
                        ColumnType.BOOL,
                        ColumnType.DATETIME,
                        ColumnType.DATE,
                        ColumnType.TIME,
                        ColumnType.BYTES,
                        ColumnType.GEOGRAPHY,
                        ColumnType.JSON)
                .forEach(type -> columns.add(Column.of("a_" + type, type)));
        String[] rows = {
            "{'n':'-9223372036854775808','userId':'İ 😀\\n\\u0000','größe in cm':0,'a_BOOL':false,'a_BYTES':'/+8=',"
                    + "'reals':[1,67.174118,1.0E-300,'NaN','Infinity','-Infinity'],'a_JSON':{'é':[1,null,{'b':'}\\''}],'big':9007199254740993},"
                    + "'times':['0001-01-01T00:00:00Z','1969-12-31T23:59:59.999999Z','2026-03-04 10:00:00.5+05:30']}",
            "{'n':2,'userId':'','a_NUMERIC':'-0.000000001','a_BIGNUMERIC':'12345678901234567890123456789012.5','a_JSON':'té\\\\xt',"
                    + "'a_DATETIME':'2026-03-04T10:00:00.000001','a_DATE':'9999-12-31','a_TIME':'23:59:59.000000',"
                    + "'a_GEOGRAPHY':'POINT(13.4 52.5)','anys':[1.5,'x',true,[],{}],'record0':[{'sku':'a','size':{'cm':[-1,2]}},{}]}",
            "{'n':3,'userId':null,'reals':[],'a_JSON':7}"
        };
        createTarget(columns.toArray(Column[]::new));
        createStaging(columns.toArray(Column[]::new));
        fillStaging(rows);

        try (WriteStream stream = streams().open(target)) {
            assertThat(stream.append(0, columns, lines(rows))).isEqualTo(AppendOutcome.APPENDED);
        }

        assertThat(everything(target)).hasSize(3).isEqualTo(everything(staging));
    }

    @Test
    void aTransactionReadsFreshRowsButCannotChangeThem() {
        createTarget(N);
        createStaging(N);
        try (WriteStream stream = streams().open(staging)) {
            stream.append(0, ONLY_N, lines("{'n':1}", "{'n':2}"));
            warehouse.transact(fresh(), List.of("INSERT INTO " + sql(target) + " (n) SELECT n FROM " + sql(staging)));
            assertThat(numbers(target)).containsExactly(1L, 2L);

            String delete = "DELETE FROM " + sql(staging) + " WHERE n = 1";
            assertThatThrownBy(() -> warehouse.transact(fresh(), List.of(delete)))
                    .isInstanceOf(TidemarkException.class);
            warehouse.execute(delete);
            assertThat(numbers(staging)).containsExactly(2L);

            warehouse.drop(staging);
            eventually(() -> streams().finalizeStream(stream.name()).isEmpty());
            assertThat(stream.append(2, ONLY_N, lines("{'n':3}"))).isEqualTo(AppendOutcome.STREAM_GONE);
        }
    }

    @Test
    void aNewColumnIsTakenOnceItIsNoticed() {
        List<Column> wider = List.of(N, Column.of("note", ColumnType.STRING));
        List<byte[]> noted = lines("{'n':2,'note':'new'}");
        createTarget(N);
        try (WriteStream stream = streams().open(target)) {
            assertThat(stream.append(0, wider, noted)).isEqualTo(AppendOutcome.SCHEMA_NOT_NOTICED);
            warehouse.addColumns(target, wider);
            assertThat(stream.append(0, ONLY_N, lines("{'n':1}"))).isEqualTo(AppendOutcome.APPENDED);

            eventually(() -> stream.append(1, wider, noted) != AppendOutcome.SCHEMA_NOT_NOTICED);

            assertThat(values("SELECT note FROM " + sql(target) + " ORDER BY n"))
                    .containsExactly(null, "new");
        }
    }

    private List<List<Object>> everything(TableName table) {
        return warehouse
                .query("SELECT * FROM " + sql(table) + " ORDER BY n", 10)
                .values();
    }

    private void eventually(BooleanSupplier condition) {
        for (int pauses = 0; !condition.getAsBoolean(); pauses++) {
            assertThat(pauses).as("pauses").isLessThan(60);
            pause();
        }
    }
}
