package dev.tidemark.internal.connector.firestore.reading;

import com.google.common.base.Splitter;
import com.google.common.collect.Comparators;
import com.google.common.primitives.Longs;
import com.google.firestore.v1.Cursor;
import com.google.firestore.v1.Value;
import dev.tidemark.internal.connector.firestore.client.Protos;
import dev.tidemark.internal.document.Times;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Places after a key, each about twice as far from it as the one before. The highest that still has a document behind
 * it cuts a range roughly in half, whatever its keys look like, and finding it needs no descending index.
 *
 * <p>A key is read as a row of digits: a time or a number is one, a text or a name has one for each character. A candidate
 * keeps the digits up to some point and raises the last.
 */
final class SplitPoints {
    static final Comparator<Iterable<Long>> ORDER = Comparators.lexicographical(Comparator.<Long>naturalOrder());

    private static final Pattern NUMERIC_ID = Pattern.compile("__id(-?\\d{1,19})__");
    private static final long END_OF_TEXT = -2;
    private static final long NUMERIC = -1;

    /** Keeps a made-up id within 1,500 bytes. */
    private static final int CHARACTERS = 300;

    /** In Firestore's order of types. */
    private enum Type {
        NULL(0),
        BOOLEAN(1),
        NUMBER(2),
        TIME(3),
        TEXT(4),
        NAME(5),
        OTHER(6);

        private final long digit;

        Type(long digit) {
            this.digit = digit;
        }
    }

    record Candidate(List<Long> digits, Cursor start) {}

    private final Cursor key;
    private final List<Long> digits = new ArrayList<>();
    private final List<Candidate> candidates = new ArrayList<>();

    /** @param prefix the start of the name, which no candidate may change */
    SplitPoints(Cursor key, String prefix) {
        this.key = key;
        int name = key.getValuesCount() - 1;
        for (int i = 0; i < name; i++) {
            value(i);
        }
        digits.add(Type.NAME.digit);
        name(name, prefix);
        candidates.add(new Candidate(raised(0), key.toBuilder().setBefore(false).build()));
    }

    /** They sort as the keys do. */
    List<Long> digits() {
        return digits;
    }

    /** Lowest first. */
    List<Candidate> candidatesBelow(@Nullable List<Long> ceiling) {
        return candidates.stream()
                .filter(candidate -> ceiling == null || ORDER.compare(candidate.digits(), ceiling) < 0)
                .sorted(Comparator.comparing(Candidate::digits, ORDER))
                .toList();
    }

    private void value(int index) {
        Value value = key.getValues(index);
        double number = value.hasIntegerValue() ? (double) value.getIntegerValue() : value.getDoubleValue();
        if (value.hasTimestampValue()) {
            digits.add(Type.TIME.digit);
            wide(index, Protos.micros(value.getTimestampValue()), Times.GREATEST_MICROS, Protos::time);
        } else if (value.hasIntegerValue() || (value.hasDoubleValue() && !Double.isNaN(number))) {
            digits.add(Type.NUMBER.digit);
            wide(
                    index,
                    sortable(Double.doubleToLongBits(number)),
                    Double.doubleToLongBits(Double.MAX_VALUE),
                    digit -> Protos.real(Double.longBitsToDouble(sortable(digit))));
        } else if (value.hasStringValue()) {
            digits.add(Type.TEXT.digit);
            text(index, value.getStringValue(), Protos::text);
        } else {
            Type type = value.hasNullValue()
                    ? Type.NULL
                    : value.hasBooleanValue() || value.hasDoubleValue() ? Type.BOOLEAN : Type.OTHER;
            candidates.add(new Candidate(
                    raised(type.digit + 1),
                    start(index, value).toBuilder().setBefore(false).build()));
            digits.add(type.digit);
        }
    }

    private void name(int index, String prefix) {
        String path = prefix;
        for (String id :
                Splitter.on('/').split(key.getValues(index).getReferenceValue().substring(prefix.length() + 1))) {
            String parent = path + "/";
            // A cursor has to name a document. Names start with five segments, so a document's has an odd number.
            String rest = parent.chars().filter(c -> c == '/').count() % 2 == 0 ? "" : "/" + Protos.LEAST_ID;
            Matcher numeric = NUMERIC_ID.matcher(id);
            Long number = numeric.matches() ? Longs.tryParse(numeric.group(1)) : null;
            if (number != null) {
                digits.add(NUMERIC);
                wide(index, number, Long.MAX_VALUE, digit -> Protos.reference(parent + "__id" + digit + "__" + rest));
            } else {
                text(index, id, changed -> Protos.reference(parent + changed + rest));
            }
            path = parent + id;
        }
    }

    private void wide(int index, long digit, long greatest, LongFunction<Value> spelling) {
        for (long step = 1; step > 0 && digit <= greatest - step; step *= 2) {
            candidates.add(new Candidate(raised(digit + step), start(index, spelling.apply(digit + step))));
        }
        digits.add(digit);
    }

    private void text(int index, String text, Function<String, Value> spelling) {
        StringBuilder kept = new StringBuilder();
        for (int character : text.codePoints().limit(CHARACTERS).toArray()) {
            int greatest = character <= '9' ? '9' : character <= 'z' ? 'z' : character + 0x4000;
            for (int step = 1; step == 1 || character + step <= greatest; step *= 2) {
                int next = allowed(character + step);
                if (next <= Character.MAX_CODE_POINT) {
                    candidates.add(
                            new Candidate(raised(next), start(index, spelling.apply(kept + Character.toString(next)))));
                }
            }
            kept.appendCodePoint(character);
            digits.add((long) character);
        }
        digits.add(END_OF_TEXT);
    }

    private List<Long> raised(long digit) {
        List<Long> raised = new ArrayList<>(digits);
        raised.add(digit);
        return raised;
    }

    private Cursor start(int index, Value value) {
        return Cursor.newBuilder()
                .addAllValues(key.getValuesList().subList(0, index))
                .addValues(value)
                .setBefore(true)
                .build();
    }

    /** The next character that can end an id: no dot, slash or underscore, and no half of a pair. */
    private static int allowed(int character) {
        if (character == '.' || character == '/') {
            return '0';
        } else if (character >= Character.MIN_SURROGATE && character <= Character.MAX_SURROGATE) {
            return Character.MAX_SURROGATE + 1;
        }
        return character == '_' ? character + 1 : character;
    }

    /** Turns the bits of a double into a long that sorts as it does, and back. */
    private static long sortable(long bits) {
        return bits < 0 ? bits ^ Long.MAX_VALUE : bits;
    }
}
