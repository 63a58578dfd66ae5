package dev.tidemark.testkit.google.sql;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import com.google.zetasql.Analyzer;
import com.google.zetasql.AnalyzerOptions;
import com.google.zetasql.LanguageOptions;
import com.google.zetasql.Parser;
import com.google.zetasql.SimpleCatalog;
import com.google.zetasql.SimpleTable;
import com.google.zetasql.SqlException;
import com.google.zetasql.ZetaSQLBuiltinFunctionOptions;
import com.google.zetasql.ZetaSQLOptions.LanguageFeature;
import com.google.zetasql.ZetaSQLOptions.ProductMode;
import com.google.zetasql.parser.ASTNodes.ASTScript;
import com.google.zetasql.resolvedast.ResolvedNodes.ResolvedExpr;
import com.google.zetasql.resolvedast.ResolvedNodes.ResolvedStatement;
import dev.tidemark.testkit.google.http.ApiError;
import dev.tidemark.testkit.google.table.Field;
import dev.tidemark.testkit.google.table.Kind;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.logging.Level;
import java.util.logging.Logger;

/** Google's SQL front end, set to the language that BigQuery speaks. */
final class Zeta {
    private static final String FEATURES = """
            ADDITIONAL_STRING_FUNCTIONS ALLOW_DASHES_IN_TABLE_NAME ALLOW_REGEXP_EXTRACT_OPTIONALS
            ALTER_COLUMN_SET_DATA_TYPE ALTER_TABLE_RENAME_COLUMN ANALYTIC_FUNCTIONS BARE_ARRAY_ACCESS BIGNUMERIC_TYPE
            CIVIL_TIME CONCAT_MIXED_TYPES CREATE_TABLE_AS_SELECT_COLUMN_LIST CREATE_TABLE_CLUSTER_BY
            CREATE_TABLE_COPY CREATE_TABLE_FIELD_ANNOTATIONS CREATE_TABLE_LIKE CREATE_TABLE_NOT_NULL CREATE_TABLE_PARTITION_BY
            DATE_ARITHMETICS DATE_TIME_CONSTRUCTORS DECIMAL_ALIAS DML_UPDATE_WITH_JOIN EXTENDED_DATE_TIME_SIGNATURES
            FOR_SYSTEM_TIME_AS_OF FORMAT_IN_CAST GEOGRAPHY GROUP_BY_ALL GROUP_BY_ARRAY GROUP_BY_STRUCT HAVING_IN_AGGREGATE INTERVAL_TYPE
            IS_DISTINCT JSON_ARRAY_FUNCTIONS JSON_CONSTRUCTOR_FUNCTIONS JSON_KEYS_FUNCTION
            JSON_LAX_VALUE_EXTRACTION_FUNCTIONS JSON_MUTATOR_FUNCTIONS JSON_TYPE JSON_VALUE_EXTRACTION_FUNCTIONS
            LIMIT_IN_AGGREGATE NAMED_ARGUMENTS NULLS_FIRST_LAST_IN_ORDER_BY NULL_HANDLING_MODIFIER_IN_AGGREGATE
            NULL_HANDLING_MODIFIER_IN_ANALYTIC NUMERIC_TYPE OMIT_INSERT_COLUMN_LIST ORDER_BY_IN_AGGREGATE QUALIFY
            PARAMETERIZED_TYPES RANGE_TYPE SAFE_FUNCTION_CALL SELECT_STAR_EXCEPT_REPLACE WEEK_WITH_WEEKDAY WITH_ON_SUBQUERY""";
    /** ZetaSQL's copy of gRPC warns that it has no name resolver, which a channel inside the process does not need. */
    private static final Logger RESOLVER_LOG = Logger.getLogger("com.google.zetasql.io.grpc.NameResolverRegistry");

    private static final LanguageOptions LANGUAGE;

    /** Fetching the built-in functions takes a second, so there is one catalog, and tables come and go under a lock. */
    private static final SimpleCatalog CATALOG = new SimpleCatalog("bigquery");

    static {
        RESOLVER_LOG.setLevel(Level.SEVERE);
        Replies.install();
        LANGUAGE = language();
        CATALOG.addZetaSQLFunctionsAndTypes(new ZetaSQLBuiltinFunctionOptions(LANGUAGE));
    }

    private Zeta() {}

    static ASTScript parse(String script) {
        return refusing(() -> Parser.parseScript(script, LANGUAGE));
    }

    static List<List<String>> tableNames(String statement) {
        return refusing(() -> Analyzer.extractTableNamesFromStatement(statement, options()));
    }

    static synchronized ResolvedStatement analyze(
            String statement, Map<List<String>, SimpleTable> tables, Parameters parameters) {
        AnalyzerOptions options = options();
        parameters.declareIn(options);
        try {
            tables.forEach(Zeta::add);
            return refusing(() -> Analyzer.analyzeStatement(statement, options, CATALOG));
        } finally {
            CATALOG.getTableNameList().forEach(CATALOG::removeSimpleTable);
            CATALOG.getCatalogList().forEach(CATALOG::removeSimpleCatalog);
        }
    }

    static synchronized String unparse(ResolvedExpr expression) {
        return Analyzer.buildExpression(expression, CATALOG);
    }

    static AnalyzerOptions options() {
        AnalyzerOptions options = new AnalyzerOptions();
        options.setLanguageOptions(LANGUAGE);
        options.setDefaultTimezone("UTC");
        options.setPruneUnusedColumns(true);
        options.addDdlPseudoColumn("_PARTITIONTIME", Types.toZeta(Field.of(Kind.TIMESTAMP)));
        options.addDdlPseudoColumn("_PARTITIONDATE", Types.toZeta(Field.of(Kind.DATE)));
        return options;
    }

    static <T> T refusing(Supplier<T> call) {
        try {
            return call.get();
        } catch (SqlException e) {
            throw ApiError.invalidQuery(e.getMessage());
        }
    }

    private static void add(List<String> path, SimpleTable table) {
        SimpleCatalog parent = CATALOG;
        for (String name : path.subList(0, path.size() - 1)) {
            SimpleCatalog child = parent.getCatalog(name);
            parent = child != null ? child : parent.addNewSimpleCatalog(name);
        }
        parent.addSimpleTable(Iterables.getLast(path), table);
    }

    private static LanguageOptions language() {
        LanguageOptions language = new LanguageOptions();
        language.setProductMode(ProductMode.PRODUCT_EXTERNAL);
        language.setSupportsAllStatementKinds();
        language.enableReservableKeyword("QUALIFY");
        for (String feature : Splitter.onPattern("\\s+").split(FEATURES)) {
            language.enableLanguageFeature(LanguageFeature.valueOf("FEATURE_" + feature));
        }
        return language;
    }
}
