package dev.tidemark.internal.schema;

import dev.tidemark.internal.document.ColumnType;
import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.document.PathMatcher;
import dev.tidemark.internal.settings.FieldRules;
import dev.tidemark.internal.settings.Masks;
import java.util.List;
import java.util.Set;

/**
 * Where masking rules stand at a column, on the way down from the top level. It tells of columns what {@link Masker} does to values.
 *
 * @param jsonTexts the fields whose STRING columns can hold objects as JSON text
 */
public record MaskPosition(
        PathMatcher include,
        PathMatcher exclude,
        PathMatcher hash,
        PathMatcher hashedBefore,
        FieldPath path,
        Set<FieldPath> jsonTexts) {
    private static final PathMatcher EVERYTHING = new PathMatcher(List.of(FieldPath.ROOT));

    public enum Effect {
        NONE,
        EXCLUDED,
        HASHED,
        /** The column has no fields of its own, and the rules may cover a part of a value. */
        WITHIN
    }

    public static MaskPosition of(FieldRules rules, List<FieldPath> hashedBefore, Set<FieldPath> jsonTexts) {
        return new MaskPosition(
                rules.include().isEmpty() ? EVERYTHING : new PathMatcher(rules.include()),
                Masks.excluded(rules.exclude()),
                Masks.hashed(rules.hash()),
                Masks.hashed(hashedBefore),
                FieldPath.ROOT,
                jsonTexts);
    }

    public MaskPosition enter(String name) {
        return new MaskPosition(
                include.enter(name),
                exclude.enter(name),
                hash.enter(name),
                hashedBefore.enter(name),
                path.child(name),
                jsonTexts);
    }

    public MaskPosition enter(FieldPath below) {
        MaskPosition position = this;
        for (String name : below.segments()) {
            position = position.enter(name);
        }
        return position;
    }

    /** For a record, {@link Effect#NONE} leaves the question to its fields. */
    public Effect on(Field field) {
        boolean opaque = field.type() == ColumnType.JSON
                || field.type() == ColumnType.OTHER
                || (field.type() == ColumnType.STRING && jsonTexts.contains(path));
        boolean point = field.type() == ColumnType.GEOGRAPHY;
        boolean included = (opaque || field.type() == ColumnType.RECORD) ? !include.exhausted() : include.matched();
        if (!included || exclude.matched() || (point && Masker.namesACoordinate(exclude))) {
            return Effect.EXCLUDED;
        } else if (!hashedBefore.matched() && (hash.matched() || (point && Masker.namesACoordinate(hash)))) {
            return Effect.HASHED;
        }
        return opaque && !(include.matched() && exclude.exhausted() && hash.exhausted()) ? Effect.WITHIN : Effect.NONE;
    }
}
