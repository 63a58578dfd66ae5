package dev.tidemark.testkit.google.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.zetasql.ParseLocationRange;
import com.google.zetasql.parser.ASTNodes.ASTAlterStatementBase;
import com.google.zetasql.parser.ASTNodes.ASTAssertStatement;
import com.google.zetasql.parser.ASTNodes.ASTBeginStatement;
import com.google.zetasql.parser.ASTNodes.ASTCommitStatement;
import com.google.zetasql.parser.ASTNodes.ASTCreateStatement;
import com.google.zetasql.parser.ASTNodes.ASTCreateTableStmtBase;
import com.google.zetasql.parser.ASTNodes.ASTCreateViewStatementBase;
import com.google.zetasql.parser.ASTNodes.ASTDropStatement;
import com.google.zetasql.parser.ASTNodes.ASTIdentifier;
import com.google.zetasql.parser.ASTNodes.ASTInsertStatement;
import com.google.zetasql.parser.ASTNodes.ASTPathExpression;
import com.google.zetasql.parser.ASTNodes.ASTQueryStatement;
import com.google.zetasql.parser.ASTNodes.ASTRollbackStatement;
import com.google.zetasql.parser.ASTNodes.ASTScriptStatement;
import com.google.zetasql.parser.ASTNodes.ASTStatement;
import dev.tidemark.testkit.google.http.ApiError;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** A query's text, cut into statements by ZetaSQL's parser. */
public record Script(List<Statement> statements) {
    private static final int LONGEST = 1024 * 1024;

    /**
     * @param defined the table that a DDL statement is about; empty for any other statement
     * @param writes whether it may change something outside the script
     */
    public record Statement(String sql, List<String> defined, boolean writes, boolean alters) {
        /** The tables that it reads, or changes by DML. */
        List<List<String>> tables() {
            return Zeta.tableNames(sql);
        }
    }

    public static Script parse(String sql) {
        byte[] bytes = sql.getBytes(UTF_8);
        if (sql.length() > LONGEST) {
            throw ApiError.invalid(
                    "The query is too large. The maximum standard SQL query length is 1024.00K characters.");
        }
        List<Statement> statements = new ArrayList<>();
        Set<List<String>> temporary = new HashSet<>();
        for (ASTStatement node : Zeta.parse(sql).getStatementListNode().getStatementList()) {
            if (node instanceof ASTScriptStatement) {
                throw ApiError.unsupported("variables and control flow in scripts");
            }
            ParseLocationRange range = node.getParseLocationRange();
            String text = new String(bytes, range.start(), range.end() - range.start(), UTF_8);
            if (isTemporary(node)) {
                temporary.add(defined(node));
            }
            boolean writes = writes(node)
                    && !(node instanceof ASTInsertStatement insert
                            && insert.getTargetPath() instanceof ASTPathExpression target
                            && temporary.contains(parts(target)));
            statements.add(new Statement(text, defined(node), writes, node instanceof ASTAlterStatementBase));
        }
        if (statements.isEmpty()) {
            throw ApiError.invalidQuery("Syntax error: Unexpected end of script");
        }
        return new Script(List.copyOf(statements));
    }

    public boolean writes() {
        return statements.stream().anyMatch(Statement::writes);
    }

    /** Every name of a table in the script, temporary ones included. */
    public Stream<List<String>> names() {
        return statements.stream()
                .flatMap(statement -> Stream.concat(Stream.of(statement.defined()), statement.tables().stream()))
                .filter(path -> !path.isEmpty());
    }

    private static boolean writes(ASTStatement node) {
        return !(node instanceof ASTQueryStatement
                || node instanceof ASTAssertStatement
                || node instanceof ASTBeginStatement
                || node instanceof ASTCommitStatement
                || node instanceof ASTRollbackStatement
                || isTemporary(node));
    }

    private static boolean isTemporary(ASTStatement node) {
        return node instanceof ASTCreateStatement create
                && create.getScope().name().equals("TEMPORARY");
    }

    private static List<String> defined(ASTStatement node) {
        ASTPathExpression path;
        if (node instanceof ASTCreateTableStmtBase create) {
            path = create.getName();
        } else if (node instanceof ASTCreateViewStatementBase create) {
            path = create.getName();
        } else if (node instanceof ASTDropStatement drop) {
            path = drop.getName();
        } else if (node instanceof ASTAlterStatementBase alter && alter.getPath() != null) {
            path = alter.getPath();
        } else {
            return List.of();
        }
        return parts(path);
    }

    private static List<String> parts(ASTPathExpression path) {
        return path.getNames().stream().map(ASTIdentifier::getIdString).toList();
    }
}
