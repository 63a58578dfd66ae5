package dev.tidemark.internal.exportfile;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.internal.support.TextFiles;
import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ExportMistakesTest extends ReaderFixture {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            cusor: at                             | cusor is not a known key. Did you mean cursor?
            Cursor: at                            | Cursor is not a known key. Did you mean cursor?
            cursor: {field: at, look_back: 5m}    | cursor.look_back is not a known key. Did you mean lookback?
            fields: {exlude: [email]}             | fields.exlude is not a known key. Did you mean exclude?
            cursor: {field:at}                    | "field:" has no space after it.
            cursor: {lookback: 5m}                | cursor has no field.
            cursor: {field: at, kind: date}       | cursor.kind cannot be "date". Write one of: timestamp, iso,
            cursor: {field: at, lookback: soon}   | cursor.lookback cannot be "soon". Write a duration
            cursor: a..b                          | cursor cannot be "a..b".
            source: {}                            | source is given twice.
            readers: 0                            | readers cannot be 0. Write 1 or more.
            readers: 1001                         | readers cannot be 1001. Write 1000 or less.
            readers: [2]                          | readers must be a single value.
            readers: ${env:READERS}               | readers needs the environment variable READERS, which is not set.
            staging: ${STAGING}                   | staging can refer to a variable only.
            staging: ${file:place.txt}            | staging can refer to a variable only.
            staging: s3://lake                    | staging cannot be "s3://lake". Write gs://
            flush: 10                             | flush cannot be "10".
            flush: 2h                             | flush must be between
            transform: {url: "http://f", token: a} | transform.token is not a known key.
            transform: clean                      | transform cannot be "clean".
            batch: 200MB                          | batch must hold keys with values.
            batch: {size: 200}                    | batch.size must be between 1kB and 4GB.
            batch: {size: 4001MB}                 | batch.size must be between 1kB and 4GB.
            batch: {documents: 1.000}             | batch.documents cannot be "1.000".
            fields: {hash: email}                 | fields.hash needs a hashKey
            fields: {exclude: "email, phone"}     | fields.exclude holds a comma.
            fields: {exclude: [“email”]}          | fields.exclude is in typographic quotes.
            fields: {rename: {a: 1st}}            | fields.rename.a cannot be "1st".
            fields: {types: {a: money}}           | fields.types.a cannot be "money". Write one of
            cursor: @timestamp                    | this is not valid YAML
            """)
    void namesFileLineAndCause(String line, String message) {
        assertThat(refusal(MINIMAL + line)).startsWith("orders.yaml, line 3: " + message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            ~~          | key: id                             | goes by document_name
            ~~          | deleted: {field: gone, equals: yes} | has no soft deletes
            ~~          | fields: {rename: {a: b}}            | Remove rename, types and new.
            ~~          | fields: {new: extra}                | Remove rename, types and new.
            ~~          | fields: {hash: [_id], hashKey: k}   | document_name would show
            timeColumn: {name: Data, field: at} | ~~ | is one of the changelog's own columns
            timeColumn: {name: t, field: a.at} | fields: {exclude: a} | so the column t would stay empty
            timeColumn: {name: t, field: at}   | fields: {include: n} | so the column t would stay empty
            mode: merge | ~~                                  | is a changelog
            """)
    void refusesWhatTheExtensionsTableCannotHold(String key, String line, String message) {
        String table = "destination: {type: duckdb, path: a, table: t, layout: firebase, " + key + "}\n";
        assertThat(refusal(SOURCE + table + line)).contains(message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            typ: file                                                             | Did you mean type?
            type: mongo                                                           | Write one of: firestore, elasticsearch, opensearch, file.
            type: firestore, project: Shop Prod, collection: a                    | not its display name
            type: firestore, project: p                                           | neither collection nor collectionGroup
            type: firestore, project: p, collection: shops/s1                     | That is the path of a document.
            type: firestore, project: p, collection: a, where: [a, in, 5]         | needs a list after in
            type: elasticsearch, url: "localhost:9200", index: a                  | Write an address such as https://
            type: elasticsearch, url: "http://a", index: []                       | source.index is empty.
            type: elasticsearch, url: "http://a", index: a, user: me              | source has no password.
            type: elasticsearch, url: "http://a", index: a, caCertificate: ca.pem | is not encrypted
            type: elasticsearch, url: "http://a", index: a, query: {a: 1, b: 2}   | must be one query clause
            type: elasticsearch, cloudId: nonsense, index: a                      | Copy the Cloud ID
            """)
    void refusesAWrongSource(String keys, String message) {
        assertThat(refusal(DESTINATION + "source: {" + keys + "}"))
                .startsWith("orders.yaml, line 2: ")
                .contains(message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            type: bigquery, table: orders                         | Write project.dataset.table.
            type: bigquery, table: "p.d.a`; DROP"                 | A table's name has up to 200 letters
            type: bigquery, table: p.d.t, cluster: [a, b, c, d, e] | more than four columns
            type: duckdb, path: a.duckdb, table: _TIDEMARK_orders | does not start with _tidemark_
            type: duckdb, path: a.duckdb, table: t, location: EU  | destination.location is not a known key.
            """)
    void refusesAWrongDestination(String keys, String message) {
        assertThat(refusal(SOURCE + "destination: {" + keys + "}"))
                .startsWith("orders.yaml, line 2: ")
                .contains(message);
    }

    @Test
    void refusesMasksThatItsOwnColumnsWouldUndo() {
        assertThat(refusal(MINIMAL + "cursor: a.at\nfields: {hash: a, hashKey: k}"))
                .contains("line 3: cursor is a hashed field");
        assertThat(refusal(MINIMAL + "key: a.id\nfields: {exclude: a}"))
                .contains("line 3: key names an excluded field");
    }

    @Test
    void blamesTheConnectionsFileForItsOwnMistakes() throws IOException {
        connections("local:\n  type: duckdb\n  pth: a.duckdb\n");

        assertThat(refusal(SOURCE + "destination: {connection: local, table: t}"))
                .contains("connections.yaml, line 3: local.pth is not a known key. Did you mean path?");
        assertThat(refusal(SOURCE + "destination: {connection: locl, table: t}"))
                .startsWith("orders.yaml, line 2: There is no connection locl")
                .endsWith("Did you mean local?");
    }

    @Test
    void refusesWhatIsNoExport() {
        assertThat(refusal("# nothing yet\n")).startsWith("orders.yaml is empty.");
        assertThat(refusal("id,total\n1,2\n")).contains("the file must hold keys with values");
        assertThat(refusal("PK\3\4\0")).startsWith("orders.yaml is not valid YAML");
        assertThat(refusal(MINIMAL + "---\n" + MINIMAL)).startsWith("orders.yaml, line 3: this is not valid YAML");
        assertThat(refusal(() -> reader().read(file()))).startsWith("orders.yaml does not exist.");
        assertThat(refusal(() -> reader().read(folder))).contains("cannot be read");
    }

    @Test
    void takesAFileOfTheLargestSizeAndNoLarger() throws IOException {
        String start = MINIMAL + "after: ";
        String sql = "x".repeat(TextFiles.SIZE_LIMIT - start.length());
        Files.writeString(file(), start + sql);
        assertThat(reader().read(file()).after().get(0)).hasSameSizeAs(sql);

        Files.writeString(file(), start + sql + "x");
        assertThat(refusal(() -> reader().read(file()))).contains("larger than the limit of 3 MB");
    }

    @ParameterizedTest
    @ValueSource(ints = {101, 200_000})
    void refusesDeepNesting(int depth) {
        assertThat(refusal(MINIMAL + "deleted:\n  field: a\n  equals: " + "[".repeat(depth) + "]".repeat(depth)))
                .contains("nest more than 100 levels deep");
    }

    @Test
    void refusesAliasesThatLoopOrMultiply() {
        assertThat(refusal(MINIMAL + "deleted: {field: a, equals: &a [*a, *a]}"))
                .contains("nest more than 100 levels deep");
        assertThat(refusal(MINIMAL + "after: [&a [x]" + ", *a".repeat(21) + "]"))
                .contains("more than 20 aliases");
    }
}
