package dev.tidemark.internal.connector.bigquery;

import static dev.tidemark.internal.spi.warehouse.Dialect.BIGQUERY;
import static java.util.stream.Collectors.joining;

import com.google.cloud.bigquery.Field;
import com.google.common.base.Splitter;
import dev.tidemark.internal.settings.Unload;
import dev.tidemark.internal.spi.warehouse.TableName;
import java.time.LocalDate;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The SQL that an unload puts around the user's own. */
final class ResultSql {
    static final String RUN_DATE = "run_date";

    /** A string, a quoted name, a comment, a parameter, a word or any other character but a space. */
    private static final Pattern TOKEN = Pattern.compile(
            "(?s)('''|\"\"\"|['\"`])(?:\\\\.|(?!\\1).)*+\\1|(?<comment>(?:--|#)[^\\n]*+|/\\*.*?\\*/)|@*+\\w++|\\S");

    private static final Pattern VOLATILE = Pattern.compile("(?i)current_(?:date|time|datetime|timestamp)|rand");

    private ResultSql() {}

    static TableName name(Unload.Table table) {
        return new TableName(table.project(), table.dataset(), table.table());
    }

    /** Records come whole. The read session picks their fields. */
    static String select(Unload.Table table) {
        String columns = table.fields().stream()
                .map(path -> Splitter.on('.').splitToList(path).get(0).toLowerCase(Locale.ROOT))
                .distinct()
                .map(BIGQUERY::name)
                .collect(joining(", "));
        return "SELECT " + (columns.isEmpty() ? "*" : columns) + " FROM " + BIGQUERY.table(name(table)) + where(table);
    }

    /** A moment, and how many rows pass the filter at that moment. */
    static String count(Unload.Table table) {
        return "SELECT UNIX_MICROS(CURRENT_TIMESTAMP()), COUNT(*) FROM " + BIGQUERY.table(name(table))
                + " FOR SYSTEM_TIME AS OF CURRENT_TIMESTAMP()" + where(table);
    }

    /** The same rows, with text in place of what the Storage Read API cannot send. */
    static String readable(String query, List<Field> fields) {
        if (fields.stream().noneMatch(ResultSchemas::needsCast)) {
            return query;
        }
        return "SELECT " + columns(fields, "_unloaded", 0) + " FROM (\n" + withoutEnding(query) + "\n) AS _unloaded";
    }

    /** A read session takes no parameters. */
    static String withDate(String filter, LocalDate date) {
        return TOKEN.matcher(filter)
                .replaceAll(token -> token.group().equalsIgnoreCase("@" + RUN_DATE)
                        ? "DATE '" + date + "'"
                        : Matcher.quoteReplacement(token.group()));
    }

    static boolean usesDate(String sql) {
        return TOKEN.matcher(sql).results().anyMatch(token -> token.group().equalsIgnoreCase("@" + RUN_DATE));
    }

    /** Whether the filter may let other rows pass each time. */
    static boolean isVolatile(String filter) {
        return TOKEN.matcher(filter)
                .results()
                .anyMatch(token -> VOLATILE.matcher(token.group()).matches());
    }

    /** The parenthesis has a line of its own, in case the filter ends in a comment. */
    private static String where(Unload.Table table) {
        return table.filter() == null ? "" : " WHERE (" + table.filter() + "\n)";
    }

    private static String withoutEnding(String query) {
        int end = 0;
        for (Matcher token = TOKEN.matcher(query); token.find(); ) {
            if (token.group("comment") == null && !token.group().equals(";")) {
                end = token.end();
            }
        }
        return query.substring(0, end);
    }

    private static String columns(List<Field> fields, String parent, int depth) {
        return fields.stream()
                .map(field -> column(field, parent + "." + BIGQUERY.name(field.getName()), depth) + " AS "
                        + BIGQUERY.name(field.getName()))
                .collect(joining(", "));
    }

    private static String column(Field field, String path, int depth) {
        if (!ResultSchemas.needsCast(field)) {
            return path;
        } else if (field.getMode() != Field.Mode.REPEATED) {
            return value(field, path, depth);
        }
        String element = "_element" + depth;
        return "ARRAY(SELECT " + value(field, element, depth + 1) + " FROM UNNEST(" + path + ") AS " + element
                + " WITH OFFSET AS _position ORDER BY _position)";
    }

    private static String value(Field field, String path, int depth) {
        return field.getSubFields() == null
                ? "CAST(" + path + " AS STRING)"
                : "IF(" + path + " IS NULL, NULL, STRUCT(" + columns(field.getSubFields(), path, depth) + "))";
    }
}
