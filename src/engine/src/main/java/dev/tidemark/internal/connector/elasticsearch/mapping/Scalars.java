package dev.tidemark.internal.connector.elasticsearch.mapping;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.google.common.primitives.Longs;
import dev.tidemark.internal.document.JsonValues;
import dev.tidemark.internal.document.Value;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Base64;
import java.util.regex.Pattern;

/** Reads a scalar as its field's type where that loses nothing, and otherwise as it was written. */
final class Scalars {
    private static final Pattern NUMBER =
            Pattern.compile("[+-]?(\\d{1,40}(\\.\\d{0,40})?|\\.\\d{1,40})([eE][+-]?\\d{1,3})?");
    private static final int LONGEST_WHOLE = 40;
    private static final double GREATEST_EXACT = 0x1p53;

    private Scalars() {}

    static Value read(JsonParser parser, MappedField field) throws IOException {
        JsonToken token = parser.currentToken();
        if (token == JsonToken.VALUE_NULL) {
            return Value.NULL;
        } else if (field.kind() == FieldKind.TEXT) {
            // The token's own text, so that 1.10 stays "1.10".
            return new Value.Text(JsonValues.wellFormed(parser.getText()));
        } else if (field.kind() == FieldKind.DATE) {
            Instant time = field.format().parse(parser.getText());
            return time == null ? JsonValues.read(parser) : new Value.Time(time);
        }
        return typed(JsonValues.read(parser), field.kind());
    }

    /** The same for a text that is read already. */
    static Value ofText(String text, MappedField field) {
        Instant time = field.kind() == FieldKind.DATE ? field.format().parse(text) : null;
        return time == null ? typed(new Value.Text(text), field.kind()) : new Value.Time(time);
    }

    private static Value typed(Value written, FieldKind kind) {
        return switch (kind) {
            case INTEGER, UNSIGNED -> whole(number(written));
            case FLOAT -> number(written);
            case BOOLEAN -> truth(written);
            case BINARY -> bytes(written);
            default -> written;
        };
    }

    private static Value number(Value written) {
        Long whole = written instanceof Value.Text text ? Longs.tryParse(text.value()) : null;
        if (whole != null && JsonValues.text(written).length() <= LONGEST_WHOLE) {
            return new Value.Int(whole);
        }
        return written instanceof Value.Text text
                        && NUMBER.matcher(text.value().strip()).matches()
                ? JsonValues.parse(new BigDecimal(text.value().strip()).toString())
                : written;
    }

    private static Value whole(Value number) {
        return number instanceof Value.Real real
                        && real.value() == Math.rint(real.value())
                        && Math.abs(real.value()) <= GREATEST_EXACT
                ? new Value.Int((long) real.value())
                : number;
    }

    private static Value truth(Value written) {
        if (!(written instanceof Value.Text text)) {
            return written;
        }
        return switch (text.value()) {
            case "true" -> new Value.Bool(true);
            case "false", "" -> new Value.Bool(false);
            default -> written;
        };
    }

    private static Value bytes(Value written) {
        try {
            return written instanceof Value.Text text
                    ? new Value.Bytes(Base64.getEncoder()
                            .encodeToString(Base64.getDecoder().decode(text.value())))
                    : written;
        } catch (IllegalArgumentException notBase64) {
            return written;
        }
    }
}
