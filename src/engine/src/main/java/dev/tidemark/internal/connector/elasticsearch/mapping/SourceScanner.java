package dev.tidemark.internal.connector.elasticsearch.mapping;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.internal.document.Fields;
import dev.tidemark.internal.document.ScannedFields;
import dev.tidemark.internal.document.ScannedValue;
import dev.tidemark.internal.document.ScannedValue.Kind;
import dev.tidemark.internal.document.Value;
import dev.tidemark.internal.support.Phrase;
import java.io.IOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Finds the values of a {@code _source} in its bytes, and builds only those that do not stand there as their field's type
 * has them. {@link SourceParser} defines the result. It gets each such value, and each document whose names are not plain.
 */
public final class SourceScanner {
    /** Bounds the memory for names that are data. */
    private static final int MOST_NAMES = 10_000;

    private static final int LONGEST_NAME = 256;
    private static final Phrase TRUE = new Phrase("true");
    private static final Phrase FALSE = new Phrase("false");
    private static final Phrase NULL = new Phrase("null");

    private final JsonBytes in;
    private final KnownField unmapped = new KnownField("", MappedField.UNMAPPED);
    private KnownField root = unmapped;
    private int names;
    private long objects;
    private int origin;

    public SourceScanner(JsonBytes in) {
        this.in = in;
    }

    /** Reads the object that comes next. */
    @SuppressWarnings("ReferenceEquality") // Indices with the same mapping share one object.
    public Fields read(Mapping mapping) throws IOException {
        if (in.peek() != '{') {
            throw new JsonBytes.Unusual();
        } else if (mapping.root() != root.mapped) {
            root = new KnownField("", mapping.root());
            names = 0;
        }
        origin = in.at;
        ScannedValue document = object(root, 1);
        if (document != null) {
            return new ScannedFields(Arrays.copyOfRange(in.bytes, origin, in.at), document);
        }
        in.moveTo(origin);
        return in.parse(parser -> SourceParser.read(parser, root.mapped));
    }

    /** Reads a value that is no part of a document, such as the list that a hit is sorted by. */
    public Value unmapped() throws IOException {
        origin = 0;
        ScannedValue value = value(unmapped, 1);
        if (value == null) {
            throw new JsonBytes.Unusual();
        }
        return new ScannedFields(in.bytes, value).build(value);
    }

    /** Null, here and below, if the whole document needs the parser. */
    private @Nullable ScannedValue object(KnownField parent, int level) throws IOException {
        in.at++;
        long number = ++objects;
        ScannedValue first = null;
        ScannedValue last = null;
        KnownField field = null;
        while (!in.accept('}')) {
            if (last != null) {
                in.expect(',');
            }
            KnownField expected = field == null ? parent.opener : field.follower;
            field = expected != null && in.accept(expected.label) ? expected : unexpected(parent, field);
            if (field == null || field.metIn == number) {
                return null;
            }
            field.metIn = number;
            ScannedValue value = value(field, level);
            if (value == null) {
                return null;
            } else if (last == null) {
                first = value;
            } else {
                last.precede(value);
            }
            last = value.named(field.name);
        }
        return ScannedValue.holding(Kind.OBJECT, first);
    }

    private @Nullable ScannedValue array(KnownField field, int level) throws IOException {
        in.at++;
        ScannedValue first = null;
        ScannedValue last = null;
        while (!in.accept(']')) {
            if (last != null) {
                in.expect(',');
            }
            ScannedValue item = value(field, level);
            if (item == null) {
                return null;
            } else if (last == null) {
                first = item;
            } else {
                last.precede(item);
            }
            last = item;
        }
        return ScannedValue.holding(Kind.ARRAY, first);
    }

    /** Moves past a name and its colon, and expects it after the previous one from now on. */
    private @Nullable KnownField unexpected(KnownField parent, @Nullable KnownField previous) throws IOException {
        KnownField field = name(parent);
        if (previous == null) {
            parent.opener = field;
        } else {
            previous.follower = field;
        }
        in.expect(':');
        return field;
    }

    private @Nullable KnownField name(KnownField parent) throws IOException {
        if (in.peek() != '"') {
            throw new JsonBytes.Unusual();
        }
        int start = in.at + 1;
        if (!in.skipText()) {
            return null;
        }
        KnownField known = parent.find(in.bytes, start, in.at - 1);
        return known != null ? known : learn(parent, new String(in.bytes, start, in.at - 1 - start, UTF_8));
    }

    private @Nullable KnownField learn(KnownField parent, String name) {
        if (names == MOST_NAMES || name.length() > LONGEST_NAME || !SourceParser.keepsAsWritten(parent.mapped, name)) {
            return null;
        }
        names++;
        KnownField field = new KnownField(name, parent.mapped.child(name));
        parent.add(field);
        return field;
    }

    private @Nullable ScannedValue value(KnownField field, int level) throws IOException {
        FieldKind kind = field.mapped.kind();
        byte next = in.peek();
        if (kind == FieldKind.POINT || (next == '{' && kind != FieldKind.OBJECT)) {
            int start = in.at;
            in.skipValue();
            return parsed(start, field.mapped);
        } else if (next == '"') {
            return text(field.mapped);
        } else if (next != '{' && next != '[') {
            return word(field.mapped);
        } else if (level == JsonBytes.DEEPEST) {
            throw new JsonBytes.Unusual();
        }
        return next == '{' ? object(field, level + 1) : array(field, level + 1);
    }

    private ScannedValue text(MappedField field) throws IOException {
        int start = in.at;
        boolean plain = in.skipText();
        if (plain && holds(field, FieldKind.TEXT)) {
            return ScannedValue.plain(Kind.TEXT, start - origin, in.at - start, 0);
        }
        ScannedValue time = field.kind() == FieldKind.DATE && field.format().readsIsoFirst()
                ? PlainValues.time(in.bytes, start, in.at, origin)
                : null;
        if (time != null) {
            return time;
        }
        return plain
                ? ScannedValue.of(Scalars.ofText(new String(in.bytes, start + 1, in.at - start - 2, UTF_8), field))
                : parsed(start, field);
    }

    private ScannedValue word(MappedField field) throws IOException {
        int start = in.at;
        in.skipWord();
        if (in.bytes[start] > '9') {
            boolean truth = spells(start, TRUE);
            if (holds(field, FieldKind.BOOLEAN) && (truth || spells(start, FALSE))) {
                return ScannedValue.plain(Kind.BOOL, start - origin, in.at - start, truth ? 1 : 0);
            }
            return spells(start, NULL) ? ScannedValue.of(Value.NULL) : parsed(start, field);
        }
        ScannedValue number = PlainValues.number(in.bytes, start, in.at, origin);
        return number != null
                        && (holds(field, FieldKind.FLOAT)
                                || (field.kind() == FieldKind.INTEGER && number.kind() == Kind.INTEGER))
                ? number
                : parsed(start, field);
    }

    private boolean spells(int start, Phrase word) {
        return in.at - start == word.length() && word.standsIn(in.bytes, start);
    }

    /** A field that the mapping does not know takes any value as it is. */
    private static boolean holds(MappedField field, FieldKind kind) {
        return field.kind() == kind || field.kind() == FieldKind.OBJECT;
    }

    private ScannedValue parsed(int start, MappedField field) throws IOException {
        return ScannedValue.of(in.parse(start, parser -> SourceParser.value(parser, field, 1)));
    }
}
