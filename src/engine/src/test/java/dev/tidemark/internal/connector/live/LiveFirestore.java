package dev.tidemark.internal.connector.live;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.spi.source.ChangeFeed;
import dev.tidemark.internal.spi.source.Notice;
import dev.tidemark.internal.spi.source.Source;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Reads collections that the project already has, each named by a property as {@code DATABASE/COLLECTION}. */
class LiveFirestore {
    private final RealProject real = new RealProject(System.getProperties());

    @Test
    @Timeout(value = 30, unit = TimeUnit.MINUTES)
    void aListenerOnALargeCollectionBecomesCurrentOrGivesUp() {
        try (Source source = source("live.firestore.large")) {
            ChangeFeed feed = source.changes().orElseThrow();

            Throwable end = catchThrowable(() -> feed.listen(feed.present(), false, notice -> {
                if (notice instanceof Notice.Complete) {
                    throw new CancellationException();
                }
            }));

            assertThat(end)
                    .satisfiesAnyOf(
                            current -> assertThat(current).isInstanceOf(CancellationException.class),
                            gaveUp -> assertThat(gaveUp).hasMessageContaining("too large for a listener"));
        }
    }

    @Test
    void theEnterpriseEditionIsNotScannedForWantOfAnIndex() {
        try (Source source = source("live.firestore.unindexed")) {
            assertThat(source.check(FieldPath.of("updatedAt")))
                    .anyMatch(finding -> finding.remedy().contains("gcloud firestore indexes composite create"));
        }
    }

    @Test
    void aDatabaseWithoutRealtimeUpdatesIsNotFollowed() {
        try (Source source = source("live.firestore.noRealtime")) {
            assertThatThrownBy(() -> source.changes().orElseThrow().now())
                    .hasMessageContaining("Real-time updates are switched off");
        }
    }

    private Source source(String property) {
        String place = System.getProperty(property, "");
        assumeFalse(place.isBlank(), property + " is not set");
        int slash = place.indexOf('/');
        return real.firestore(place.substring(0, slash), place.substring(slash + 1));
    }
}
