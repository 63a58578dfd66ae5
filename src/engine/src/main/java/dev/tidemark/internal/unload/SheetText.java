package dev.tidemark.internal.unload;

import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.INT64;

import dev.tidemark.internal.spi.result.ResultField;
import java.math.BigDecimal;
import java.util.regex.Pattern;

/** Spells values so that a spreadsheet takes each for what it is. */
public record SheetText(char decimalMark) implements CsvRows.Spelling {
    /** Spreadsheets skip blanks before a formula, and some take the full-width signs for the usual ones. */
    private static final Pattern FORMULA =
            Pattern.compile("[\\t\\r\\n]|[\\p{Z}\\p{Cc}\\p{Cf}]*+[-=+@\\uFF0D\\uFF1D\\uFF0B\\uFF20]");

    /** A spreadsheet makes a number of such text even in quotes, and drops its zeros or all digits after the fifteenth. */
    private static final Pattern DAMAGED_AS_NUMBER = Pattern.compile("0\\d++|\\d{16,}+|\\d++[eE][-+]?\\d++");

    private static final long LEAST_ROUNDED = 1_000_000_000_000_000L;

    public static boolean isFormula(String text) {
        return FORMULA.matcher(text).lookingAt();
    }

    /** An apostrophe keeps a value as text. Times are in UTC, with no T or Z, which no spreadsheet reads. */
    @Override
    public String of(ResultField.Type type, Object value) {
        String text = TextValues.of(type, value);
        return switch (type) {
            case STRING -> DAMAGED_AS_NUMBER.matcher(text).matches() ? "'" + text : text;
            case INT64 -> (long) value >= LEAST_ROUNDED || (long) value <= -LEAST_ROUNDED ? "'" + text : text;
            case FLOAT64 -> text.replace('.', decimalMark);
            case NUMERIC, BIGNUMERIC ->
                (((BigDecimal) value).stripTrailingZeros().precision() > 15 ? "'" : "")
                        + text.replace('.', decimalMark);
            case TIMESTAMP, DATETIME, TIME ->
                text.replace('T', ' ')
                        .replace("Z", "")
                        .replaceFirst("\\.0+$", "")
                        .replace('.', decimalMark);
            default -> text;
        };
    }
}
