package dev.tidemark.workbench;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.editing.ExportText;
import dev.tidemark.workbench.yaml.YamlText;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class YamlEditingTest {
    private static final Path FILE = Path.of("orders.yaml");
    private static final String TEXT = """
            # Orders 🛒, for finance.
            destination:   # first on purpose
                table: orders     # agreed name
                mode: 'append'

            # The source comes second.
            source: {type: file, path: a.jsonl}  # nightly dump
            cursor: at # set by the app
            fields:
              exclude:
                - email   # private
                - phone
            after: |
              SELECT 1

            # The end.
            """;

    @ParameterizedTest
    @ValueSource(strings = {"\n", "\r\n"})
    void aValueOfSeveralLinesKeepsThemWhereYamlAllowsIt(String lineEnd) {
        YamlText yaml = YamlText.of(TEXT.replace("\n", lineEnd), FILE);
        assertThat(yaml.set(List.of("after"), "SELECT 2\n  FROM t # all").text())
                .endsWith("after: |-\n  SELECT 2\n    FROM t # all\n\n# The end.\n".replace("\n", lineEnd));

        for (String value : List.of("a\n\nb: c", " a\nb", "a\nb\n", "a\r\nb", "a\n\u0007", "\n")) {
            for (List<String> path :
                    List.of(List.of("after"), List.of("source", "path"), List.of("destination", "table"))) {
                YamlText edited = yaml.set(path, value);
                assertThat(edited.get(path)).contains(value);
                assertThat(edited.text()).contains("# agreed name", "# nightly dump", "# The end.");
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"\n", "\r\n"})
    void changesOnlyTheCharactersConcerned(String lineEnd) {
        ExportText edited = ExportText.of(TEXT.replace("\n", lineEnd), ExportRef.of(FILE))
                .withMode("merge")
                .with(List.of("destination", "path"), "my shop.duckdb")
                .with(List.of("source", "path"), "*.jsonl")
                .withLookback(Duration.ofMinutes(90))
                .withExcluded("phone", false)
                .withExcluded("card", true)
                .withType("total", "NUMERIC")
                .withBatchBytes(50_000_000);

        assertThat(edited.text()).isEqualTo("""
                # Orders 🛒, for finance.
                destination:   # first on purpose
                    table: orders     # agreed name
                    mode: merge
                    path: my shop.duckdb

                # The source comes second.
                source: {type: file, path: "*.jsonl"}  # nightly dump
                cursor: # set by the app
                  field: at
                  lookback: 90m
                fields:
                  exclude:
                    - email   # private
                    - card
                  types:
                    total: NUMERIC
                after: |
                  SELECT 1
                batch:
                  size: 50MB

                # The end.
                """.replace("\n", lineEnd));
    }

    @Test
    void undoingAnEditRestoresTheText() {
        ExportText text = ExportText.of(TEXT, ExportRef.of(FILE));

        assertThat(text.withName("`a.b`", "ab").withName("`a.b`", null).text()).isEqualTo(TEXT);
        assertThat(text.withExcluded("x", true).withExcluded("`x`", false).text())
                .isEqualTo(TEXT);
        assertThat(text.withExcluded("`email`", true).text()).isEqualTo(TEXT);
        assertThat(text.yaml()
                        .set(List.of("source", "x"), "1")
                        .remove(List.of("source", "x"))
                        .text())
                .isEqualTo(TEXT);
    }

    @Test
    void keepsAnExistingHashKey() {
        ExportText hashed = ExportText.of(TEXT, ExportRef.of(FILE))
                .withHashed("name", "${env:A}")
                .withHashed("_id", "${env:B}");

        assertThat(hashed.hashed()).containsExactly("name", "_id");
        assertThat(hashed.yaml().get(List.of("fields", "hashKey"))).contains("${env:A}");
    }

    @Test
    void removesAMapWithItsLastKey() {
        assertThat(YamlText.of("a: 1\nb:\n  c: {d: 2}\n# note\n", FILE)
                        .remove(List.of("b", "c", "d"))
                        .text())
                .isEqualTo("a: 1\n# note\n");
    }

    @Test
    void refusesToChangeWhatAnAnchorShares() {
        assertThatThrownBy(() -> YamlText.of("a: &x {n: 1}\nb: *x\n", FILE).set(List.of("b", "n"), "2"))
                .hasMessageContaining("uses a YAML anchor or alias");
    }

    @Test
    void anyKeyAndValueStayText() {
        List<String> pieces = List.of(
                "a", "1", " ", ":", "#", "'", "\"", "\\", "\n", "\t", "{", "}", "[", "]", ",", "-", "*", "&", "!", "$",
                "~", "null", "...", "ş", "🛒", "\u001b", "\u2028", "\u0085", "\uFEFF", "<<", "?", "|");
        Random random = new Random(7);
        for (int round = 0; round < 400; round++) {
            String word = random.ints(1 + random.nextInt(4), 0, pieces.size())
                    .mapToObj(pieces::get)
                    .collect(joining());
            for (String section : List.of("source", "destination")) {
                YamlText edited = YamlText.of(TEXT, FILE).set(List.of(section, word), word);

                assertThat(edited.get(List.of(section, word))).as(edited.text()).contains(word);
                assertThat(edited.remove(List.of(section, word)).text()).isEqualTo(TEXT);
            }
        }
    }

    @Test
    void keepsTheCommentsOfWhatItRemoves() {
        String text = """
                after: |
                  SELECT 1
                fields: # agreed with legal
                  # No addresses. 🛒
                  exclude:
                    - 'a # b'  # private
                key: id
                """;
        for (String lineEnd : List.of("\n", "\r\n")) {
            YamlText edited = YamlText.of(text.replace("\n", lineEnd), FILE)
                    .removeItems(List.of("fields", "exclude"), item -> true);

            assertThat(edited.text()).isEqualTo("""
                    after: |
                      SELECT 1
                    # agreed with legal
                    # No addresses. 🛒
                    # private
                    key: id
                    """.replace("\n", lineEnd));
            assertThat(edited.get(List.of("after"))).contains("SELECT 1\n");
        }
    }
}
