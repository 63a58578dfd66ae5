package dev.tidemark.internal.spi.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.internal.document.ColumnType;
import dev.tidemark.internal.document.Document;
import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.document.JsonValues;
import dev.tidemark.internal.document.Value;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CursorAdviserTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            {"createdAt": TIME, "LAST_MODIFIED": TIME}        | LAST_MODIFIED |
            {"meta": {"updated": 1735689600000}, "due": TIME} | meta.updated  |
            {"creationDate": TIME, "updatedBy": "someone"}    | creationDate  | looks like a creation time
            {"@timestamp": TIME}                              | @timestamp    | looks like a creation time
            {"birthday": TIME, "updates": 3}                  |               | No field looks like
            """)
    void prefersTheTimeOfAChange(String document, String field, String warning) {
        CursorSuggestion advice = advise(document);

        assertThat(advice.field()).isEqualTo(field);
        assertThat(String.valueOf(advice.warning())).contains(String.valueOf(warning));
    }

    @Test
    void warnsOfDocumentsThatLackIt() {
        assertThat(advise("{\"updated\": TIME}", "{}").warning())
                .startsWith("Only 50% of the sampled documents have updated.");
    }

    @Test
    void judgesAnEmptyIndexByItsMapping() {
        assertThat(CursorAdviser.advise(
                                List.of(), Map.of(FieldPath.of("modified"), ColumnType.TIMESTAMP), field -> true)
                        .field())
                .isEqualTo("modified");
    }

    private static CursorSuggestion advise(String... documents) {
        return CursorAdviser.advise(
                Stream.of(documents)
                        .map(json -> (Value.Struct) JsonValues.parse(json.replace("TIME", "\"2025-01-01T00:00:00Z\"")))
                        .map(fields -> new Document("k", "k", null, Instant.EPOCH, fields))
                        .toList(),
                Map.of(),
                field -> true);
    }
}
