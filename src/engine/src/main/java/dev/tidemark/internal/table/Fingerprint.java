package dev.tidemark.internal.table;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.tidemark.internal.document.CursorKind;
import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.settings.Destination;
import dev.tidemark.internal.settings.Export;
import dev.tidemark.internal.settings.FieldRules;
import dev.tidemark.internal.settings.Masks;
import dev.tidemark.internal.support.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The settings that give a table's rows their meaning. Addresses, passwords and the export's name are not among them.
 *
 * @param table the owner of the state, since tables of one name can share a work dataset
 * @param filter a digest, as a filter may hold values that are masked
 * @param layout null for typed columns
 */
public record Fingerprint(
        String table,
        String source,
        String filter,
        String key,
        String cursor,
        @Nullable CursorKind cursorKind,
        String masking,
        boolean keepsHistory,
        @Nullable String layout,
        @Nullable Adoption adoption) {

    public static Fingerprint of(
            Export export, String hashKeyMark, @Nullable CursorKind kind, @Nullable Adoption adoption) {
        FieldRules rules = export.fields();
        String filter = export.source().filter();
        return new Fingerprint(
                export.destination().identity(),
                export.source().identity(),
                filter.isEmpty() ? "" : Words.digest(filter, 16),
                export.key().stream().map(FieldPath::toString).collect(joining(", ")),
                export.cursor() == null ? "" : export.cursor().field().toString(),
                kind,
                Stream.of(
                                rule("include", rules.include()),
                                rule("exclude", rules.exclude()),
                                rule("hash", rules.hash()),
                                hashKeyMark.isEmpty() ? "" : "hashKey #" + hashKeyMark,
                                Masks.of(export).exceedFormatOne() ? "applied to _key and _id too" : "")
                        .filter(rule -> !rule.isEmpty())
                        .collect(joining("; ")),
                export.destination().mode() == Destination.Mode.APPEND,
                export.firebase() == null ? null : "firebase",
                adoption);
    }

    /** In words, what differs from the settings that filled the table. */
    public List<String> changesSince(Fingerprint old) {
        List<String> changes = new ArrayList<>();
        compare("source", old.source, source, changes);
        if (!filter.equals(old.filter)) {
            changes.add("the filter has changed");
        }
        compare("key", old.key, key, changes);
        compare("cursor", old.cursor, cursor, changes);
        if (cursorKind != null && old.cursorKind != null) {
            compare("cursor's kind", old.cursorKind.spelling(), cursorKind.spelling(), changes);
        }
        compare("masking", old.masking, masking, changes);
        compare(
                "mode",
                old.keepsHistory ? "append" : "merge or replace",
                keepsHistory ? "append" : "merge or replace",
                changes);
        compare("layout", requireNonNullElse(old.layout, "columns"), requireNonNullElse(layout, "columns"), changes);
        return changes;
    }

    private static void compare(String setting, String before, String now, List<String> changes) {
        if (!before.equals(now)) {
            changes.add("the " + setting + " was " + (before.isEmpty() ? "not set" : before) + " and is now "
                    + (now.isEmpty() ? "not set" : now));
        }
    }

    private static String rule(String name, List<FieldPath> paths) {
        return paths.isEmpty()
                ? ""
                : name + " "
                        + paths.stream()
                                .map(FieldPath::toString)
                                .sorted()
                                .distinct()
                                .toList();
    }
}
