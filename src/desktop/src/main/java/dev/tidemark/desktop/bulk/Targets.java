package dev.tidemark.desktop.bulk;

import static dev.tidemark.desktop.text.Texts.text;

import dev.tidemark.desktop.model.ExportSummary;
import dev.tidemark.workbench.editing.ExportRef;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The tables that an action is for.
 *
 * @param scopes what to edit or run for them: a file, where all of its members are among them, and otherwise each table
 */
public record Targets(List<ExportSummary> tables, List<ExportRef> scopes) {
    public static Targets of(List<ExportSummary> tables, Collection<ExportSummary> all) {
        Set<ExportRef> chosen = tables.stream().map(ExportSummary::ref).collect(Collectors.toSet());
        Set<Path> partly = all.stream()
                .filter(summary -> !chosen.contains(summary.ref()))
                .map(summary -> summary.ref().file())
                .collect(Collectors.toSet());
        return new Targets(
                tables,
                tables.stream()
                        .map(ExportSummary::ref)
                        .map(ref -> partly.contains(ref.file()) ? ref : ExportRef.of(ref.file()))
                        .distinct()
                        .toList());
    }

    /** One's name, or how many they are. */
    public String name() {
        return scopes.size() == 1 ? scopes.get(0).name() : text("bulk.tables", tables.size());
    }

    public List<ExportRef> refs() {
        return tables.stream().map(ExportSummary::ref).toList();
    }
}
