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
import dev.tidemark.internal.document.ScannedFields;
import dev.tidemark.internal.document.ScannedValue;
import dev.tidemark.internal.document.Value;
import dev.tidemark.internal.secret.Secret;
import dev.tidemark.internal.secret.Secrets;
import dev.tidemark.internal.settings.FieldRules;
import dev.tidemark.internal.settings.Masks;
import java.util.ArrayList;
import java.util.Collection;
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

    /** Gives what {@link #apply} does, and builds only the fields that a rule changes. */
    public Fields applyIfAny(Fields document) {
        if (rules.include().isEmpty() && excluded.exhausted() && hashed.exhausted()) {
            return document;
        }
        if (!(document instanceof ScannedFields scanned)) {
            return apply(document.tree());
        }
        List<String> names = new ArrayList<>();
        for (ScannedValue field = scanned.root().first(); field != null; field = field.next()) {
            names.add(field.name().text());
        }
        return new ScannedFields(scanned.bytes(), mask(scanned, scanned.root(), included(names), excluded, hashed));
    }

    public Value.Struct apply(Value.Struct document) {
        return (Value.Struct) mask(document, included(document.fields().keySet()), excluded, hashed);
    }

    /** For the key, which {@code include} need not list. */
    Value.Struct applyWithoutInclude(Value.Struct document) {
        return (Value.Struct) mask(document, EVERYTHING, excluded, hashed);
    }

    /** A wildcard's column is part of the path, not a field that anyone would think of listing. */
    private PathMatcher included(Collection<String> names) {
        if (rules.include().isEmpty()) {
            return EVERYTHING;
        }
        Stream<FieldPath> wildcards = names.stream()
                .filter(name -> name.startsWith("{") && name.endsWith("}"))
                .map(FieldPath::of);
        return new PathMatcher(
                Stream.concat(rules.include().stream(), wildcards).toList());
    }

    /** It only goes into objects and leaves values out. Any other change is the next method's. */
    private ScannedValue mask(
            ScannedFields document, ScannedValue value, PathMatcher include, PathMatcher exclude, PathMatcher hash) {
        if (include.matched() && exclude.exhausted() && hash.exhausted()) {
            return value.alone();
        } else if (hash.matched() || value.kind() != ScannedValue.Kind.OBJECT) {
            return ScannedValue.of(mask(document.build(value), include, exclude, hash));
        }
        ScannedValue first = null;
        ScannedValue last = null;
        for (ScannedValue field = value.first(); field != null; field = field.next()) {
            String name = field.name().text();
            PathMatcher included = include.enter(name);
            PathMatcher dropped = exclude.enter(name);
            if (!included.exhausted() && !dropped.matched()) {
                ScannedValue kept = mask(document, field, included, dropped, hash.enter(name))
                        .named(field.name());
                if (last == null) {
                    first = kept;
                } else {
                    last.precede(kept);
                }
                last = kept;
            }
        }
        return ScannedValue.holding(ScannedValue.Kind.OBJECT, first);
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
