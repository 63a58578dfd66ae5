package dev.tidemark.internal.table.view;

import dev.tidemark.internal.spi.warehouse.Dialect;
import org.jspecify.annotations.Nullable;

/**
 * A join that turns a value into a row for each of its elements, which the two warehouses spell in quite different ways.
 *
 * @param position counts an array's elements from 0; null in the rows of a map
 * @param name a map's key; absent where the value cannot be a map
 */
record Unnesting(
        String join,
        String element,
        String position,
        @Nullable String name) {
    static Unnesting ofArray(Dialect dialect, String array, String alias) {
        return dialect == Dialect.BIGQUERY
                ? new Unnesting(
                        "CROSS JOIN UNNEST(" + array + ") AS " + alias + " WITH OFFSET AS " + alias + "_at",
                        alias,
                        alias + "_at",
                        null)
                : new Unnesting(lateral(array, "", alias), alias + "._tidemark_element", alias + "._tidemark_at", null);
    }

    /** The elements of a JSON array, or the entries of a JSON object. Any other value has none. */
    static Unnesting ofJson(Dialect dialect, String json, String alias) {
        String isArray = isArray(dialect, json);
        if (dialect == Dialect.DUCKDB) {
            String values = "json_extract(" + json + ", '$[*]') || json_extract(" + json + ", '$.*')";
            return new Unnesting(
                    lateral(values, ", unnest(json_keys(" + json + ")) AS _tidemark_name", alias),
                    alias + "._tidemark_element",
                    "CASE WHEN " + isArray + " THEN " + alias + "._tidemark_at END",
                    alias + "._tidemark_name");
        }
        // Both branches must be arrays of text. Of an array's, only the length matters.
        Unnesting texts = ofArray(
                dialect,
                "IF(" + isArray + ", JSON_QUERY_ARRAY(TO_JSON_STRING(" + json + ")), JSON_KEYS(" + json + ", 1))",
                alias);
        String name = unquoted(texts.element);
        return new Unnesting(
                texts.join,
                "IF(" + isArray + ", " + json + "[" + texts.position + "], " + json + "[" + name + "])",
                "IF(" + isArray + ", " + texts.position + ", NULL)",
                "IF(" + isArray + ", NULL, " + name + ")");
    }

    /** The elements of a JSON array, or else the value itself: a path leads through both alike. */
    static Unnesting through(Dialect dialect, String json, String alias) {
        String isArray = isArray(dialect, json);
        String elements =
                dialect == Dialect.BIGQUERY ? "JSON_QUERY_ARRAY(" + json + ")" : "json_extract(" + json + ", '$[*]')";
        Unnesting all =
                ofArray(dialect, "CASE WHEN " + isArray + " THEN " + elements + " ELSE [" + json + "] END", alias);
        return new Unnesting(all.join, all.element, "CASE WHEN " + isArray + " THEN " + all.position + " END", null);
    }

    static String member(Dialect dialect, String json, String name) {
        return dialect == Dialect.BIGQUERY
                ? json + "[" + dialect.text(name) + "]"
                : "json_extract(" + json + ", "
                        + dialect.text("/" + name.replace("~", "~0").replace("/", "~1")) + ")";
    }

    /** Null where the text is no JSON. */
    static String parsed(Dialect dialect, String text) {
        return dialect == Dialect.BIGQUERY
                ? "SAFE.PARSE_JSON(" + text + ", wide_number_mode => 'round')"
                : "TRY_CAST(" + text + " AS JSON)";
    }

    private static String isArray(Dialect dialect, String json) {
        return "JSON_TYPE(" + json + ") = " + (dialect == Dialect.BIGQUERY ? "'array'" : "'ARRAY'");
    }

    private static String lateral(String list, String more, String alias) {
        return "CROSS JOIN LATERAL (SELECT unnest(" + list + ") AS _tidemark_element, unnest(range(len(" + list
                + "))) AS _tidemark_at" + more + ") AS " + alias;
    }

    /** JSON_KEYS puts a key that holds a dot or a quote between quotes, with a backslash before its own. */
    private static String unquoted(String key) {
        Dialect dialect = Dialect.BIGQUERY;
        return "IF(STARTS_WITH(" + key + ", '\"'), REGEXP_REPLACE(SUBSTR(" + key + ", 2, LENGTH(" + key + ") - 2), "
                + dialect.text("\\\\([\"\\\\])") + ", " + dialect.text("\\1") + "), " + key + ")";
    }
}
