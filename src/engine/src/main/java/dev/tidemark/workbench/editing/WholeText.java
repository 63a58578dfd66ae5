package dev.tidemark.workbench.editing;

import static java.util.stream.Collectors.toCollection;

import dev.tidemark.internal.exportfile.MemberNames;
import dev.tidemark.internal.exportfile.SetKeys;
import dev.tidemark.internal.spi.CatalogType;
import dev.tidemark.internal.spi.source.Catalog;
import dev.tidemark.workbench.connections.Connection;
import dev.tidemark.workbench.discovery.Services;
import dev.tidemark.workbench.yaml.YamlScalars;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The text of a new file of many members. */
final class WholeText {
    private WholeText() {}

    static String of(
            Connection source,
            List<String> entries,
            List<String> except,
            NewExports.Target target,
            @Nullable String schedule) {
        CatalogType<?> type = Services.sourceType(source);
        List<String> lines = new ArrayList<>(List.of("source:", NewExports.line("connection", source.name())));
        if (entries.stream().noneMatch(Catalog::isEverything)) {
            lines.add("  # Add \"*\" to take those that appear later too.");
        }
        lines.addAll(list(type.membersKey().name(), entries));
        lines.addAll(list(SetKeys.EXCEPT.name(), except));
        if (schedule != null) {
            lines.add("schedule: " + YamlScalars.write(schedule, false));
        }
        lines.addAll(NewExports.destination(target, SetKeys.PLACEHOLDER));
        lines.addAll(renamings(entries));
        return String.join("\n", lines) + "\n";
    }

    private static List<String> list(String key, List<String> items) {
        List<String> written =
                items.stream().map(item -> YamlScalars.write(item, true)).toList();
        if (written.isEmpty()) {
            return List.of();
        } else if (written.toString().length() < 80) {
            return List.of("  " + key + ": " + written);
        }
        return Stream.concat(Stream.of("  " + key + ":"), written.stream().map(item -> "    - " + item))
                .toList();
    }

    /** An index {@code orders} and a pattern {@code orders-*} would share a table. The file shows how that was settled. */
    private static List<String> renamings(List<String> entries) {
        List<String> named =
                entries.stream().filter(entry -> !Catalog.isEverything(entry)).toList();
        Set<String> taken = named.stream().map(WholeText::folded).collect(toCollection(HashSet::new));
        Set<String> seen = new HashSet<>();
        List<String> lines = new ArrayList<>();
        for (String entry : named) {
            if (!seen.add(folded(entry))) {
                int number = 2;
                while (!taken.add(folded(entry) + "_" + number)) {
                    number++;
                }
                lines.add("  " + YamlScalars.write(entry, true) + ": {name: " + MemberNames.of(entry) + "_" + number
                        + "}");
            }
        }
        if (!lines.isEmpty()) {
            lines.addAll(0, List.of("# These would otherwise have the name of an earlier entry.", "overrides:"));
        }
        return lines;
    }

    private static String folded(String entry) {
        return MemberNames.of(entry).toLowerCase(Locale.ROOT);
    }
}
