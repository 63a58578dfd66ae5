package dev.tidemark.internal.schema;

import com.anyascii.AnyAscii;
import com.google.common.base.Ascii;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Makes names that BigQuery takes without its flexible column names, which many tools downstream cannot read. */
public final class ColumnNames {
    /** BigQuery takes 300; the rest is for a prefix and a counter. */
    private static final int LONGEST = 280;

    private static final Pattern ILLEGAL = Pattern.compile("\\W+");
    private static final Pattern ILLEGAL_EDGES = Pattern.compile("^\\W+|(?<=\\w)\\W++$");
    private static final Pattern RESERVED = Pattern.compile(
            "_TIDEMARK|_TABLE_|_FILE_|_PARTITION|_ROW_TIMESTAMP|__ROOT__|_COLIDENTIFIER|_CHANGE_(SEQUENCE_NUMBER|TYPE|TIMESTAMP)|_FIELD_",
            Pattern.CASE_INSENSITIVE);

    private ColumnNames() {}

    public static String legal(String source, boolean topLevel) {
        String ascii = ILLEGAL_EDGES.matcher(AnyAscii.transliterate(source)).replaceAll("");
        String name = Ascii.truncate(ILLEGAL.matcher(ascii).replaceAll("_"), LONGEST, "");
        if (name.isEmpty()) {
            return "field";
        } else if (Character.isDigit(name.charAt(0))) {
            return "_" + name;
        }
        return isReserved(name, topLevel) ? "f" + name : name;
    }

    static boolean isReserved(String name, boolean topLevel) {
        return RESERVED.matcher(name).lookingAt() || (topLevel && OwnColumns.contains(name));
    }

    /** The name itself for 1; a counter can complete a reserved prefix, as in {@code _table_2}. */
    public static String numbered(String name, int number) {
        String numbered = number == 1 ? name : name + "_" + number;
        return isReserved(numbered, false) ? "f" + numbered : numbered;
    }

    /** The column that another tool would have made for the field. */
    static Optional<Column> match(Map<String, Column> byLowerCaseName, String source, boolean topLevel) {
        return Stream.of(source, legal(source, topLevel), source.replaceAll("\\W", "_"))
                .filter(name -> !(topLevel && OwnColumns.contains(name)))
                .map(name -> byLowerCaseName.get(name.toLowerCase(Locale.ROOT)))
                .filter(Objects::nonNull)
                .findFirst();
    }
}
