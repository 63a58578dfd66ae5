package dev.tidemark.internal.settings;

import dev.tidemark.api.Warning;
import java.util.List;

/**
 * What a file of many members says before anyone has asked the source which members there are. The engine never runs
 * one: each member becomes an {@link Export} first.
 *
 * @param entries the collections or indices as written, patterns included
 * @param template the settings of a member with no override, with stand-ins for its collection and its table
 * @param overridden the same for each override
 */
public record ExportSet(
        String name, List<String> entries, Export template, List<Export> overridden, List<Warning> warnings)
        implements Job {
    /** Stands for the collection, and for a member's name in the table's, in the templates. */
    public static final String STAND_IN = "any__member";

    @Override
    public Unattended unattended() {
        return template.unattended();
    }
}
