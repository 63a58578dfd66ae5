package dev.tidemark.internal.spi.warehouse;

import static dev.tidemark.internal.document.ColumnType.BIGNUMERIC;
import static dev.tidemark.internal.document.ColumnType.BOOL;
import static dev.tidemark.internal.document.ColumnType.BYTES;
import static dev.tidemark.internal.document.ColumnType.DATE;
import static dev.tidemark.internal.document.ColumnType.DATETIME;
import static dev.tidemark.internal.document.ColumnType.FLOAT64;
import static dev.tidemark.internal.document.ColumnType.GEOGRAPHY;
import static dev.tidemark.internal.document.ColumnType.INT64;
import static dev.tidemark.internal.document.ColumnType.JSON;
import static dev.tidemark.internal.document.ColumnType.NUMERIC;
import static dev.tidemark.internal.document.ColumnType.STRING;
import static dev.tidemark.internal.document.ColumnType.TIME;
import static dev.tidemark.internal.document.ColumnType.TIMESTAMP;
import static dev.tidemark.internal.spi.warehouse.Failures.assertFails;
import static dev.tidemark.internal.spi.warehouse.Failures.assertLoadFailed;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.tidemark.api.CheckReport.Finding;
import dev.tidemark.api.CheckReport.Outcome;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.api.TidemarkException.Kind;
import dev.tidemark.internal.document.ColumnType;
import dev.tidemark.internal.schema.Column;
import dev.tidemark.internal.support.Json;
import dev.tidemark.internal.support.Workers;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What every {@link Warehouse} does. */
public abstract class WarehouseContract extends SqlContract {
    private static final String AWKWARD = "it's \"a\" `b`; \\ */ -- ?\n名前";

