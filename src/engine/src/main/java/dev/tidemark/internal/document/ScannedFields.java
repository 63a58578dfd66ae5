package dev.tidemark.internal.document;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A document's JSON, and where its values are in it. Hashing and encoding work on these bytes, which spares decoding text
 * only to encode it again. The {@link #tree} defines what both must give.
 */
public final class ScannedFields implements Fields {
    private final byte[] bytes;
    private final ScannedValue root;
    private volatile Value.@Nullable Struct tree;

    /** @param bytes not copied, so nobody may change them */
    public ScannedFields(byte[] bytes, ScannedValue root) {
        this.bytes = bytes;
        this.root = root;
    }

    public byte[] bytes() {
        return bytes;
    }

    public ScannedValue root() {
        return root;
    }

    @Override
    public Value.Struct tree() {
        Value.Struct whole = tree;
        if (whole == null) {
            whole = (Value.Struct) build(root);
            tree = whole;
        }
        return whole;
    }

    @Override
    public Value.Struct around(FieldPath path) {
        ScannedValue field = field(path.segments().get(0));
        field = field != null ? field : field(path.dotted());
        return new Value.Struct(field == null ? Map.of() : Map.of(field.name().text(), build(field)));
    }

    public Value build(ScannedValue value) {
        return switch (value.kind()) {
            case BUILT -> value.built();
            case TEXT -> new Value.Text(new String(bytes, value.start() + 1, value.length() - 2, UTF_8));
            case INTEGER -> new Value.Int(value.bits());
            case FRACTION -> new Value.Real(Double.longBitsToDouble(value.bits()));
            case BOOL -> new Value.Bool(value.bits() == 1);
            case TIME -> new Value.Time(Times.ofMicros(value.bits()));
            case OBJECT -> {
                Map<String, Value> fields = new LinkedHashMap<>();
                for (ScannedValue field = value.first(); field != null; field = field.next()) {
                    fields.put(field.name().text(), build(field));
                }
                yield new Value.Struct(fields);
            }
            case ARRAY -> {
                List<Value> items = new ArrayList<>();
                for (ScannedValue item = value.first(); item != null; item = item.next()) {
                    items.add(build(item));
                }
                yield new Value.Array(items);
            }
        };
    }

    private @Nullable ScannedValue field(String name) {
        ScannedValue field = root.first();
        while (field != null && !field.name().text().equals(name)) {
            field = field.next();
        }
        return field;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ScannedFields fields && tree().equals(fields.tree());
    }

    @Override
    public int hashCode() {
        return tree().hashCode();
    }

    @Override
    public String toString() {
        return tree().toString();
    }
}
