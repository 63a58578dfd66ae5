package dev.tidemark.internal.connector.elasticsearch.client;

import static java.util.stream.Collectors.joining;

import dev.tidemark.api.CheckReport;
import dev.tidemark.api.Code;
import dev.tidemark.api.Warning;
import java.util.Collection;

/** Something that a preview, a run and a check all tell. */
public record Caveat(Code code, String subject, String detail, String remedy) {
    private static final int NAMES_SHOWN = 3;

    /** The first few names, and the number of the others. */
    public static String list(Collection<String> names) {
        String shown = names.stream().sorted().limit(NAMES_SHOWN).collect(joining(", "));
        return names.size() > NAMES_SHOWN ? shown + " and " + (names.size() - NAMES_SHOWN) + " more" : shown;
    }

    String text() {
        return detail + " " + remedy;
    }

    public Warning warning() {
        return code.warning(text());
    }

    public CheckReport.Finding finding() {
        return CheckReport.Finding.warning(code, subject, detail, remedy);
    }
}
