package dev.tidemark.internal.table.state;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Splitter;
import dev.tidemark.internal.document.CursorKind;
import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.settings.Destination;
import dev.tidemark.internal.settings.Export;
import dev.tidemark.internal.settings.FieldRules;
import dev.tidemark.internal.settings.FirebaseLayout;
import dev.tidemark.internal.settings.Masks;
import dev.tidemark.internal.support.Json;
import dev.tidemark.internal.support.Words;
import dev.tidemark.internal.table.sql.Adoption;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The settings that give a table's rows their meaning. Addresses, passwords and the export's name are not among them.
 *
 * @param table the owner of the state, since tables of one name can share a work dataset
 * @param filter a digest, as a filter may hold values that are masked
 * @param hashKey a check value that tells one key from another; empty without one
 * @param deleted a digest of the rule. This and what follows is null where format 1 did not record it
 * @param layout null for typed columns
 * @param timeColumn that of a changelog, if it is filled
 */
public record Fingerprint(
        String table,
        String source,
        String filter,
        String key,
        String cursor,
        @Nullable CursorKind cursorKind,
        String masking,
        String hashKey,
        boolean keepsHistory,
        @Nullable String layout,
        @Nullable Adoption adoption,
        @Nullable String deleted,
        @Nullable Boolean transformed,
        @Nullable String timeColumn) {

    private static final String ON_KEYS = "applied to _key and _id too";
    private static final Pattern KEY_IN_MASKING = Pattern.compile("; hashKey #(\\p{XDigit}{8})");

    public static Fingerprint of(
            Export export, String hashKeyMark, @Nullable CursorKind kind, @Nullable Adoption adoption) {
        FieldRules rules = export.fields();
        Export.DeletedRule deleted = export.deleted();
        return new Fingerprint(
                export.destination().identity(),
                export.source().identity(),
                digest(export.source().filter()),
                export.key().stream().map(FieldPath::toString).collect(joining(", ")),
                export.cursor() == null ? "" : export.cursor().field().toString(),
                kind,
                Stream.of(
                                rule("include", rules.include()),
                                rule("exclude", rules.exclude()),
                                rule("hash", rules.hash()),
                                Masks.of(export).exceedFormatOne() ? ON_KEYS : "")
                        .filter(rule -> !rule.isEmpty())
                        .collect(joining("; ")),
                rules.hash().isEmpty() ? "" : hashKeyMark,
                export.destination().mode() == Destination.Mode.APPEND,
                export.firebase() == null ? null : "firebase",
                adoption,
                deleted == null ? "" : digest(deleted.field() + Json.write(new TreeSet<>(deleted.values()))),
                export.transform() != null,
                Optional.ofNullable(export.firebase())
                        .map(FirebaseLayout::timeColumn)
                        .map(FirebaseLayout.TimeColumn::spelling)
                        .orElse(null));
    }

    /** Format 1 wrote the hash key's check value among the masking rules. */
    public static Fingerprint read(String json) {
        ObjectNode stored = Json.read(json, ObjectNode.class);
        if (!stored.has("hashKey")) {
            Matcher mark = KEY_IN_MASKING.matcher(stored.path("masking").asText());
            stored.put("hashKey", mark.find() ? mark.group(1) : "");
            stored.put("masking", mark.replaceFirst("").replaceFirst("^hashKey #\\p{XDigit}{8}$", ""));
        }
        return Json.read(Json.write(stored), Fingerprint.class);
    }

    /** In words, what differs from the settings that filled the table, such that only a reload can bring it in line. */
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
        if (hasOtherHashKeyThan(old)) {
            changes.add("the hashKey has changed");
        }
        compare("mode", old.mode(), mode(), changes);
        compare("layout", requireNonNullElse(old.layout, "columns"), requireNonNullElse(layout, "columns"), changes);
        if (old.transformed != null && !old.transformed.equals(transformed)) {
            changes.add("the transform was " + (old.transformed ? "removed" : "added"));
        }
        if (old.timeColumn != null && timeColumn != null) {
            compare("timeColumn", old.timeColumn, timeColumn, changes);
        }
        return changes;
    }

    public Fingerprint withMasksOf(Fingerprint other) {
        return new Fingerprint(
                table,
                source,
                filter,
                key,
                cursor,
                cursorKind,
                other.masking,
                other.hashKey,
                keepsHistory,
                layout,
                adoption,
                deleted,
                transformed,
                timeColumn);
    }

    /** For rows that have been through these masks and the other's. */
    public Fingerprint withMasksOfBoth(Fingerprint other) {
        String both = Stream.of(
                        rule("include", (other.masked("include").isEmpty() ? this : other).masked("include")),
                        rule(
                                "exclude",
                                Stream.of(this, other)
                                        .flatMap(each -> each.masked("exclude").stream())
                                        .toList()),
                        rule(
                                "hash",
                                Stream.of(this, other)
                                        .flatMap(each -> each.masked("hash").stream())
                                        .toList()),
                        ON_KEYS)
                .filter(rule -> !rule.isEmpty())
                .collect(joining("; "));
        return new Fingerprint(
                table,
                source,
                filter,
                key,
                cursor,
                cursorKind,
                both,
                hashKey.isEmpty() ? other.hashKey : hashKey,
                keepsHistory,
                layout,
                adoption,
                deleted,
                transformed,
                timeColumn);
    }

    public Fingerprint with(@Nullable Adoption other) {
        return new Fingerprint(
                table,
                source,
                filter,
                key,
                cursor,
                cursorKind,
                masking,
                hashKey,
                keepsHistory,
                layout,
                other,
                deleted,
                transformed,
                timeColumn);
    }

    public List<FieldPath> keyFields() {
        return paths(key);
    }

    /** @param rule {@code include}, {@code exclude} or {@code hash} */
    public List<FieldPath> masked(String rule) {
        Matcher list = Pattern.compile(
                        "(?s)(?:^|; )" + rule + " \\[(.*?)](?=$|; (?:exclude \\[|hash \\[|" + ON_KEYS + "))")
                .matcher(masking);
        return list.find() ? paths(list.group(1)) : List.of();
    }

    /** See {@link Masks#exceedFormatOne}. */
    public boolean masksKeysBeyondFormatOne() {
        return masking.endsWith(ON_KEYS);
    }

    public boolean hasOtherHashKeyThan(Fingerprint old) {
        return !hashKey.isEmpty() && !old.hashKey.isEmpty() && !hashKey.equals(old.hashKey);
    }

    /** Whether a run has to look at the table, or bring it in line, before anything is flushed into it. */
    public boolean differsFrom(Fingerprint old) {
        return !changesSince(old).isEmpty() || !masking.equals(old.masking) || hasOtherDeletedRuleThan(old);
    }

    /** Such a change keeps every row's meaning, once all documents have been held against the new rule. */
    public boolean hasOtherDeletedRuleThan(Fingerprint old) {
        return old.deleted != null && !old.deleted.equals(deleted);
    }

    private String mode() {
        return keepsHistory ? "append" : "merge or replace";
    }

    private static void compare(String setting, String before, String now, List<String> changes) {
        if (!before.equals(now)) {
            changes.add("the " + setting + " was " + (before.isEmpty() ? "not set" : before) + " and is now "
                    + (now.isEmpty() ? "not set" : now));
        }
    }

    private static String digest(String text) {
        return text.isEmpty() ? "" : Words.digest(text, 16);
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

    /** A name can hold a comma too, which then makes two paths that match nothing. */
    private static List<FieldPath> paths(String list) {
        return Splitter.onPattern(", (?=(?:[^`]*+`[^`]*+`)*+[^`]*+$)")
                .omitEmptyStrings()
                .splitToStream(list)
                .map(FieldPath::parse)
                .toList();
    }
}
