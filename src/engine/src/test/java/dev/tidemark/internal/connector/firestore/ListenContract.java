package dev.tidemark.internal.connector.firestore;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.api.core.ApiFutures;
import com.google.common.util.concurrent.Futures;
import dev.tidemark.internal.connector.firestore.FirestoreSettings.Condition;
import dev.tidemark.internal.connector.firestore.client.Protos;
import dev.tidemark.internal.document.Document;
import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.document.Times;
import dev.tidemark.internal.document.Value;
import dev.tidemark.internal.spi.source.Notice;
import dev.tidemark.internal.spi.source.Source;
import dev.tidemark.testkit.firestore.LocalFirestore;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** What a listener tells, on any local Firestore. */
@Timeout(120)
abstract class ListenContract {
    static final Condition POSITIVE = new Condition(FieldPath.of("n"), ">", new Value.Int(0));

    final Fixture fixture;
    Heard heard;

    ListenContract(LocalFirestore firestore) {
        fixture = new Fixture(firestore);
    }

    @AfterEach
    void closeFixture() {
        if (heard != null) {
            heard.close();
        }
        fixture.close();
    }

    @Test
    void tellsOfCreatesEditsAndDeletesWithTheirTimes() throws InterruptedException {
        set("items/old", 1);
        listen(fixture.source("items"));

        set("items/a", 1);
        assertThat(heard.news()).containsExactly("created items/a");
        Instant edited = set("items/a", 2);
        assertThat(heard.news()).containsExactly("edited items/a");
        Document document = last(Notice.Written.class).document().get();
        assertThat(document.version()).isEqualTo(Times.micros(edited));
        assertThat(document.readAt()).isEqualTo(edited);
        assertThat(document.fields().fields()).containsEntry("n", new Value.Int(2));

        delete("items/a");
        assertGone("items/a");
        set("items/a", 3);
        assertThat(heard.news()).containsExactly("created items/a");
    }

    @Test
    void tellsOnlyTheLastOfWhatChangedSinceItsPosition() throws InterruptedException {
        set("items/same", 1);
        set("items/a", 1);
        Source source = fixture.source("items");
        Instant position = Heard.now(source);
        set("items/a", 2);
        set("items/a", 3);
        set("items/b", 1);
        set("items/b", 2);

        heard = new Heard(source, position, true);

        assertThat(heard.next()).containsExactlyInAnyOrder("edited items/a", "created items/b");
    }

    @Test
    void reportsAMismatchWhenADeleteWhileItWasAwayIsHiddenByACreate() throws InterruptedException {
        set("items/a", 1);
        Source source = fixture.source("items");
        Instant position = Heard.now(source);
        delete("items/a");
        set("items/b", 1);

        heard = new Heard(source, position, true);

        assertThat(heard.next()).containsExactly("created items/b", "mismatch");
    }

    @Test
    void takesLeavingTheFilterForADelete() throws InterruptedException {
        set("items/a", 0);
        listen(fixture.source("items", POSITIVE));

        set("items/never", 0);
        set("items/a", 1);
        assertThat(heard.news()).containsExactly("edited items/a");
        set("items/a", 0);
        assertGone("items/a");
    }

    @Test
    void keepsToAPathWithWildcards() throws InterruptedException {
        Source source = fixture.source("shops/{shop}/orders");
        listen(source);

        set("depots/d1/orders/o1", 1);
        set("shops/s1/returns/r1/orders/o1", 1);
        set("shops/s1/orders/o1", 1);
        assertThat(heard.news()).containsExactly("created shops/s1/orders/o1");
        delete("shops/s1/orders/o1");
        assertGone("shops/s1/orders/o1");
    }

    @Test
    void leavesDeletesOutWhenAskedTo() throws InterruptedException {
        set("items/a", 1);
        set("items/b", 1);
        Source source = fixture.source("items");
        Instant position = Heard.now(source);
        delete("items/a");
        heard = new Heard(source, position, false);
        assertThat(heard.next()).isEmpty();

        delete("items/b");
        set("items/c", 1);

        assertThat(heard.news()).containsExactly("created items/c");
    }

    @Test
    void missesNoneOfManyWritesAtOnce() throws InterruptedException {
        listen(fixture.source("items"));

        Futures.getUnchecked(ApiFutures.allAsList(IntStream.range(0, 60)
                .mapToObj(i -> fixture.client().document("items/" + i).set(Map.of("n", i)))
                .toList()));

        List<String> told = new ArrayList<>();
        while (told.size() < 60) {
            heard.news().stream().filter(word -> word.startsWith("created")).forEach(told::add);
        }
        assertThat(told).hasSize(60).doesNotHaveDuplicates();
    }

    /** Asserts that the listener makes a document's leaving known, in the way that this server allows. */
    abstract void assertGone(String path) throws InterruptedException;

    void listen(Source source) throws InterruptedException {
        heard = new Heard(source, Heard.now(source), true);
        assertThat(heard.next()).isEmpty();
    }

    Instant set(String path, long n) {
        return Protos.instant(
                Futures.getUnchecked(fixture.client().document(path).set(Map.of("n", n)))
                        .getUpdateTime()
                        .toProto());
    }

    void delete(String path) {
        Futures.getUnchecked(fixture.client().document(path).delete());
    }

    <T extends Notice> T last(Class<T> type) {
        List<T> all =
                heard.notices.stream().filter(type::isInstance).map(type::cast).toList();
        return all.get(all.size() - 1);
    }
}
