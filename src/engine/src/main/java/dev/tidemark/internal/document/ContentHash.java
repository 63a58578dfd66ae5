package dev.tidemark.internal.document;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.HashFunction;
import com.google.common.hash.Hashing;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The version of a document whose source has none. Tables store it, so the function is a format: changing it would make
 * every document look edited.
 */
public final class ContentHash {
    private static final HashFunction TEXT = Hashing.farmHashFingerprint64();

    private ContentHash() {}

    /** The cursor counts even where a field rule leaves it out of the fields. */
    public static long of(Fields fields, @Nullable Long cursor) {
        long hash = fields instanceof ScannedFields scanned ? of(scanned.bytes(), scanned.root()) : of(fields.tree());
        return mix(hash, cursor == null ? 0 : cursor);
    }

    /** The same as for the value that it stands for. */
    private static long of(byte[] bytes, ScannedValue value) {
        return switch (value.kind()) {
            case OBJECT -> {
                long sum = 0;
                for (ScannedValue field = value.first(); field != null; field = field.next()) {
                    sum += mix(field.name().hash(), of(bytes, field));
                }
                yield mix(1, sum);
            }
            case ARRAY -> {
                long hash = 2;
                for (ScannedValue item = value.first(); item != null; item = item.next()) {
                    hash = mix(hash, of(bytes, item));
                }
                yield hash;
            }
            case TEXT ->
                mix(
                        3,
                        TEXT.hashBytes(bytes, value.start() + 1, value.length() - 2)
                                .asLong());
            case INTEGER -> mix(4, value.bits());
            case FRACTION -> mix(5, value.bits());
            case TIME -> mix(mix(6, value.bits() / 1_000_000), value.bits() % 1_000_000 * 1_000);
            case BOOL -> mix(7, value.bits());
            case BUILT -> of(value.built());
        };
    }

    private static long of(Value value) {
        if (value instanceof Value.Struct struct) {
            // A sum, because the order of an object's fields means nothing.
            long sum = 0;
            for (Map.Entry<String, Value> field : struct.fields().entrySet()) {
                sum += mix(of(field.getKey()), of(field.getValue()));
            }
            return mix(1, sum);
        } else if (value instanceof Value.Array array) {
            long hash = 2;
            for (Value item : array.items()) {
                hash = mix(hash, of(item));
            }
            return hash;
        } else if (value instanceof Value.Text text) {
            return mix(3, of(text.value()));
        } else if (value instanceof Value.Int number) {
            return mix(4, number.value());
        } else if (value instanceof Value.Real number) {
            return mix(5, Double.doubleToLongBits(number.value()));
        } else if (value instanceof Value.Time time) {
            Instant instant = time.value();
            return mix(mix(6, instant.getEpochSecond()), instant.getNano());
        } else if (value instanceof Value.Bool bool) {
            return mix(7, bool.value() ? 1 : 0);
        } else if (value instanceof Value.Point point) {
            return mix(mix(8, Double.doubleToLongBits(point.latitude())), Double.doubleToLongBits(point.longitude()));
        }
        return mix(9, of(JsonValues.text(value)));
    }

    static long of(String text) {
        return TEXT.hashBytes(text.getBytes(UTF_8)).asLong();
    }

    private static long mix(long first, long second) {
        return scramble(scramble(first) + second);
    }

    /** SplitMix64's output function: a bijection in which every bit moves every other. */
    private static long scramble(long input) {
        long bits = input + 0x9E3779B97F4A7C15L;
        bits = (bits ^ (bits >>> 30)) * 0xBF58476D1CE4E5B9L;
        bits = (bits ^ (bits >>> 27)) * 0x94D049BB133111EBL;
        return bits ^ (bits >>> 31);
    }
}
