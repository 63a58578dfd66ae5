package dev.tidemark.internal.table.sql;

import static java.util.stream.Collectors.joining;

import java.time.Instant;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * The outcome of a {@link Census}, as a comparison uses it.
 *
 * @param source a table or a query in brackets, with the census's columns
 * @param goneAt a time at which the documents that are gone were known to be so
 * @param applies whether their rows end now
 */
public record Fates(String source, Instant goneAt, boolean applies) {
    /** What a document is to the table. The apart table stores these names, in lower case. */
    public enum Fate {
        /** It has a live row. */
        LIVE,
        /** The export's {@code deleted} rule marks it. */
        DELETED,
        /** Another document holds its key. */
        SHARED,
        /** It has a live row, and has left the source. */
        GONE,
        /** The same, and a staged document takes over its key. */
        REPLACED,
        /** It has a live row, and is in the table under another key too. */
        COPY;

        public static Fate of(Object stored) {
            return valueOf(stored.toString().toUpperCase(Locale.ROOT));
        }

        @Override
        public String toString() {
            return "'" + name().toLowerCase(Locale.ROOT) + "'";
        }

        static String anyOf(Fate... fates) {
            return Stream.of(fates).map(Fate::toString).collect(joining(", ", "(", ")"));
        }
    }

    /** The documents whose rows end, as {@code f}. */
    String ending() {
        return source + " AS f WHERE f.fate IN " + (applies ? Fate.anyOf(Fate.GONE, Fate.COPY) : Fate.anyOf(Fate.COPY));
    }

    /** Those that the table's own rows do not tell of, as {@code f}. */
    String apart() {
        return source + " AS f WHERE f.fate IN "
                + (applies ? Fate.anyOf(Fate.DELETED, Fate.SHARED) : Fate.anyOf(Fate.DELETED, Fate.SHARED, Fate.GONE));
    }

    String replacedKeys() {
        return "SELECT f._key FROM " + source + " AS f WHERE f.fate = " + Fate.REPLACED;
    }
}
