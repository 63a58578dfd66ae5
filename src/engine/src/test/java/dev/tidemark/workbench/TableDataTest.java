package dev.tidemark.workbench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.tidemark.api.RunOptions;
import dev.tidemark.testkit.google.GoogleServer;
import dev.tidemark.workbench.data.Answer;
import dev.tidemark.workbench.data.Pasting;
import dev.tidemark.workbench.data.Question;
import dev.tidemark.workbench.data.Quote;
import dev.tidemark.workbench.data.Relation;
import dev.tidemark.workbench.data.SaveFormat;
import dev.tidemark.workbench.data.TableData;
import dev.tidemark.workbench.data.Version;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.editing.ExportText;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TableDataTest extends WorkbenchFixture {
    private static final String DUCKDB = "{type: duckdb, path: ../shop.duckdb, table: orders}";

    private ExportRef ref;
    private TableData data;

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void findsRowsAndVersionsAndSavesThem(boolean bigQuery) throws Exception {
        export(bigQuery ? bigQuery() : DUCKDB);
        assertThat(data.relations(ref)).isEmpty();
        run(
                "{'id':'a','n':1,'who':{'city':'Köln'},'who_city':'=1+1','tags':['x']}",
                "{'id':'b','n':-2.5,'who_city':'007'}",
                "{'id':'c'}");
        run(
                "{'id':'a','n':2,'who':{'city':'Bonn'},'who_city':'=1+1','tags':['x']}",
                "{'id':'b','n':-2.5,'who_city':'007'}");
        workbench
                .exports()
                .save(
                        ref,
                        ExportText.of(workbench.exports().read(ref), ref)
                                .withView("tags", true)
                                .text());
        assertThat(data.keepViews(ref)).isEmpty();

        List<Relation> relations = data.relations(ref);
        assertThat(relations).extracting(Relation::name).containsExactly("orders_latest", "orders", "orders_tags");
        assertThat(total(relations.get(0), "", "")).isEqualTo(2);
        assertThat(total(relations.get(1), "KÖLN", "")).isOne();
        assertThat(total(relations.get(0), "", "WHERE n < 0 -- refunds")).isOne();
        assertThat(total(relations.get(2), "x", "")).isOne();
        assertThat(total(relations.get(0), "city') OR TRUE --", "")).isZero();
        assertThat(data.quote(ref, new Question.Rows(relations.get(0), "", "")).isFree())
                .isEqualTo(!bigQuery);

        assertThat(Version.of(ask(new Question.Versions("a")).result()))
                .extracting(Version::event, version -> Set.copyOf(version.changes()))
                .containsExactly(
                        tuple(
                                Version.Event.CHANGED,
                                Set.of(
                                        new Version.Change("n", "1.0", "2.0"),
                                        new Version.Change("who.city", "Köln", "Bonn"))),
                        tuple(Version.Event.FIRST, Set.of()));
        assertThat(Version.of(ask(new Question.Versions("c")).result()))
                .extracting(Version::event)
                .containsExactly(Version.Event.DELETED, Version.Event.FIRST);

        for (String sql : List.of("DELETE FROM orders WHERE TRUE", "SELECT 1; DROP TABLE orders")) {
            assertThatThrownBy(() -> ask(new Question.Sql(sql))).hasMessageContaining("Only one SELECT");
        }
        Quote all = data.quoteAll(
                ref,
                new Question.Sql(
                        "SELECT n, who, who_city, tags, TIMESTAMP '2026-01-02 03:04:05+00' AS seen, 1234567890123456789 AS big FROM orders_latest ORDER BY id"));
        assertThat(data.save(all, home.resolve("a.csv"), SaveFormat.SPREADSHEET_DECIMAL_COMMA, true))
                .isEqualTo(2);
        assertThat(Files.readAllLines(home.resolve("a.csv")))
                .containsExactly(
                        "\uFEFF\"n\";\"who_city_2\";\"who_city\";\"tags\";\"seen\";\"big\"",
                        "2,0;\"Bonn\";\"'=1+1\";\"[\"\"x\"\"]\";2026-01-02 03:04:05;'1234567890123456789",
                        "-2,5;;\"'007\";\"[]\";2026-01-02 03:04:05;'1234567890123456789");
        Path parquet = home.resolve("../a.parquet");
        data.save(all, parquet, SaveFormat.PARQUET, false);
        try (var duck = DriverManager.getConnection("jdbc:duckdb:");
                var row = duck.createStatement()
                        .executeQuery("SELECT concat_ws(' ', n, who.city, who_city, tags[1], epoch(seen), big) FROM '"
                                + parquet.normalize() + "' WHERE n > 0")) {
            assertThat(row.next()).isTrue();
            assertThat(row.getString(1)).isEqualTo("2.0 Bonn =1+1 x 1767323045.0 1234567890123456789");
        }
    }

    @Test
    void aSelectTouchesNoOtherFileAndAFailedSaveLeavesNone() throws IOException {
        export(DUCKDB);
        run(IntStream.range(0, 600).mapToObj(n -> "{'id':'" + n + "'}").toArray(String[]::new));
        Path out = Files.createDirectory(home.resolve("../out")).normalize();

        Answer first = ask(new Question.Rows(data.relations(ref).get(0), "", ""));
        assertThat(first.result().rows()).hasSize(TableData.MOST_ROWS);
        assertThat(first.total()).isEqualTo(600);
        assertThat(ask(new Question.Sql("SELECT * FROM range(100000000000)")).total())
                .as("rows without end are streamed")
                .isNull();

        assertThatThrownBy(() -> ask(new Question.Sql(
                        "SELECT * FROM enable_logging(storage = 'file', storage_path = '" + out + "/log')")))
                .hasMessageContaining("enable_logging cannot be used");
        assertThatThrownBy(() -> ask(new Question.Sql("SELECT * FROM '" + home.resolve("data.jsonl") + "'")))
                .hasMessageContaining("disabled");
        assertThatThrownBy(() -> ask(new Question.Sql("SELEC 1"))).hasMessageContaining("syntax error");
        assertThatThrownBy(() -> ask(new Question.Sql("DROP TABLE orders"))).hasMessageContaining("Only one SELECT");
        assertThat(ask(new Question.Sql("SELECT 1 AS n, 2 AS n; -- both"))
                        .result()
                        .rows())
                .hasSize(1);
        Quote failing = data.quoteAll(
                ref,
                new Question.Sql(
                        "SELECT CASE WHEN range < 400000 THEN range ELSE error('late') END FROM range(500000)"));
        assertThatThrownBy(() -> data.save(failing, out.resolve("a.csv"), SaveFormat.CSV, false))
                .hasMessageContaining("late");
        assertThat(out).isEmptyDirectory();
        run(IntStream.range(0, 601).mapToObj(n -> "{'id':'" + n + "'}").toArray(String[]::new));
    }

    @Test
    void cellsForASpreadsheetAreNoFormulasAndOneCellIsExact() {
        assertThat(Pasting.of(List.of(List.of("=A1")))).isEqualTo("=A1");
        assertThat(Pasting.of(List.of(List.of("=A1", "-2.5"), List.of("a\t\"b\"", ""))))
                .isEqualTo("'=A1\t-2.5\n\"a\t\"\"b\"\"\"\t");
    }

    private static String bigQuery() {
        String dataset = "d" + UUID.randomUUID().toString().replace("-", "");
        GoogleServer.shared().createDataset(GoogleServer.PROJECT, dataset, "US");
        return "{type: bigquery, table: %s.%s.orders, credentials: none, endpoint: '%s'}"
                .formatted(GoogleServer.PROJECT, dataset, GoogleServer.shared().endpoint());
    }

    private void export(String destination) {
        ref = workbench
                .exports()
                .create(
                        "orders",
                        "source: {type: file, path: ../data.jsonl}\nkey: id\ndestination: "
                                + destination.replace("../", "../../") + "\n");
        data = workbench.operations().tableData();
    }

    private void run(String... lines) throws IOException {
        Files.writeString(home.resolve("data.jsonl"), String.join("\n", lines).replace('\'', '"'));
        assertThat(workbench
                        .operations()
                        .run(ref, RunOptions.DEFAULT, event -> {})
                        .failure())
                .isNull();
    }

    private Answer ask(Question question) {
        return data.answer(data.quote(ref, question));
    }

    private Long total(Relation relation, String search, String condition) {
        return ask(new Question.Rows(relation, search, condition)).total();
    }
}
