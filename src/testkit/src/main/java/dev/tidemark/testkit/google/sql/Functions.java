package dev.tidemark.testkit.google.sql;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.zetasql.ZetaSQLType.TypeKind;
import com.google.zetasql.resolvedast.ResolvedFunctionCallBaseEnums.ErrorMode;
import com.google.zetasql.resolvedast.ResolvedNodes.ResolvedFunctionCall;
import com.google.zetasql.resolvedast.ResolvedNodes.ResolvedLiteral;
import dev.tidemark.testkit.google.http.ApiError;
import dev.tidemark.testkit.google.table.Sql;
import dev.tidemark.testkit.google.table.Times;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** The closed list of scalar functions: those that DuckDB computes, and those left to the {@link Evaluator}. */
final class Functions {
    private static final Map<String, String> COMPARISONS = Map.of(
            "$equal",
            "=",
            "$not_equal",
            "<>",
            "$less",
            "<",
            "$less_or_equal",
            "<=",
            "$greater",
            ">",
            "$greater_or_equal",
            ">=");
    private static final Map<String, String> ARITHMETIC = Map.of("$add", " + ", "$subtract", " - ", "$multiply", " * ");

    /** BigQuery's functions only: ZetaSQL knows others too. Operators start with a dollar sign and need no entry. */
    private static final Set<String> EVALUATED =
            Set.copyOf(Splitter.onPattern("\\s+").splitToList("""
            abs array_concat array_length array_reverse array_to_string ascii bit_count bool byte_length ceil ceiling
            char_length character_length chr code_points_to_bytes code_points_to_string concat date date_add date_diff
            date_from_unix_date date_sub date_trunc datetime datetime_add datetime_diff datetime_sub datetime_trunc div
            ends_with exp farm_fingerprint float64 floor format format_date format_datetime format_time format_timestamp
            from_base64 from_hex generate_array generate_date_array generate_timestamp_array greatest ieee_divide initcap
            instr int64 is_inf is_nan json_array json_extract json_extract_array json_extract_scalar
            json_extract_string_array json_keys json_object json_query json_query_array json_remove json_set
            json_strip_nulls json_type json_value json_value_array last_day lax_bool lax_float64 lax_int64 lax_string least
            left length ln log log10 lower lpad ltrim md5 mod normalize normalize_and_casefold octet_length parse_bignumeric
            parse_date parse_datetime parse_json parse_numeric parse_time parse_timestamp pow power regexp_contains
            regexp_extract regexp_extract_all regexp_instr regexp_replace regexp_substr repeat replace reverse right round
            rpad rtrim safe_add safe_convert_bytes_to_string safe_divide safe_multiply safe_negate safe_subtract sha1 sha256
            sha512 sign split sqrt starts_with string strpos substr substring time time_add time_diff time_sub time_trunc
            timestamp timestamp_add timestamp_diff timestamp_micros timestamp_millis timestamp_seconds timestamp_sub
            timestamp_trunc to_base64 to_code_points to_hex to_json to_json_string translate trim trunc unicode unix_date
            unix_micros unix_millis unix_seconds upper"""));

    private final Expressions expressions;
    private final long now;

    Functions(Expressions expressions, Instant now) {
        this.expressions = expressions;
        this.now = Times.micros(now);
    }

    String write(ResolvedFunctionCall call) {
        String name = Trees.name(call);
        List<String> arguments = Lists.transform(call.getArgumentList(), expressions::write);
        String sql = call.getErrorMode() == ErrorMode.SAFE_ERROR_MODE ? null : inDuckDb(name, call, arguments);
        if (sql != null) {
            return "(" + sql + ")";
        }
        if (name.startsWith("$") || EVALUATED.contains(name)) {
            return Evaluator.call(call, expressions::write);
        }
        throw ApiError.unsupported("the function " + name.toUpperCase(Locale.ROOT));
    }

