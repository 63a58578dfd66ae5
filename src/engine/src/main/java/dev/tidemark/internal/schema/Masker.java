package dev.tidemark.internal.schema;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import com.google.common.hash.HashFunction;
import com.google.common.hash.Hashing;
import dev.tidemark.api.CommonCode;
import dev.tidemark.api.Warning;
import dev.tidemark.internal.document.Document;
import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.document.Fields;
import dev.tidemark.internal.document.JsonValues;
import dev.tidemark.internal.document.PathMatcher;
import dev.tidemark.internal.document.Value;
import dev.tidemark.internal.secret.Secret;
import dev.tidemark.internal.secret.Secrets;
import dev.tidemark.internal.settings.FieldRules;
import dev.tidemark.internal.settings.Masks;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Applies {@code include}, {@code exclude} and {@code hash}. Safe for several threads. */
public final class Masker {
    private static final PathMatcher EVERYTHING = new PathMatcher(List.of(FieldPath.ROOT));
    private static final PathMatcher NOTHING = new PathMatcher(List.of());

    private static final List<String> COORDINATES = List.of("latitude", "longitude", "lat", "lon", "coordinates");

    private final FieldRules rules;
    private final PathMatcher excluded;
    private final PathMatcher hashed;
    private final @Nullable HashFunction keyedHash;

    public Masker(FieldRules rules, Secrets secrets) {
        this(rules, keyedHash(rules, secrets));
    }

    private static @Nullable HashFunction keyedHash(FieldRules rules, Secrets secrets) {
        Secret secret = rules.hashKey();
        String key = secret == null ? null : secrets.reveal(secret);
        if (key != null && key.isEmpty()) {
            throw CommonCode.INVALID_SETTING.needsFix(
                    "The hashKey " + secret + " is empty.", "Give it a long random value.");
        }
        return key == null ? null : Hashing.hmacSha256(key.getBytes(UTF_8));
    }

    private Masker(FieldRules rules, @Nullable HashFunction keyedHash) {
        this.rules = rules;
        this.excluded = Masks.excluded(rules.exclude());
        this.hashed = Masks.hashed(rules.hash());
        this.keyedHash = keyedHash;
    }

    /** With the same hash key. */
    public Masker under(FieldRules others) {
        return new Masker(others, keyedHash);
    }

    /** Tells one hash key from another, and gives neither away. */
    public String keyMark() {
        return keyedHash == null ? "" : hash("tidemark").substring(0, 8);
    }

    public boolean hashes(FieldPath field) {
        return hashed.enter(field).matched();
    }

    /** 32 bytes that only a holder of the hash key can make. No text hashes to them, since they come from no UTF-8. */
    public byte[] derivedKey() {
        return requireNonNull(keyedHash).hashBytes(new byte[] {-1}).asBytes();
    }

    /** See {@link IdleRules}. */
    public List<Warning> idleRules(List<Document> sample, List<Row> rows) {
        return IdleRules.of(rules, sample, rows);
    }

    String hash(String text) {
        return requireNonNull(keyedHash).hashString(text, UTF_8).toString();
    }

    /** The same fields if there is no rule, so that no tree has to be built for them. */
    Fields applyIfAny(Fields document) {
        return rules.include().isEmpty() && excluded.exhausted() && hashed.exhausted()
                ? document
                : apply(document.tree());
    }

    public Value.Struct apply(Value.Struct document) {
        PathMatcher include = EVERYTHING;
        if (!rules.include().isEmpty()) {
            // A wildcard's column is part of the path, not a field that anyone would think of listing.
            Stream<FieldPath> wildcards = document.fields().keySet().stream()
                    .filter(name -> name.startsWith("{") && name.endsWith("}"))
                    .map(FieldPath::of);
            include = new PathMatcher(
                    Stream.concat(rules.include().stream(), wildcards).toList());
        }
        return (Value.Struct) mask(document, include, excluded, hashed);
    }

    /** For the key, which {@code include} need not list. */
    Value.Struct applyWithoutInclude(Value.Struct document) {
        return (Value.Struct) mask(document, EVERYTHING, excluded, hashed);
    }

    private Value mask(Value value, PathMatcher include, PathMatcher exclude, PathMatcher hash) {
        if (hash.matched()) {
            return hashed(mask(value, include, exclude, NOTHING));
        } else if (include.matched() && exclude.exhausted() && hash.exhausted()) {
            return value;
        } else if (value instanceof Value.Array array) {
            return new Value.Array(array.items().stream()
                    .map(item -> mask(item, include, exclude, hash))
                    .toList());
        } else if (value instanceof Value.Struct struct) {
            Map<String, Value> kept = new LinkedHashMap<>();
            struct.fields().forEach((name, field) -> {
                PathMatcher included = include.enter(name);
                PathMatcher dropped = exclude.enter(name);
                if (!included.exhausted() && !dropped.matched()) {
                    kept.put(name, mask(field, included, dropped, hash.enter(name)));
                }
            });
            return new Value.Struct(kept);
        } else if (!include.matched() || namesACoordinate(exclude, value)) {
            return Value.NULL;
        }
        return namesACoordinate(hash, value) ? hashed(value) : value;
    }

    /** A point has no fields, but users write rules for the object that they stored. It is masked whole. */
    private static boolean namesACoordinate(PathMatcher rules, Value value) {
        return value instanceof Value.Point && namesACoordinate(rules);
    }

    public static boolean namesACoordinate(PathMatcher rules) {
        return COORDINATES.stream().anyMatch(name -> rules.enter(name).matched());
    }

    /** An object is hashed whole, since its names may be data too. */
    private Value hashed(Value value) {
        if (value instanceof Value.Array array) {
            return new Value.Array(array.items().stream().map(this::hashed).toList());
        }
        return value instanceof Value.Null ? value : new Value.Text(hash(JsonValues.text(sorted(value))));
    }

    static Value sorted(Value value) {
        if (value instanceof Value.Struct struct) {
            return new Value.Struct(new TreeMap<>(Maps.transformValues(struct.fields(), Masker::sorted)));
        }
        return value instanceof Value.Array array
                ? new Value.Array(array.items().stream().map(Masker::sorted).toList())
                : value;
    }
}
