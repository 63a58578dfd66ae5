package dev.tidemark.internal.export.plan;

import static java.util.stream.Collectors.toCollection;

import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.settings.Export;
import dev.tidemark.internal.settings.FieldRules;
import dev.tidemark.internal.settings.Transform;
import dev.tidemark.internal.support.Json;
import dev.tidemark.internal.support.Words;
import dev.tidemark.internal.table.state.Fingerprint;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/**
 * The settings that decide what a plan's staged rows hold. Every component of {@link Export} is either here or in the
 * {@link Fingerprint}, or is named in {@link #INDIFFERENT}; a test fails for one that is not.
 *
 * @param keyMark the hash key's check value
 */
public record PlanSettings(Export export, String keyMark) {
    /** These change where, when or how fast rows are staged, and no row. */
    static final Set<String> INDIFFERENT =
            Set.of("name", "staging", "readers", "flush", "after", "views", "retain", "unattended", "warnings");

    public String digest() {
        FieldRules rules = export.fields();
        return Words.digest(
                Json.write(Arrays.asList(
                        Fingerprint.of(export, keyMark, null, null),
                        export.source().label(),
                        export.cursor(),
                        sorted(rules.rename()),
                        sorted(rules.types()),
                        rules.newFields(),
                        export.deletes(),
                        export.destination().mode(),
                        export.batch(),
                        export.firebase(),
                        Optional.ofNullable(export.transform())
                                .map(Transform::url)
                                .orElse(null))),
                16);
    }

    public boolean made(Plan plan) {
        return plan.settings().equals(plan.format() == Plan.FORMAT ? digest() : FormatOnePlans.digest(export, keyMark));
    }

    static Set<String> sorted(Map<FieldPath, ?> rules) {
        return rules.entrySet().stream().map(Object::toString).collect(toCollection(TreeSet::new));
    }
}