    static Stream<Arguments> stagedValues() {
        String first = "0001-01-01T00:00:00";
        String last = "9999-12-31T23:59:59.999999";
        // The clocks of the tests' time zone skip this time.
        String skipped = "2025-09-28T03:00:00.5";
        return Stream.of(
                arguments(STRING, "'','000123','a\\n\\u0000\\\\ 名😀'", List.of("", "000123", "a\n\0\\ 名😀")),
                arguments(
                        INT64,
                        "-5,'9007199254740993','-9223372036854775808'",
                        List.of(-5L, 9007199254740993L, Long.MIN_VALUE)),
                arguments(
                        FLOAT64,
                        "3,0.1,1.7976931348623157E308,'NaN','Infinity','-Infinity'",
                        List.of(3.0, 0.1, Double.MAX_VALUE, Double.NaN, 1 / 0.0, -1 / 0.0)),
                arguments(
                        NUMERIC,
                        "'100','-99999999999999999999999999999.999999999'",
                        List.of(new BigDecimal("100"), new BigDecimal("-99999999999999999999999999999.999999999"))),
                arguments(BOOL, "true,false", List.of(true, false)),
                arguments(
                        TIMESTAMP,
                        "'" + first + "Z','1969-12-31T23:59:59.000001Z','" + last + "Z'",
                        Stream.of(first + "Z", "1969-12-31T23:59:59.000001Z", last + "Z")
                                .map(Instant::parse)
                                .toList()),
                arguments(DATETIME, "'" + first + "','" + skipped + "','" + last + "'", List.of(first, skipped, last)),
                arguments(DATE, "'0001-01-01','1582-10-10'", List.of("0001-01-01", "1582-10-10")),
                arguments(TIME, "'04:05:00','23:59:59.25'", List.of("04:05:00", "23:59:59.25")),
                arguments(BYTES, "'AP8=','','+/+/'", List.of("AP8=", "", "+/+/")),
                arguments(GEOGRAPHY, "'POINT(120 10)'", List.of("POINT(120 10)")),
                arguments(
                        JSON,
                        "'5',9007199254740993,{'a':[[1],null]}",
                        List.of("\"5\"", "9007199254740993", "{\"a\":[[1],null]}")));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("stagedValues")
    void valuesArriveUnchangedAtEveryDepth(ColumnType type, String staged, List<Object> expected) {
        Column one = Column.of("one", type);
        createStaging(N, one, repeated("many", type), records("deep", record("inner", one, repeated("many", type))));
        String head = staged.substring(0, staged.indexOf(',') < 0 ? staged.length() : staged.indexOf(','));
        String both = "'one':" + head + ",'many':[" + staged + "]";
        fillStaging("{'n':1," + both + ",'deep':[{'inner':{" + both + "}}]}", "{'n':2}");

        Rows rows = warehouse.query("SELECT one, many, deep FROM " + sql(staging) + " ORDER BY n", 10);

        assertThat(warehouse.head(staging, 10).values())
                .containsExactlyInAnyOrderElementsOf(
                        warehouse.query("SELECT * FROM " + sql(staging), 10).values());
        assertThat(rows.columns()).containsExactly("one", "many", "deep");
        Object inner = Map.of("inner", Map.of("one", expected.get(0), "many", expected));
        assertThat(rows.values())
                .containsExactly(
                        List.of(expected.get(0), expected, List.of(inner)), Arrays.asList(null, List.of(), List.of()));
    }

    @Test
    void aBigNumericKeepsItsDigits() {
        createStaging(Column.of("big", BIGNUMERIC));
        fillStaging("{'big':'18446744073709551615'}");
        assertThat(values("SELECT big FROM " + sql(staging)).get(0)).hasToString("18446744073709551615");
    }

    /** BigQuery's PARSE_JSON refuses the first of these as inexact, and Google does not say what a load does. */
    @Test
    void doublesInsideJsonArriveAsTheyWere() {
        List<Double> doubles = List.of(67.174118, 0.1 + 0.2, -122.41941550000001, 1e-7, Double.MAX_VALUE);
        createStaging(Column.of("j", JSON));
        fillStaging("{'j':" + doubles + "}");
        assertThat(Json.read((String) values("SELECT j FROM " + sql(staging)).get(0), Double[].class))
                .containsExactlyElementsOf(doubles);
    }

    @Test
    void anAbsentRecordIsNullAndAnAbsentListIsEmpty() {
        createStaging(N, record("r", repeated("list", BYTES)));
        fillStaging("{'n':1}", "{'n':2,'r':{}}");
        assertThat(values("SELECT r FROM " + sql(staging) + " ORDER BY n"))
                .containsExactly(null, Map.of("list", List.of()));
    }

    @Test
    void recordsNestFifteenDeep() {
        Column column = N;
        String row = "{'n':7}";
        Object expected = Map.of("n", 7L);
        for (int level = 0; level < 14; level++) {
            column = level % 2 == 0 ? record("r", column) : records("r", column);
            row = level % 2 == 0 ? "{'r':" + row + "}" : "{'r':[" + row + "]}";
            expected = Map.of("r", level % 2 == 0 ? expected : List.of(expected));
        }
        createStaging(record("top", column));
        fillStaging("{'top':" + row + "}");
        assertThat(values("SELECT top FROM " + sql(staging))).containsExactly(expected);
    }

    @Test
    void describesWhatWasCreated() {
        List<Column> columns = Stream.concat(
                        Stream.of(new Column("id", STRING, Column.Mode.REQUIRED, List.of(), AWKWARD), records("r", N)),
                        Stream.of(ColumnType.values())
                                .filter(type -> type != ColumnType.RECORD && type != ColumnType.OTHER)
                                .map(type -> Column.of(
                                        "a" + type, warehouse.dialect().stored(type))))
                .toList();
        warehouse.prepare();
        warehouse.create(target, columns, PLAIN);
        warehouse.create(target, List.of(N), PLAIN);

        TableInfo info = warehouse.describe(target).orElseThrow();
        assertThat(info.columns()).isEqualTo(columns);
        assertThat(info.view()).isFalse();
        assertThat(info.rows()).isZero();
    }

    @Test
    void readsNeedNoDataset() {
        warehouse.requireUsable();
        assertThat(warehouse.describe(target)).isEmpty();
        assertThat(warehouse.now()).isCloseTo(Instant.now(), within(5, ChronoUnit.MINUTES));
        assertThat(warehouse.check(null))
                .extracting(Finding::outcome)
                .isNotEmpty()
                .doesNotContain(Outcome.FAILED);
        warehouse.drop(target);
    }

    @Test
    void addsColumnsAtEveryDepthAndKeepsTheRows() {
        createStaging(N, record("r", N), records("list", record("element", N)));
        fillStaging("{'n':1,'r':{'n':2},'list':[{'element':{'n':3}}]}");
        Column s = Column.of("s", STRING);
        Column described = new Column("added", BOOL, Column.Mode.NULLABLE, List.of(), AWKWARD);
        List<Column> wanted =
                List.of(described, Column.of("N", STRING), record("R", s), records("list", s, record("element", s)));

        warehouse.addColumns(staging, wanted);
        warehouse.addColumns(staging, wanted);

        assertThat(columns(staging))
                .containsExactly(N, record("r", N, s), records("list", record("element", N, s), s), described);
        assertThat(values("SELECT list FROM " + sql(staging)).get(0)).hasToString("[{element={n=3, s=null}, s=null}]");
    }

    @Test
    void runsAtOnceLoseNoColumn() {
        Threads.atOnce(2, run -> {
            try (Warehouse own = open()) {
                own.prepare();
                own.create(target, List.of(N), PLAIN);
                own.addColumns(target, List.of(Column.of("c" + run, STRING)));
                return run;
            }
        });
        assertThat(columns(target)).extracting(Column::name).containsExactlyInAnyOrder("n", "c0", "c1");
    }

    @Test
    void namesAndTextsStayText() {
        Dialect dialect = warehouse.dialect();
        staging = warehouse.work(Warehouse.STAGING_PREFIX + "Şehir 名-I");
        createStaging(
                Column.of("select", INT64), record("group", Column.of("order", BYTES)), Column.of("staged", INT64));
        fillStaging("{'select':1,'group':{'order':'AA=='},'staged':2}");

        Rows rows = warehouse.query("SELECT *, " + dialect.text(AWKWARD) + " AS t FROM " + sql(staging), 5);

        assertThat(rows.columns()).containsExactly("select", "group", "staged", "t");
        assertThat(rows.values()).containsExactly(List.of(1L, Map.of("order", "AA=="), 2L, AWKWARD));
    }

    @Test
    void aViewIsReplacedAndFollowsItsTable() {
        createTarget(N);
        warehouse.execute(insert(1));
        TableName view = target.sibling("latest");
        warehouse.defineView(view, "SELECT 0 AS n", "old");
        warehouse.defineView(view, "SELECT * FROM " + sql(target), AWKWARD);
        warehouse.addColumns(target, List.of(Column.of("s", STRING)));

        TableInfo info = warehouse.describe(view).orElseThrow();
        assertThat(info.view()).isTrue();
        assertThat(info.description()).isEqualTo(AWKWARD);
        assertThat(info.columns()).isEmpty();
        assertThat(numbers(view)).containsExactly(1L);
    }

    @Test
    void aViewNeverReplacesATable() {
        createTarget(N);
        assertFails(Kind.NEEDS_FIX, () -> warehouse.defineView(target, "SELECT 1 AS n", ""));
        assertThat(columns(target)).containsExactly(N);
    }

    @Test
    void dropsATableOnceOrTwice() {
        createStaging(N);
        warehouse.drop(staging);
        warehouse.drop(staging);
        assertThat(warehouse.describe(staging)).isEmpty();
    }

    @Test
    void widensAndRenames() {
        createTarget(N);
        warehouse.execute(insert(3));
        warehouse.execute(warehouse.dialect().widen(target, "n"));
        warehouse.requireWritable(EnumSet.allOf(TableChange.class));
        warehouse.keepAs(target, "backup");
        assertThat(warehouse.describe(target)).isEmpty();
        assertThat(numbers(target.sibling("backup"))).containsExactly(3.0);
    }

    @Test
    void aRepeatedBackupLeavesTheNewTableAlone() {
        createTarget(N);
        warehouse.execute(insert(1));
        warehouse.keepAs(target, "backup");
        warehouse.keepAs(target, "backup");
        createTarget(N);
        warehouse.execute(insert(2));
        warehouse.keepAs(target, "backup");
        assertThat(numbers(target.sibling("backup"))).containsExactly(1L);
        assertThat(numbers(target)).containsExactly(2L);
    }

    @Test
    void theHeadShowsCommittedRowsAtOnce() {
        createTarget(N);
        assertThat(warehouse.head(target, 2)).isEqualTo(new Rows(List.of("n"), List.of()));
        warehouse.transact(fresh(), List.of(insert(1), insert(1), insert(1)));
        warehouse.transact(fresh(), List.of("UPDATE " + sql(target) + " SET n = 7 WHERE TRUE"));
        assertThat(warehouse.head(target, 2).values()).containsExactly(List.of(7L), List.of(7L));
        assertFails(Kind.UNAVAILABLE, () -> warehouse.head(staging, 1)).contains("is gone");
    }

    @Test
    void aDescriptionComesBack() {
        createTarget(N);
        for (String description : List.of(AWKWARD, "x".repeat(16_384), "")) {
            warehouse.describeAs(target, description);
            assertThat(warehouse.describe(target).orElseThrow().description()).isEqualTo(description);
        }
        assertFails(Kind.UNAVAILABLE, () -> warehouse.describeAs(staging, "any"))
                .contains("is gone");
    }

    @Test
    void amendingADescriptionMakesItsTableAndLosesNoOtherWritersChange() {
        assertThat(warehouse.description(target)).isEmpty();
        warehouse.amendDescription(target, text -> text + "a");

        Workers.map("amend", 2, List.of("b", "c"), letter -> {
            warehouse.amendDescription(target, text -> text + letter);
            return letter;
        });

        assertThat(warehouse.description(target).orElseThrow()).isIn("abc", "acb");
    }

    @Test
    void theRevisionFollowsTheRowsOfItsOwnTable() {
        createTarget(N);
        createStaging(N);
        List<String> revisions = new ArrayList<>();
        String table = sql(target);
        for (String change : List.of(
                "INSERT INTO " + table + " (n) VALUES (1), (5), (9)",
                "UPDATE " + table + " SET n = 6 WHERE n = 5",
                "DELETE FROM " + table + " WHERE n = 6",
                insert(7))) {
            warehouse.execute(change);
            revisions.add(warehouse.describe(target).orElseThrow().revision());
        }
        fillStaging("{'n':1}");
        warehouse.drop(staging);

        assertThat(revisions)
                .doesNotHaveDuplicates()
                .endsWith(warehouse.describe(target).orElseThrow().revision());
    }

    @Test
    void bareNamesAreInTheTargetsDatasetAndTheLimitHolds() {
        createTarget(N);
        String bare = warehouse.dialect().name(target.table());
        warehouse.execute("INSERT INTO " + bare + " (n) VALUES (3), (1), (2)");
        assertThat(warehouse.query("SELECT n FROM " + bare + " ORDER BY n DESC; -- newest", 2))
                .isEqualTo(new Rows(List.of("n"), List.of(List.of(3L), List.of(2L))));
        assertThat(warehouse.query("SELECT n FROM " + bare + " WHERE n > 5", 2))
                .isEqualTo(new Rows(List.of("n"), List.of()));
        assertThat(warehouse.describe(target).orElseThrow().rows()).isEqualTo(3);
    }

    @ParameterizedTest
    @ValueSource(strings = {"DELETE FROM T WHERE true", "SELECT 1; DELETE FROM T WHERE true", "DROP TABLE T"})
    void aQueryChangesNothing(String statement) {
        createTarget(N);
        warehouse.execute(insert(1));
        assertFails(Kind.NEEDS_FIX, () -> warehouse.query(statement.replaceAll("\\bT\\b", sql(target)), 1))
                .contains("one SELECT");
        assertThat(numbers(target)).containsExactly(1L);
    }

    @Test
    void aMistakeInAQueryIsNamed() {
        createTarget(N);
        assertFails(Kind.NEEDS_FIX, () -> values("SELECT nowhere FROM " + sql(target)))
                .contains("nowhere", "Correct the SQL");
    }

    @Test
    void oneJobLoadsSeveralFilesOnce() {
        createStaging(N);
        String[] files = {file("{'n':1}", "{'n':2}"), file(), file("{'n':3}")};
        String job = fresh();
        assertThat(load(job, files)).isEqualTo(new LoadOutcome.Loaded(3));
        assertThat(load(job, files)).isEqualTo(new LoadOutcome.Loaded(3));
        assertThat(numbers(staging)).containsExactly(1L, 2L, 3L);
    }

    @ParameterizedTest
    @ValueSource(strings = {"{'n':5.7}", "{'n':'x'}", "{'n':[1]}", "{'n':'9223372036854775808'}", "{'n':"})
    void aRowThatDoesNotFitFailsTheWholeJob(String row) {
        createStaging(N);
        assertLoadFailed(Kind.NEEDS_FIX, load(fresh(), file("{'n':1}"), file(row)));
        assertThat(numbers(staging)).isEmpty();
    }

    @Test
    void aLoadDoesNotBringBackAnExpiredTable() {
        warehouse.prepare();
        assertLoadFailed(Kind.UNAVAILABLE, warehouse.load(fresh(), staging, List.of(N), store, List.of(file("{}"))));
        assertThat(warehouse.describe(staging)).isEmpty();
    }

    @Test
    void aMissingFileFailsTheJob() {
        createStaging(N);
        assertLoadFailed(Kind.UNAVAILABLE, load(fresh(), file("{'n':1}"), "run/gone.json.gz"))
                .contains("gone.json.gz");
        assertThat(numbers(staging)).isEmpty();
    }

    @Test
    void aTransactionSeesItsOwnTemporaryTables() {
        createTarget(N);
        List<String> statements = List.of(
                "CREATE TEMP TABLE picked AS SELECT 4 AS n",
                "INSERT INTO " + sql(target) + " (n) SELECT n FROM picked",
                warehouse.dialect().require("(SELECT COUNT(*) FROM " + sql(target) + ") > 0", "empty"));
        warehouse.transact(fresh(), statements);
        warehouse.transact(fresh(), statements);
        assertThat(numbers(target)).containsExactly(4L, 4L);
    }

    @Test
    void aFailedRequirementRollsEverythingBack() {
        createTarget(N);
        List<String> statements = List.of(insert(1), warehouse.dialect().require("1 = 2", "the fence's message"));
        assertFails(Kind.NEEDS_FIX, () -> warehouse.transact(fresh(), statements))
                .contains("the fence's message");
        assertThat(numbers(target)).isEmpty();
    }

    @Test
    void ofRivalsForOneFenceExactlyOneCommits() {
        createTarget(N);
        warehouse.execute(insert(0));
        List<String> outcomes = Threads.atOnce(3, rival -> {
            try (Warehouse own = open()) {
                own.transact(
                        fresh(),
                        List.of(
                                own.dialect().require("(SELECT MIN(n) FROM " + sql(target) + ") = 0", "superseded"),
                                "UPDATE " + sql(target) + " SET n = 1 WHERE n = 0",
                                insert(9)));
                return "won";
            } catch (TidemarkException e) {
                return e.problem().contains("superseded") ? "lost" : e.problem();
            }
        });
        assertThat(outcomes).containsExactlyInAnyOrder("won", "lost", "lost");
        assertThat(numbers(target)).containsExactly(1L, 9L);
    }
}
