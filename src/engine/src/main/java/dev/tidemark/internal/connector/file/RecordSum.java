package dev.tidemark.internal.connector.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.tidemark.internal.document.JsonValues;
import org.jspecify.annotations.Nullable;

/**
 * Tells one set of records from another, in whatever order and files they stand.
 *
 * @param greatest the greatest cursor position among them
 */
record RecordSum(long count, long hashes, long greatest) {
    static final class Builder {
        private long count;
        private long hashes;
        private long greatest = Long.MIN_VALUE;

        void add(FileReader.Line line, @Nullable Long position) {
            count++;
            hashes += Hashing.farmHashFingerprint64()
                    .hashString(JsonValues.json(line.fields()), UTF_8)
                    .asLong();
            greatest = position == null ? greatest : Math.max(greatest, position);
        }

        RecordSum build() {
            return new RecordSum(count, hashes, greatest);
        }
    }
}
