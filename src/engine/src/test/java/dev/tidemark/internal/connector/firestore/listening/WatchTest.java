package dev.tidemark.internal.connector.firestore.listening;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.firestore.v1.Document;
import com.google.firestore.v1.DocumentChange;
import com.google.firestore.v1.ListenResponse;
import com.google.firestore.v1.TargetChange;
import com.google.firestore.v1.TargetChange.TargetChangeType;
import dev.tidemark.internal.connector.firestore.FirestoreSettings;
import dev.tidemark.internal.connector.firestore.Heard;
import dev.tidemark.internal.connector.firestore.client.Protos;
import dev.tidemark.internal.connector.firestore.reading.Selection;
import dev.tidemark.internal.settings.GoogleLogin;
import dev.tidemark.internal.spi.source.Notice;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Replies in orders that Google's emulator gives only by chance. Times are microseconds. */
class WatchTest {
    private final Selection items = new Selection(new FirestoreSettings(
            new FirestoreSettings.Server("demo-watch", "(default)", new GoogleLogin.None(), null),
            "items",
            false,
            List.of()));
    private final List<Notice> notices = new ArrayList<>();
    private final Watch watch =
            new Watch(items, new ChangeTally(time -> Optional.empty()), Instant.EPOCH, false, notices::add);

    @Test
    void tellsOnceOfAWriteThatShowsAfterALaterOne() {
        Document early = document("early", 10, 10);
        Document later = document("later", 20, 20);

        assertThat(resend(30, List.of(later))).containsExactly("created items/later");
        assertThat(resend(40, List.of(early, later))).containsExactly("created items/early");
        assertThat(resend(50, List.of(early, later))).isEmpty();
    }

    @Test
    void takesALateEditForAnEdit() {
        Document other = document("other", 30, 30);
        resend(15, List.of(document("a", 10, 10)));
        resend(40, List.of(document("a", 10, 10), other));

        assertThat(resend(50, List.of(document("a", 10, 20), other))).containsExactly("edited items/a");
    }

    @Test
    void doesNotTellAgainOfWritesThatItNoLongerRemembers() {
        List<Document> many = IntStream.range(0, 2 * RecentWrites.KEPT)
                .mapToObj(i -> document("d" + i, 1 + i % 700, 1 + i % 700))
                .toList();

        assertThat(resend(1_000, many)).hasSameSizeAs(many);
        assertThat(resend(2_000, many)).isEmpty();
    }

    @Test
    void doesNotTellOfWhatItSkipped() {
        watch.skipTo(Protos.instant(Protos.timestamp(20)), "too far behind");

        assertThat(resend(40, List.of(document("skipped", 10, 10), document("new", 30, 30))))
                .containsExactly("created items/new");
    }

    private Document document(String id, long created, long updated) {
        return Document.newBuilder()
                .setName(items.root() + "/items/" + id)
                .setCreateTime(Protos.timestamp(created))
                .setUpdateTime(Protos.timestamp(updated))
                .build();
    }

    /** Sends a RESET, these documents and a consistent point, and gives the writes that were told. */
    private List<String> resend(long point, List<Document> documents) {
        notices.clear();
        send(TargetChange.newBuilder().setTargetChangeType(TargetChangeType.RESET));
        documents.forEach(document -> watch.accept(ListenResponse.newBuilder()
                .setDocumentChange(
                        DocumentChange.newBuilder().setDocument(document).addTargetIds(1))
                .build()));
        send(TargetChange.newBuilder().setTargetChangeType(TargetChangeType.CURRENT));
        send(TargetChange.newBuilder().setReadTime(Protos.timestamp(point)));
        return notices.stream()
                .filter(Notice.Written.class::isInstance)
                .map(Notice.Written.class::cast)
                .map(Heard::word)
                .toList();
    }

    private void send(TargetChange.Builder change) {
        watch.accept(ListenResponse.newBuilder().setTargetChange(change).build());
    }
}
