package dev.tidemark.workbench.text;

import dev.tidemark.api.Erasure;
import dev.tidemark.api.Migration;
import java.util.List;
import java.util.stream.Stream;

/** Migrations and erasures in words, the same in the terminal and the window. */
public final class TableChanges {
    private TableChanges() {}

    public static List<String> steps(Migration migration) {
        return migration.steps().stream().map(Migration.Step::description).toList();
    }

    public static List<String> steps(Erasure erasure) {
        Stream<String> rows = erasure.tables().stream()
                .filter(table -> table.rows() > 0)
                .map(table -> "Delete " + Figures.count(table.rows(), "row") + " from " + table.name() + ".");
        Stream<String> staged = Stream.of(erasure.stagedFiles())
                .filter(files -> files > 0)
                .map(files -> "Discard " + Figures.count(files, "staged file")
                        + ". The next run reads their documents again.");
        return Stream.concat(rows, staged).toList();
    }

    public static String headline(Migration migration) {
        if (migration.steps().isEmpty()) {
            return "The table is in line with the settings. There is nothing to migrate.";
        } else if (migration.applied()) {
            return "The table is migrated, and has kept every row.";
        }
        return "The migration keeps every row, and takes "
                + Figures.count(migration.steps().size(), "step") + "."
                + (migration.removesValues() ? " The values that it removes or hashes cannot be brought back." : "");
    }

    public static String headline(Erasure erasure) {
        String what = Figures.count(erasure.rows(), "row") + " of "
                + Figures.count(erasure.keys().size(), "key");
        if (steps(erasure).isEmpty()) {
            return "No row is stored under " + (erasure.keys().size() == 1 ? "that key." : "those keys.");
        }
        return erasure.applied()
                ? "Erased " + what + "."
                : "The erasure removes " + what + ", which cannot be brought back.";
    }
}
