package dev.tidemark.internal.schema;

import dev.tidemark.api.Warning;
import dev.tidemark.internal.document.Document;
import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.document.PathMatcher;
import dev.tidemark.internal.document.Value;
import dev.tidemark.internal.settings.FieldRules;
import dev.tidemark.internal.settings.Masks;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** Finds the rules that match nothing. One with a misspelt path would mask nothing, and nobody would notice. */
final class IdleRules {
    private IdleRules() {}

    /** @param rows those of the sample, in which a transform may have added fields to rename or give a type */
    static List<Warning> of(FieldRules rules, List<Document> sample, List<Row> rows) {
        if (sample.isEmpty()) {
            return List.of();
        }
        List<Value.Struct> read = sample.stream().map(Document::fields).toList();
        List<Value.Struct> all =
                Stream.concat(read.stream(), rows.stream().map(Row::fields)).toList();
        return Stream.of(
                        warnings("exclude", rules.exclude(), Masks::excluded, read),
                        warnings("hash", rules.hash(), Masks::hashed, read),
                        warnings("include", rules.include(), PathMatcher::new, read),
                        warnings("rename", rules.rename().keySet(), PathMatcher::new, all),
                        warnings("types", rules.types().keySet(), PathMatcher::new, all))
                .flatMap(warnings -> warnings)
                .map(SchemaCode.IDLE_RULE::warning)
                .toList();
    }

    private static Stream<String> warnings(
            String rule,
            Collection<FieldPath> paths,
            Function<List<FieldPath>, PathMatcher> matcher,
            List<Value.Struct> documents) {
        return paths.stream()
                .filter(path -> !path.equals(FieldPath.ID) && !occurs(matcher.apply(List.of(path)), documents))
                .map(path -> "fields." + rule + " names " + path + ", which no sampled document has. "
                        + (occurs(new PathMatcher(List.of(path.asWildcard())), documents)
                                ? "For the part of the path, write \"" + path.asWildcard() + "\"."
                                : "Check its spelling and letter case."));
    }

    private static boolean occurs(PathMatcher rule, List<Value.Struct> documents) {
        return documents.stream().anyMatch(rule::occursIn);
    }
}
