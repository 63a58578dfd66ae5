package dev.tidemark.internal.spi.warehouse;

import dev.tidemark.internal.document.ColumnType;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;

/** The few places where the two warehouses spell SQL differently. Every name and text passes through here. */
public enum Dialect {
    BIGQUERY,
    /** Expects a session whose time zone is UTC. */
    DUCKDB;

    /** For {@link #inSlice}: the order in which table {@code t} is stored. */
    public static final String STORED_ROW = "t.rowid";

    private static final DateTimeFormatter CIVIL = DateTimeFormatter.ofPattern(
                    "uuuu-MM-dd HH:mm:ss.SSSSSS", Locale.ROOT)
            .withZone(ZoneOffset.UTC);

    public String name(String name) {
        return this == BIGQUERY ? escaped(name, '`') : '"' + name.replace("\"", "\"\"") + '"';
    }

    public String table(TableName table) {
        return this == BIGQUERY
                ? name(table.project() + "." + table.dataset() + "." + table.table())
                : name(table.dataset()) + "." + name(table.table());
    }

    public String text(String text) {
        return this == BIGQUERY
                ? escaped(text, '\'')
                : "('" + text.replace("'", "''").replace("\0", "' || chr(0) || '") + "')";
    }

    /** A constant of type TIMESTAMP, DATETIME or DATE. */
    public String time(Instant time, ColumnType type) {
        String civil = CIVIL.format(time);
        return type(type) + " '"
                + (type == ColumnType.DATE
                        ? civil.substring(0, 10)
                        : type == ColumnType.TIMESTAMP ? civil + "+00" : civil)
                + "'";
    }

    /** The type that a column of this type has once it is stored. */
    public ColumnType stored(ColumnType type) {
        return this == DUCKDB && (type == ColumnType.GEOGRAPHY || type == ColumnType.BIGNUMERIC)
                ? ColumnType.STRING
                : type;
    }

    /** The name of a scalar type. */
    public String type(ColumnType type) {
        if (this == BIGQUERY) {
            return type.name();
        }
        return switch (stored(type)) {
            case STRING -> "VARCHAR";
            case INT64 -> "BIGINT";
            case FLOAT64 -> "DOUBLE";
            case NUMERIC -> "DECIMAL(38,9)";
            case BOOL -> "BOOLEAN";
            case TIMESTAMP -> "TIMESTAMPTZ";
            case DATETIME -> "TIMESTAMP";
            case BYTES -> "BLOB";
            default -> type.name();
        };
    }

    /** Null where the value does not convert. */
    public String tryCast(String expression, ColumnType type) {
        return (this == BIGQUERY ? "SAFE_CAST(" : "TRY_CAST(") + expression + " AS " + type(type) + ")";
    }

    public String timeOfMicros(String micros) {
        return (this == BIGQUERY ? "TIMESTAMP_MICROS(" : "make_timestamptz(") + micros + ")";
    }

    public String microsOfTime(String time) {
        return (this == BIGQUERY ? "UNIX_MICROS(" : "epoch_us(") + time + ")";
    }

    /** Of a whole number that is not negative, rounded down. */
    public String quotient(String dividend, long divisor) {
        return (this == BIGQUERY ? "DIV(" : "divide(") + dividend + ", " + divisor + ")";
    }

    /** The scalar at a path in JSON text, or null. No name may hold a quote or a backslash. */
    public String jsonScalar(String json, List<String> path) {
        return (this == BIGQUERY ? "JSON_VALUE(" : "json_extract_string(") + json + ", "
                + text("$.\"" + String.join("\".\"", path) + "\"") + ")";
    }

    /** A select list of every column but one. */
    public String allBut(String column) {
        return "* " + (this == BIGQUERY ? "EXCEPT (" : "EXCLUDE (") + column + ")";
    }

    /**
     * Follows a condition in an INSERT or a CREATE TABLE that treats each row alone, and whose last words are such a mark. The
     * warehouse may then run it once for each range of the order, with the range as a further condition at each mark.
     *
     * @param order an expression of a staging table's {@code _order} that is never null, or {@link #STORED_ROW}
     */
    public String inSlice(String order) {
        return this == BIGQUERY ? "" : " /* slice by " + order + " */";
    }

    public String uuid() {
        return this == BIGQUERY ? "GENERATE_UUID()" : "CAST(uuid() AS VARCHAR)";
    }

    /** Any value as the text of its JSON. */
    public String jsonText(String value) {
        return this == BIGQUERY ? "TO_JSON_STRING(" + value + ")" : "CAST(to_json(" + value + ") AS VARCHAR)";
    }

    /** Whether a part of the text matches the RE2 pattern. */
    public String contains(String text, String pattern) {
        return (this == BIGQUERY ? "REGEXP_CONTAINS(" : "regexp_matches(") + text + ", " + text(pattern) + ")";
    }

    public String now() {
        return this == BIGQUERY ? "CURRENT_TIMESTAMP()" : "current_timestamp";
    }

    /** Fails with the message unless the condition is true. ASSERT is not among what BigQuery lists for a transaction. */
    public String require(String condition, String message) {
        return "SELECT CASE WHEN " + condition + " THEN TRUE ELSE ERROR(" + text(message) + ") END";
    }

    public String widen(TableName table, String column) {
        return "ALTER TABLE " + table(table) + " ALTER COLUMN " + name(column) + " SET DATA TYPE "
                + type(ColumnType.FLOAT64);
    }

    public String rename(TableName table, String to) {
        return "ALTER TABLE " + table(table) + " RENAME TO " + name(to);
    }

    private static String escaped(String text, char quote) {
        StringBuilder quoted = new StringBuilder().append(quote);
        text.chars().forEach(c -> {
            if (Character.isISOControl(c)) {
                quoted.append("\\u").append(HexFormat.of().toHexDigits((char) c));
            } else {
                quoted.append(c == quote || c == '\\' ? "\\" : "").append((char) c);
            }
        });
        return quoted.append(quote).toString();
    }
}
