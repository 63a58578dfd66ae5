package dev.tidemark.internal.connector.firestore;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.document.Value;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WhereTextTest {
    @Test
    void valuesHaveTheTypeThatTheyLookLikeUnlessQuoted() {
        assertThat(
                        WhereText.parse(
                                "status=paid AND a.total >= 1.5 and `x y` != \"1 and 2\" and zip == 007 and at > 2026-01-31 and n in [1, 'a,]', true]"))
                .extracting(
                        condition -> condition.field() + " " + condition.operator(), FirestoreSettings.Condition::value)
                .containsExactly(
                        tuple("status ==", new Value.Text("paid")),
                        tuple("a.total >=", new Value.Real(1.5)),
                        tuple(FieldPath.of("x y") + " !=", new Value.Text("1 and 2")),
                        tuple("zip ==", new Value.Text("007")),
                        tuple("at >", new Value.Time(Instant.parse("2026-01-31T00:00:00Z"))),
                        tuple(
                                "n in",
                                new Value.Array(
                                        List.of(new Value.Int(1), new Value.Text("a,]"), new Value.Bool(true)))));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "paid",
                "a == 1 or b == 2",
                "city == New York",
                "a == 1 and",
                "a in 1",
                "a == \"open",
                "a === 1",
                "at > 2026-13-45"
            })
    void whatIsUnclearIsRefused(String text) {
        assertThatThrownBy(() -> WhereText.parse(text))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageStartingWith("Write ");
    }
}
