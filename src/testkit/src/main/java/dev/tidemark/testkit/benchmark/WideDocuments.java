package dev.tidemark.testkit.benchmark;

import static com.google.common.base.Preconditions.checkState;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** A few documents with thousands of fields each, from a file into DuckDB. */
final class WideDocuments {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final int DOCUMENTS = 30;
    private static final String CONSONANTS = "bcdfgklmnprstvw";
    private static final String VOWELS = "aeiou";

    private final Rig rig;

    WideDocuments(Rig rig) {
        this.rig = rig;
    }

    void measure() throws IOException {
        for (int fields : List.of(2_500, 9_900)) {
            Measurement run =
                    rig.once(new Contender(DOCUMENTS + " documents of " + fields + " fields", () -> export(fields)));
            Report.atMost("peak MB", run.megabytes(), 1_000);
        }
    }

    private Measurement export(int fields) throws IOException {
        Path folder = rig.emptyFolder("wide");
        List<String> lines = new ArrayList<>();
        for (int number = 0; number < DOCUMENTS; number++) {
            ObjectNode document = JSON.createObjectNode().put("id", number);
            for (int field = 0; field < fields; field++) {
                document.putPOJO(
                        name(field),
                        List.of(number + field, "text " + number, number + 0.5).get(field % 3));
            }
            lines.add(JSON.writeValueAsString(document));
        }
        Files.write(folder.resolve("wide.jsonl"), lines);
        Path file = Files.writeString(folder.resolve("wide.yaml"), """
                source: {type: file, path: wide.jsonl}
                key: id
                destination: {type: duckdb, path: wide.duckdb, table: orders}
                """);
        Measurement run = rig.tidemark("run", file.toString());
        try (Connection database = DriverManager.getConnection("jdbc:duckdb:" + folder.resolve("wide.duckdb"));
                Statement statement = database.createStatement();
                ResultSet found =
                        statement.executeQuery("SELECT sum(" + name(fields - 1) + " IS NOT NULL) FROM orders")) {
            checkState(found.next() && found.getInt(1) == DOCUMENTS, "The last field has no full column");
        } catch (SQLException e) {
            throw new IOException(e);
        }
        return run;
    }

    /** Like words, since names that count up are taken for data, and become one JSON column. */
    private static String name(int field) {
        return "" + CONSONANTS.charAt(field % 15) + VOWELS.charAt(field / 15 % 5) + CONSONANTS.charAt(field / 75 % 15)
                + VOWELS.charAt(field / 1125 % 5) + (field < 5625 ? "name" : "size");
    }
}
