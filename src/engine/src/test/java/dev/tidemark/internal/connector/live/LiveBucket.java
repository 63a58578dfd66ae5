package dev.tidemark.internal.connector.live;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.cloud.storage.BucketInfo;
import dev.tidemark.internal.spi.store.Store;
import dev.tidemark.internal.spi.store.StoreCode;
import dev.tidemark.internal.spi.store.StoreContract;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class LiveBucket extends StoreContract {
    private final RealProject real = new RealProject(System.getProperties());

    @BeforeAll
    static void failOnceWithoutSettings() {
        RealProject.require(System.getProperties());
    }

    @Override
    protected Store open() {
        return real.store();
    }

    @Test
    void checkTellsOfSoftDeleteWhereItIsOn() {
        BucketInfo.SoftDeletePolicy policy = real.bucket().getSoftDeletePolicy();
        assertThat(store.check().stream()
                        .anyMatch(finding -> StoreCode.SOFT_DELETE.id().equals(finding.code())))
                .isEqualTo(policy != null
                        && policy.getRetentionDuration() != null
                        && !policy.getRetentionDuration().isZero());
    }

    @AfterEach
    void clean() {
        real.removeObjects();
    }
}
