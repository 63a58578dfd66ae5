package dev.tidemark.internal.document;

import org.jspecify.annotations.Nullable;

/**
 * A value among the bytes of {@link ScannedFields}. A plain one is spelt there exactly as {@link JsonValues#write} would
 * spell it, so it can be copied into a row. A scanner links each to the next, and nobody changes one after that.
 */
public final class ScannedValue {
    public enum Kind {
        /** In valid UTF-8, with no escapes. Its bytes include the quotes. */
        TEXT,
        /** Of so few digits that a double holds it too. */
        INTEGER,
        FRACTION,
        BOOL,
        /** Text that the source reads as a time, after 1970. */
        TIME,
        /** No two of its fields have the same name. */
        OBJECT,
        ARRAY,
        /** Anything else, which has a {@link Value} and no bytes. */
        BUILT
    }

    private static final FieldName ITEM = FieldName.of("");

    private final Kind kind;
    private final int start;
    private final int length;
    private final long bits;
    private final Value built;
    private final @Nullable ScannedValue first;
    private FieldName name = ITEM;
    private @Nullable ScannedValue next;

    private ScannedValue(Kind kind, int start, int length, long bits, Value built, @Nullable ScannedValue first) {
        this.kind = kind;
        this.start = start;
        this.length = length;
        this.bits = bits;
        this.built = built;
        this.first = first;
    }

    /** @param bits an integer itself, those of a fraction's double, 1 for true, or a time's microseconds */
    public static ScannedValue plain(Kind kind, int start, int length, long bits) {
        return new ScannedValue(kind, start, length, bits, Value.NULL, null);
    }

    /** An object or an array. */
    public static ScannedValue holding(Kind kind, @Nullable ScannedValue first) {
        return new ScannedValue(kind, 0, 0, 0, Value.NULL, first);
    }

    public static ScannedValue of(Value value) {
        return new ScannedValue(Kind.BUILT, 0, 0, 0, value, null);
    }

    /** The same value with no name and no next, to be linked anew. */
    public ScannedValue alone() {
        return new ScannedValue(kind, start, length, bits, built, first);
    }

    public ScannedValue named(FieldName given) {
        name = given;
        return this;
    }

    public void precede(ScannedValue following) {
        next = following;
    }

    public Kind kind() {
        return kind;
    }

    public int start() {
        return start;
    }

    public int length() {
        return length;
    }

    public long bits() {
        return bits;
    }

    public FieldName name() {
        return name;
    }

    /** Of an object's fields or an array's items. */
    public @Nullable ScannedValue first() {
        return first;
    }

    public @Nullable ScannedValue next() {
        return next;
    }

    Value built() {
        return built;
    }

    /** As {@link Value#isEmpty}. */
    public boolean isEmpty() {
        if (kind != Kind.OBJECT) {
            return kind == Kind.BUILT ? built.isEmpty() : kind == Kind.ARRAY && first == null;
        }
        ScannedValue field = first;
        while (field != null && field.isEmpty()) {
            field = field.next;
        }
        return field == null;
    }
}
