package dev.tidemark.internal.connector.firestore;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.tidemark.internal.connector.firestore.client.Database;
import dev.tidemark.internal.connector.firestore.client.FirestoreChannel;
import dev.tidemark.internal.spi.source.Catalog;
import dev.tidemark.internal.spi.source.CursorAdviser;
import dev.tidemark.internal.spi.source.CursorSuggestion;
import dev.tidemark.internal.spi.source.Source;
import dev.tidemark.testkit.firestore.FirestoreServer;
import dev.tidemark.testkit.firestore.Project;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CollectionSearchTest {
    private final Fixture fixture = new Fixture(FirestoreServer.shared());
    private final Project project = FirestoreServer.shared().project(fixture.project);

    @AfterEach
    void close() {
        fixture.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            *                    | users                | true  | true  | false
            *                    | users/{user}/badges  | false | true  | false
            **                   | users/{user}/badges  | true  | true  | true
            users                | users/{user}/badges  | false | true  | false
            users                | users2               | false | false | false
            users/**             | users                | true  | true  | true
            log*s                | log_events           | true  | true  | false
            users/{uid}/badges   | users/{user}/badges  | true  | true  | false
            users/*/badges       | users/u1/badges      | false | true  | false
            users/u1/badges      | users/{user}/badges  | false | false | false
            users/{user}/*       | users/{user}/badges  | true  | true  | true
            users/{user}/{list}  | users/{user}/badges  | false | true  | false
            users/{user}/{list}  | users/{u}/{kind}     | true  | true  | false
            """)
    void patternsStandForPaths(String pattern, String name, boolean matches, boolean covers, boolean needsSearch) {
        FirestoreType type = new FirestoreType();

        assertThat(List.of(type.matches(pattern, name), type.covers(pattern, name), type.needsSearch(pattern)))
                .containsExactly(matches, covers, needsSearch);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "users/*", "**/badges", "users/a*/badges", "a/{x}/b/{x}/c"})
    void aPatternThatCanMatchNothingIsRefused(String pattern) {
        assertThatIllegalArgumentException().isThrownBy(() -> CollectionPattern.checked(pattern));
    }

    @Test
    void aLargeCollectionIsSampledThroughoutWithinTheBudget() {
        fixture.write(3_000, i -> "users/u" + (1000 + i), i -> Map.of());
        fixture.write(300, i -> "users/u" + (3700 + i) + "/recent/r", i -> Map.of());
        FirestoreSettings.Server server = fixture.server("(default)");

        try (Database database = new Database(
                new FirestoreChannel(server, Fixture.NO_SECRETS, FirestoreChannel.PATIENCE), fixture.retries)) {
            Catalog.Expansion found = new CollectionSearch(database, server, 600)
                    .expand(List.of(CollectionPattern.of("**")), name -> false, true);

            assertThat(found.names()).containsExactly("users", "users/{user}/recent");
            assertThat(found.search().reads()).isEqualTo(project.billedReads()).isLessThan(600);
            assertThat(found.search().complete()).isFalse();
            assertThat(found.search().summary()).contains("only a sample of users,");
        }
    }

    @Test
    void aChosenCursorHasItsIndexesAndIsNotMasked() {
        project.requireIndexes();
        Object time = Fixture.timestamp(Instant.parse("2026-01-01T00:00:00Z"));
        fixture.write(Map.of("users/u/badges/b", Map.of("updatedAt", time, "createdAt", time)));
        Source one = fixture.source("users/u/badges");

        assertThat(CursorAdviser.choose(one, field -> true).field()).isEqualTo("updatedAt");
        assertThat(CursorAdviser.choose(one, field -> !field.name().equals("updatedAt"))
                        .field())
                .isEqualTo("createdAt");
        CursorSuggestion group = CursorAdviser.choose(fixture.source("users/{user}/badges"), field -> true);
        assertThat(group.field()).isNull();
        assertThat(group.warning()).contains("updatedAt cannot be the cursor", "create_exemption");
    }
}
