package dev.tidemark.internal.schema;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import dev.tidemark.api.Warning;
import dev.tidemark.internal.document.ColumnType;
import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.document.JsonValues;
import dev.tidemark.internal.document.Value;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each case lists a field's values, with "20 x" before one that repeats, and gives the last value's cell. */
class TypeChoiceTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            '2026-03-04T10:00:00Z'                                    | TIMESTAMP | 0 | 2026-03-04T10:00:00Z
            '2026-03-04T11:00:00.1234567+0100'                        | TIMESTAMP | 0 | 2026-03-04T10:00:00.123456Z
            '1990-05-17'                                              | DATE      | 0 | 1990-05-17
            '2026-03-04 10:00:00'                                     | DATETIME  | 0 | 2026-03-04 10:00:00
            '2026-03-04T10:00'                                        | DATETIME  | 0 | 2026-03-04T10:00:00
            '2026-03-04 10:00:00'; 20 x '1990-05-17'                  | DATETIME  | 0 | 1990-05-17T00:00:00
            '2026-03-04T10:00:00Z'; 20 x '1990-05-17'                 | TIMESTAMP | 0 | 1990-05-17T00:00:00Z
            '2026-03-04T10:00:00Z'; 1772618400000; 20 x 1772618400    | TIMESTAMP | 0 | 2026-03-04T10:00:00Z
            1772618400                                                | INT64     | 0 | 1772618400
            '20260304'                                                | STRING    | 0 | 20260304
            '2026-02-30'                                              | STRING    | 0 | 2026-02-30
            20 x 'soon'; 20 x '2026-03-04T11:00:00.000+01:00'         | STRING    | 0 | 2026-03-04T11:00:00.000+01:00
            15 x ''; 20 x '1990-05-17'                                | DATE      | 15 | 1990-05-17
            {'_seconds':1772618400,'_nanoseconds':660000000}          | TIMESTAMP | 0 | 2026-03-04T10:00:00.660Z
            {'seconds':-86400,'nanoseconds':0,'type':'firestore/timestamp/1.0'} | TIMESTAMP | 0 | 1969-12-31T00:00:00Z
            {'seconds':'1772618400','nanos':0}                        | TIMESTAMP | 0 | 2026-03-04T10:00:00Z
            {'$date':{'$numberLong':'1772618400000'}}                 | TIMESTAMP | 0 | 2026-03-04T10:00:00Z
            {'__datatype__':'timestamp','value':{'_seconds':0,'_nanoseconds':0}} | TIMESTAMP | 0 | 1970-01-01T00:00:00Z
            {'seconds':30,'nanos':0}                                  | RECORD    | 0 | {"seconds":30,"nanos":0}
            [{'_seconds':0,'_nanoseconds':0}]                         | REPEATED TIMESTAMP | 0 | ["1970-01-01T00:00:00Z"]
            {'_latitude':10.5,'_longitude':120.5}                     | GEOGRAPHY | 0 | POINT(120.5 10.5)
            {'latitude':10,'longitude':120}                           | GEOGRAPHY | 0 | POINT(120 10)
            {'latitude':1,'longitude':2,'floor':3}; {'latitude':1,'longitude':2} | RECORD | 0 | {"latitude":1,"longitude":2}
            2 x 'n/a'; 98 x 1.5                                       | FLOAT64   | 2 | 1.5
            30 x 'N/A'; 'free'; 70 x 1                                | INT64     | 31 | 1
            'free'; 1; 2                                              | INT64     | 1 | 2
            3; 'free'                                                 | JSON      | 0 | free
            20 x 'free'; 70 x 1                                       | JSON      | 0 | 1
            'yes'; 20 x true                                          | BOOL      | 1 | true
            'none'; 20 x {'a':1}                                      | RECORD    | 1 | {"a":1}
            0.5; 500 x 3                                              | FLOAT64   | 0 | 3
            9007199254740993; 20 x 0.5                                | FLOAT64   | 1 | 0.5
            20 x 0.5; 20 x 9007199254740993                           | BIGNUMERIC | 0 | 9007199254740993
            ['a','b']; 500 x 'c'                                      | REPEATED STRING | 0 | ["c"]
            ['a','b']; 20 x 1                                         | INT64     | 1 | 1
            [4,null]; 1000 x [1]                                      | REPEATED INT64 | 1 | [1]
            20 x [1]; [4,null]                                        | JSON      | 0 | [4,null]
            """)
    void theValuesDecide(String values, String type, long misfits, String cell) {
        assertColumn(null, values, type, misfits, cell);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            STRING    | '2026-03-04T10:00:00Z'                      | STRING          | 0 | 2026-03-04T10:00:00Z
            STRING    | 500 x 'a'; ['b','c']                        | REPEATED STRING | 0 | ["b","c"]
            STRING    | 20 x 'a'; ['b',null,['c']]                  | REPEATED STRING | 1 | ["b","c"]
            INT64     | 1; 20 x ''                                  | INT64           | 0 | null
            INT64     | ''                                          | INT64           | 0 | null
            INT64     | 20 x 'malformed'; 1                         | INT64           | 20 | 1
            INT64     | 1; 5.7                                      | FLOAT64         | 0 | 5.7
            INT64     | [[1,2],[3]]                                 | JSON            | 0 | [[1,2],[3]]
            FLOAT64   | 1; 9007199254740993                         | FLOAT64         | 1 | 9.007199254740992E15
            GEOGRAPHY | '10,120,7'                                  | GEOGRAPHY       | 1 | POINT(120 10)
            GEOGRAPHY | [120,10,7]                                  | GEOGRAPHY       | 1 | POINT(120 10)
            GEOGRAPHY | 'POINT (120 10 7)'                          | GEOGRAPHY       | 1 | POINT(120 10)
            GEOGRAPHY | {'lat':10,'lon':120,'z':7}                  | GEOGRAPHY       | 1 | POINT(120 10)
            GEOGRAPHY | {'type':'Point','coordinates':[120,10,7]}   | GEOGRAPHY       | 1 | POINT(120 10)
            """)
    void aMappingDecides(ColumnType mapped, String values, String type, long misfits, String cell) {
        assertColumn(Map.of(FieldPath.of("v"), mapped), values, type, misfits, cell);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "2026-11-01 2026-11-02",
                "2026-11",
                "2026-W45 total 2026-W46",
                "20261101",
                "17 23",
                "u1041 u2077",
                "123e4567-e89b-12d3-a456-426614174000",
                "507f1f77bcf86cd799439011",
                "cus_NffrFeUfNV2Hib cus_P4kQz8Lw2XyT1m",
                "ann@example.org"
            })
    void aMapOfTheseNamesIsJson(String names) {
        assertThat(typeOfMap(Splitter.on(' ').splitToStream(names))).isEqualTo("JSON");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "line1 line2 line3 line4",
                "md5 sha1 sha256 sha512",
                "iso3166",
                "p50 p95 p99",
                "en de fr",
                "2fa 3ds",
                "shippingAddressLine1 shippingAddressLine2",
                "isOAuth2Enabled utf8Encoded",
                "numberOfItemsInTheCart lastLoginAtUtc"
            })
    void aMapOfTheseNamesIsARecord(String names) {
        assertThat(typeOfMap(Splitter.on(' ').splitToStream(names))).isEqualTo("RECORD");
    }

    @ParameterizedTest
    @CsvSource({"20, 62", "28, 62", "28, 36"})
    void fourRandomIdsAreEnough(int length, int alphabet) {
        String characters = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
        Random random = new Random(1);
        for (int trial = 0; trial < 300; trial++) {
            List<String> ids = Stream.generate(() -> random.ints(length, 0, alphabet)
                            .mapToObj(n -> characters.substring(n, n + 1))
                            .collect(joining()))
                    .limit(4)
                    .toList();
            assertThat(typeOfMap(ids.stream())).as("%s", ids).isEqualTo("JSON");
        }
    }

    @Test
    void freeFormTagsAreJsonThoughASampleShowsFew() {
        List<Value.Struct> documents = IntStream.range(0, 3_000)
                .mapToObj(n -> document("{'brand':'b','since':'2026-03-04T11:00:00+01:00'"
                        + (n < 2_000 ? "" : ",'name:" + (char) ('a' + n % 26) + (char) ('a' + n % 25) + "':'x'") + "}"))
                .toList();
        FirstRun run = new FirstRun(documents, 1_000);
        assertThat(run.types()).isEqualTo(Map.of("v", "JSON"));
        assertThat(run.lines)
                .map(line -> line.fields().get("v"))
                .isEqualTo(documents.stream()
                        .map(document -> document.fields().get("v"))
                        .toList());
    }

    @Test
    void rareMisspellingsDoNotTurnARecordIntoJson() {
        List<Value.Struct> documents = IntStream.range(0, 5_000)
                .mapToObj(n -> document("{'city" + (n < 26 ? "_" + (char) ('a' + n) : "") + "':'x'}"))
                .toList();
        assertThat(new FirstRun(documents, 0).types()).containsEntry("v", "RECORD");
    }

    @Test
    void tidyDocumentsAreEncodedOnce() {
        FirstRun run = new FirstRun(
                Collections.nCopies(
                        50, document("{'at':'2026-03-04T10:00:00.000Z','on':'2026-03-04','n':1,'items':[{'kg':0.5}]}")),
                5);
        assertThat(List.of(run.waited, run.recoded)).containsExactly(0, false);
    }

    @Test
    void adviceNeverCostsAColumnItsType() {
        assertThat(new FirstRun(documents("'n/a'; 20 x 1"), 5).findings.warnings())
                .extracting(Warning::message)
                .containsExactly("1 value of v went to _extra, as the column has another type.");
        assertThat(new FirstRun(documents("'5'; 20 x 1"), 5).findings.warnings())
                .singleElement()
                .satisfies(warning -> assertThat(warning.message()).contains("set its type to INT64"));
    }

    /** Whether the sample has none of the documents, the first or all. */
    private static void assertColumn(
            Map<FieldPath, ColumnType> mapping, String values, String type, long misfits, String cell) {
        List<Value.Struct> documents = documents(values);
        for (int sampled : List.of(0, 1, documents.size())) {
            FirstRun run = new FirstRun(documents, sampled, mapping);
            Value last = run.lines.get(documents.size() - 1).fields().getOrDefault("v", Value.NULL);
            assertThat(List.of(run.types().get("v"), run.misfits(), JsonValues.text(last)))
                    .as("with %d sampled", sampled)
                    .containsExactly(type, misfits, cell);
        }
    }

    private static String typeOfMap(Stream<String> names) {
        Value.Struct document = document(names.map(name -> "'" + name + "':1").collect(joining(",", "{", "}")));
        return new FirstRun(Collections.nCopies(3, document), 3).types().get("v");
    }

    private static List<Value.Struct> documents(String values) {
        List<Value.Struct> documents = new ArrayList<>();
        for (String value : Splitter.on("; ").split(values)) {
            List<String> parts = Splitter.on(" x ").splitToList(value);
            documents.addAll(Collections.nCopies(
                    parts.size() == 1 ? 1 : Integer.parseInt(parts.get(0)), document(parts.get(parts.size() - 1))));
        }
        return documents;
    }

    private static Value.Struct document(String value) {
        return new Value.Struct(Map.of("v", JsonValues.parse(value.replace('\'', '"'))));
    }
}
