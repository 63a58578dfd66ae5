package dev.tidemark.internal.connector.firestore;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.connector.firestore.listening.Listener;
import dev.tidemark.internal.connector.firestore.reading.Ranges;
import dev.tidemark.internal.document.Document;
import dev.tidemark.internal.document.Value;
import dev.tidemark.internal.spi.source.ChangeFeed;
import dev.tidemark.internal.spi.source.FeedPosition;
import dev.tidemark.internal.spi.source.Notice;
import dev.tidemark.internal.spi.source.Source;
import dev.tidemark.testkit.firestore.Disturbance;
import dev.tidemark.testkit.firestore.Fault;
import dev.tidemark.testkit.firestore.FirestoreServer;
import dev.tidemark.testkit.firestore.Project;
import io.grpc.Status;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The contract, and the faults that only our own server can play. */
class OwnServerListenTest extends ListenContract {
    private final Project project = FirestoreServer.shared().project(fixture.project);

    OwnServerListenTest() {
        super(FirestoreServer.shared());
    }

    @Override
    void assertGone(String path) throws InterruptedException {
        assertThat(heard.news()).containsExactly("gone " + path);
        Document gone = last(Notice.Gone.class).document();
        assertThat(gone.readAt())
                .isAfter(last(Notice.Written.class).at())
                .isBeforeOrEqualTo(last(Notice.Complete.class).until().time());
        assertThat(gone.fields().fields())
                .isEqualTo(path.startsWith("shops/") ? Map.of("{shop}", new Value.Text("s1")) : Map.of());
    }

    @ParameterizedTest
    @EnumSource
    void reportsAMismatchAfterADisturbanceOnlyIfSomethingWasDeleted(Disturbance disturbance)
            throws InterruptedException {
        fixture.write(3, i -> "items/" + i, i -> Map.of("n", 1));
        listen(fixture.source("items"));

        project.disturbListeners(disturbance, () -> {
            set("items/0", 2);
            set("items/new", 1);
        });
        assertThat(heard.news()).containsExactlyInAnyOrder("edited items/0", "created items/new");

        project.disturbListeners(disturbance, () -> {
            delete("items/1");
            set("items/newer", 1);
        });
        assertThat(heard.news()).containsExactly("created items/newer", "mismatch");

        delete("items/2");
        assertThat(heard.news()).containsExactly("gone items/2");
    }

    @Test
    void reportsAMismatchWhenADocumentThatItPassedOnMayHaveGoneAgain() throws InterruptedException {
        Source source = fixture.source("items");
        Instant position = Heard.now(source);
        set("items/brief", 1);
        project.fail(Fault.unavailableAfter(2));

        heard = new Heard(source, position, true, () -> delete("items/brief"));

        assertThat(heard.next()).containsExactly("created items/brief", "mismatch");
    }

    @Test
    void reportsAMismatchWhenItsPositionIsTooOldToCountAt() throws InterruptedException {
        set("items/same", 1);
        Source source = fixture.source("items");
        Instant position = Heard.now(source);
        set("items/a", 1);
        project.expireReadTimes();

        heard = new Heard(source, position, true);

        assertThat(heard.next()).containsExactly("created items/a", "mismatch");
    }

    @Test
    void goesOnFromThePresentWhenItsPositionIsRefused() throws InterruptedException {
        Source source = fixture.source("items");
        Instant position = Heard.now(source);
        set("items/skipped", 1);
        project.fail(new Fault(0, Status.INVALID_ARGUMENT));

        heard = new Heard(source, position, true);

        assertThat(heard.next()).containsExactly("missed");
        set("items/a", 1);
        assertThat(heard.news()).containsExactly("created items/a");
    }

    @Test
    void goesOnFromThePresentWhenItCannotCatchUp() throws InterruptedException {
        Source source = fixture.source("items");
        Instant position = Heard.now(source);
        fixture.write(20, i -> "items/" + i, i -> Map.of("n", 1));
        project.fail(3, Fault.unavailableAfter(5));

        heard = new Heard(source, position, true);

        assertThat(heard.next()).hasSize(3 * 4 + 1).endsWith("missed");
        set("items/a", 1);
        assertThat(heard.news()).containsExactly("created items/a");
    }

    @Test
    void outlastsMoreDisconnectsThanOneSetOfRetries() throws InterruptedException {
        listen(fixture.source("items"));

        for (int i = 0; i < 12; i++) {
            String path = "items/" + i;
            project.disturbListeners(Disturbance.DISCONNECT, () -> set(path, 1));
            assertThat(heard.news()).containsExactly("created " + path);
        }
        assertThat(fixture.retried).hasSize(12);
    }

    @Test
    void callsAgainWhenTheServerFallsSilent() throws InterruptedException {
        Source source = fixture.source("items", Duration.ofMillis(300), Ranges.LONGEST_COUNT);
        Instant position = Heard.now(source);
        set("items/a", 1);
        project.fail(Fault.hangAfter(1));

        heard = new Heard(source, position, true);

        assertThat(heard.next()).contains("created items/a");
        assertThat(fixture.retried).anyMatch(problem -> problem.contains("sent nothing"));
    }

    @ParameterizedTest
    @CsvSource({"0, true", "1, true", "0, false", "1, false", "3, false"})
    void givesUpOnAListenerThatNeverBecomesCurrent(int replies, boolean silent) {
        Source source = fixture.source("items", Duration.ofMillis(silent ? 300 : 30_000), Ranges.LONGEST_COUNT);
        ChangeFeed feed = source.changes().orElseThrow();
        Instant position = feed.now();
        fixture.write(500, i -> "items/" + i, i -> Map.of("n", 1));
        project.failListenersAfterLoading(new Fault(replies, silent ? null : Status.DEADLINE_EXCEEDED));

        TidemarkException end = null;
        for (int call = 0; call < 3 && (end == null || end.kind() == TidemarkException.Kind.PASSING); call++) {
            end = catchThrowableOfType(
                    TidemarkException.class, () -> feed.listen(FeedPosition.at(position), false, notice -> {}));
        }

        assertThat(end.kind()).isEqualTo(TidemarkException.Kind.NEEDS_FIX);
        assertThat(end).hasMessageContaining("too large for a listener");
        assertThat(project.billedReads()).isLessThan(Listener.MOST_FAILED_LOADS * 500 + 50);
    }

    @Test
    void outlastsAnOutageOfAnyLength() {
        Source source = fixture.source("items");
        Instant position = Heard.now(source);
        ChangeFeed feed = source.changes().orElseThrow();
        project.refuse(Status.UNAVAILABLE);

        for (int call = 0; call < 3; call++) {
            assertThat(catchThrowableOfType(
                                    TidemarkException.class,
                                    () -> feed.listen(FeedPosition.at(position), true, notice -> {}))
                            .kind())
                    .isEqualTo(TidemarkException.Kind.PASSING);
        }
    }

    @Test
    void endsWhenItsPermissionIsTakenAway() throws InterruptedException {
        listen(fixture.source("items"));

        project.disturbListeners(Disturbance.DISCONNECT, project::denyPermission);

        assertThatThrownBy(heard::end).hasMessageContaining("roles/datastore.viewer");
    }
}
