package dev.tidemark.workbench.text;

import dev.tidemark.api.Artifact;

/** What the terminal and the window say of an artifact. */
public final class Artifacts {
    private Artifacts() {}

    public static String kind(Artifact artifact) {
        return switch (artifact.kind()) {
            case TABLE -> "table";
            case VIEW -> "view";
            case BACKUP -> "backup";
            case STATE -> "state";
            case STAGED -> "staged work";
            case RUNS -> "run history";
        };
    }

    /** Empty for a view. */
    public static String size(Artifact artifact) {
        Long count = artifact.count();
        String noun =
                switch (artifact.kind()) {
                    case STAGED -> "file";
                    case RUNS -> "run";
                    default -> "row";
                };
        return count == null ? "" : Figures.count(count, noun);
    }
}