    /** Null where DuckDB lacks the function, or might answer otherwise. Arguments are written only when asked for. */
    private String inDuckDb(String name, ResolvedFunctionCall call, List<String> a) {
        Predicate<TypeKind> all = kind ->
                call.getArgumentList().stream().allMatch(each -> each.getType().getKind() == kind);
        boolean floats = all.test(TypeKind.TYPE_DOUBLE);
        boolean integers = all.test(TypeKind.TYPE_INT64);
        boolean strings = all.test(TypeKind.TYPE_STRING);
        if (COMPARISONS.containsKey(name)) {
            return all.test(TypeKind.TYPE_STRUCT) ? null : compare(a.get(0), COMPARISONS.get(name), a.get(1), floats);
        }
        if (ARITHMETIC.containsKey(name)) {
            return integers ? String.join(ARITHMETIC.get(name), a) : null;
        }
        return switch (name) {
            case "$and" -> String.join(" AND ", a);
            case "$or" -> String.join(" OR ", a);
            case "$not" -> "NOT " + a.get(0);
            case "$is_null" -> a.get(0) + " IS NULL";
            case "$is_true" -> a.get(0) + " IS TRUE";
            case "$is_false" -> a.get(0) + " IS FALSE";
            case "$is_distinct_from" -> String.join(" IS DISTINCT FROM ", a);
            case "$is_not_distinct_from" -> String.join(" IS NOT DISTINCT FROM ", a);
            case "$between" -> floats ? null : a.get(0) + " BETWEEN " + a.get(1) + " AND " + a.get(2);
            case "$in" -> floats ? null : a.get(0) + " IN (" + String.join(", ", a.subList(1, a.size())) + ")";
            case "$case_no_value" -> "CASE" + branches(a);
            case "$case_with_value" -> "CASE " + a.get(0) + branches(a.subList(1, a.size()));
            case "if" -> Sql.when(a.get(0), a.get(1), a.get(2));
            case "coalesce", "ifnull" -> "coalesce(" + String.join(", ", a) + ")";
            case "nullif" -> "nullif(" + String.join(", ", a) + ")";
            case "error" -> Sql.cast(Sql.errorOf(a.get(0)), Types.toField(call.getType()));
            case "concat", "$concat_op" -> strings ? String.join(" || ", a) : null;
            case "replace" -> strings ? "replace(" + String.join(", ", a) + ")" : null;
            case "regexp_extract" ->
                strings && matchesEveryText(call) ? "regexp_extract(" + String.join(", ", a) + ")" : null;
            case "mod" ->
                integers
                        ? Sql.when(a.get(1) + " = 0", Sql.error("division by zero: MOD"), String.join(" % ", a))
                        : null;
            case "div" ->
                integers
                        ? Sql.when(a.get(1) + " = 0", Sql.error("division by zero: DIV"), String.join(" // ", a))
                        : null;
            case "$make_array" -> Sql.cast("[" + String.join(", ", a) + "]", Types.toField(call.getType()));
            case "array_length" -> "len(" + a.get(0) + ")";
            case "generate_array" -> integers && a.size() == 2 ? "generate_series(" + String.join(", ", a) + ")" : null;
            case "unix_micros" -> a.get(0);
            case "timestamp_micros" ->
                Sql.when(
                        a.get(0) + " NOT BETWEEN " + Times.FIRST + " AND " + Times.LAST,
                        Sql.error("Invalid timestamp: out of range"),
                        a.get(0));
            case "current_timestamp", "current_datetime" -> a.isEmpty() ? now + "::BIGINT" : null;
            case "current_date" -> a.isEmpty() ? Math.floorDiv(now, Times.DAY) + "::BIGINT" : null;
            case "rand" -> "random()";
            case "generate_uuid" -> "CAST(uuid() AS VARCHAR)";
            case "st_astext" -> a.get(0);
            case "st_x", "st_y" ->
                "CAST(regexp_extract(" + a.get(0) + ", '^POINT\\((\\S+) (\\S+)\\)$', " + (name.equals("st_x") ? 1 : 2)
                        + ") AS DOUBLE)";
            case "st_geogpoint" -> "geography('POINT(' || " + a.get(0) + " || ' ' || " + a.get(1) + " || ')')";
            case "st_geogfromtext", "st_geogfromgeojson" -> "geography(" + a.get(0) + ")";
            default -> null;
        };
    }

    /** Where a pattern does not match, DuckDB gives an empty text and BigQuery NULL. */
    private static boolean matchesEveryText(ResolvedFunctionCall call) {
        return call.getArgumentList().get(1) instanceof ResolvedLiteral pattern
                && !pattern.getValue().isNull()
                && pattern.getValue().getStringValue().matches("\\^\\[\\^[/\\w]\\]\\*");
    }

    /** To DuckDB, NaN equals itself and is the greatest number. */
    private static String compare(String left, String operator, String right, boolean floats) {
        String comparison = left + " " + operator + " " + right;
        return floats
                ? Sql.when(
                        "isnan(" + left + ")::INT + isnan(" + right + ")::INT > 0",
                        String.valueOf(operator.equals("<>")),
                        comparison)
                : comparison;
    }

    private static String branches(List<String> parts) {
        StringBuilder sql = new StringBuilder();
        for (int i = 0; i + 1 < parts.size(); i += 2) {
            sql.append(" WHEN ").append(parts.get(i)).append(" THEN ").append(parts.get(i + 1));
        }
        return sql + " ELSE " + Iterables.getLast(parts) + " END";
    }
}
