package dev.tidemark.workbench.editing;

import dev.tidemark.internal.exportfile.ExportReader;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Names an export file, or one member of a file that describes a whole database.
 *
 * @param member null for the file as a whole
 */
public record ExportRef(Path file, @Nullable String member) {
    public ExportRef {
        file = file.toAbsolutePath().normalize();
    }

    public static ExportRef of(Path file) {
        return new ExportRef(file, null);
    }

    /** As users write it: {@code orders}, or {@code shop.orders} for a member. */
    public String name() {
        return ExportReader.nameOf(file) + (member == null ? "" : "." + member);
    }
}
