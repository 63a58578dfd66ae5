package dev.tidemark.internal.connector.elasticsearch.mapping;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.internal.connector.elasticsearch.client.Caveat;
import dev.tidemark.internal.connector.elasticsearch.client.SearchCode;
import java.util.Collection;

/** A way to set up an index that lets an export succeed with less than was written to it. */
public enum Hazard {
    PRUNED(
            SearchCode.SOURCE_INCOMPLETE,
            "_source",
            "The mapping of %s prunes _source, so some fields cannot be exported.",
            "To get them, remove includes and excludes from the mapping and index the documents again."),
    SYNTHETIC(
            SearchCode.SOURCE_INCOMPLETE,
            "_source",
            "The _source of %s is synthetic: arrays may come sorted and without repeats, "
                    + "and points less exact than they were sent.",
            "Where that matters, set index.mapping.source.mode to stored in new indices."),
    UNMAPPED_DROPPED(
            SearchCode.SOURCE_INCOMPLETE,
            "_source",
            "The index mode of %s is columnar, and with dynamic: false it does not keep fields that are not mapped.",
            "To export such fields, map them before they are written."),
    UNREFRESHED(
            SearchCode.REFRESH_DISABLED,
            "Refresh",
            "The refresh_interval of %s is -1, so no search sees a write until the index is refreshed.",
            "Refresh it before a run that is to have the latest writes."),
    FROZEN(
            SearchCode.INDICES_SKIPPED,
            "Indices",
            "Searches leave out indices that the freeze API froze: %s.",
            "To export them, unfreeze them.");

    private final SearchCode code;
    private final String subject;
    private final String detail;
    private final String remedy;

    Hazard(SearchCode code, String subject, String detail, String remedy) {
        this.code = code;
        this.subject = subject;
        this.detail = detail;
        this.remedy = remedy;
    }

    /** @param index its mappings and flat settings */
    public boolean isIn(JsonNode index) {
        JsonNode source = index.at("/mappings/_source");
        JsonNode settings = index.path("settings");
        return switch (this) {
            case PRUNED ->
                !source.path("includes").isEmpty() || !source.path("excludes").isEmpty();
            case SYNTHETIC -> source.path("mode").asText(sourceMode(settings)).equalsIgnoreCase("synthetic");
            case UNMAPPED_DROPPED ->
                settings.path("index.mode").asText().endsWith("columnar")
                        && index.path("mappings").findValuesAsText("dynamic").contains("false");
            case UNREFRESHED -> settings.path("index.refresh_interval").asText().equals("-1");
            case FROZEN -> settings.path("index.frozen").asBoolean();
        };
    }

    public Caveat warning(Collection<String> indices) {
        return new Caveat(code, subject, detail.replace("%s", Caveat.list(indices)), remedy);
    }

    private static String sourceMode(JsonNode settings) {
        String mode = settings.path("index.mode").asText();
        // A columnar index rebuilds _source from its columns even where it stores the result.
        return mode.endsWith("columnar")
                ? "synthetic"
                : settings.path("index.mapping.source.mode")
                        .asText(mode.matches("logsdb|time_series") ? "synthetic" : "stored");
    }
}
