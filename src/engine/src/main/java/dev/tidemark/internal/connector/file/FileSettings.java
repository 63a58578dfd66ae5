package dev.tidemark.internal.connector.file;

import dev.tidemark.internal.settings.SourceSettings;
import java.nio.file.Path;

/**
 * Files of JSON.
 *
 * @param folder where a relative pattern starts
 * @param pattern a file or a glob, as the export file has it
 */
public record FileSettings(Path folder, String pattern) implements SourceSettings {
    @Override
    public String type() {
        return "file";
    }

    @Override
    public boolean isFiles() {
        return true;
    }

    /** A path is an address: the same records may be in another file tomorrow, or on another machine. */
    @Override
    public String identity() {
        return "file";
    }

    @Override
    public String filter() {
        return "";
    }

    @Override
    public String label() {
        return "Files " + pattern;
    }
}
