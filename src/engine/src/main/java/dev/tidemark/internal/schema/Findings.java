package dev.tidemark.internal.schema;

import dev.tidemark.api.Remedy;
import dev.tidemark.api.Warning;
import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.settings.FieldRules;
import dev.tidemark.internal.support.Words;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;

/**
 * What encoding some rows brought to light. Stored in manifests.
 *
 * @param unknown the fields that have no column, or a provisional one
 * @param fractions INT64 columns that met a fraction
 * @param big INT64 columns that took a value which a double would round
 * @param misfits by field, the values that went to {@code _extra}
 * @param seconds TIMESTAMP columns that took seconds which the source read as milliseconds
 */
public record Findings(
        Shape unknown,
        Set<FieldPath> fractions,
        Set<FieldPath> big,
        Map<String, Misfit> misfits,
        Set<FieldPath> seconds) {
    private static final int MOST_MISFIT_FIELDS = 200;
    private static final String OTHER_FIELDS = "other fields";
    private static final int MOST_WARNINGS = 10;

    public Findings {
        seconds = Objects.requireNonNullElseGet(seconds, HashSet::new);
    }

    public static Findings none() {
        return new Findings(new Shape(), new HashSet<>(), new HashSet<>(), new TreeMap<>(), new HashSet<>());
    }

    public void merge(Findings other) {
        unknown.merge(other.unknown);
        fractions.addAll(other.fractions);
        big.addAll(other.big);
        other.misfits.forEach(this::add);
        seconds.addAll(other.seconds);
    }

    void add(String field, Misfit misfit) {
        boolean named = misfits.size() < MOST_MISFIT_FIELDS || misfits.containsKey(field);
        misfits.merge(
                named ? field : OTHER_FIELDS, named ? misfit : Misfit.withoutColumn(misfit.count()), Misfit::plus);
    }

    /** The commonest misfits, each with the type that would take them, and the times that look wrong. */
    public List<Warning> warnings() {
        List<Warning> warnings = new ArrayList<>();
        misfits.entrySet().stream()
                .sorted(Comparator.comparingLong(entry -> -entry.getValue().count()))
                .limit(MOST_WARNINGS)
                .forEach(entry -> warnings.add(entry.getValue().warning(entry.getKey())));
        if (misfits.size() > MOST_WARNINGS) {
            warnings.add(SchemaCode.VALUES_IN_EXTRA.warning(
                    Words.count(misfits.size() - MOST_WARNINGS, "more field") + " had values that went to _extra."));
        }
        seconds.stream()
                .sorted(Comparator.comparing(FieldPath::toString))
                .limit(MOST_WARNINGS)
                .forEach(field -> warnings.add(SchemaCode.DATES_LOOK_LIKE_SECONDS.warning(
                        field + " has dates in January or February 1970. These look like seconds, which the mapping"
                                + " reads as milliseconds. To read them as seconds, set its type to "
                                + FieldRules.TypeOverride.SECONDS
                                + " under fields.types, and migrate a table that has them.",
                        Remedy.MIGRATE)));
        return warnings;
    }

    /** For the findings of a sample. */
    public List<Warning> sampleWarnings() {
        return warnings().stream()
                .map(warning -> new Warning(warning.code(), "In the sample, " + warning.message(), List.of()))
                .toList();
    }
}
