package dev.tidemark.workbench.editing;

import dev.tidemark.api.CommonCode;
import dev.tidemark.workbench.history.History;
import dev.tidemark.workbench.yaml.YamlText;
import java.util.List;

/** Renames and duplicates the home's export files. */
public final class ExportCopies {
    private static final List<String> TABLE = List.of("destination", "table");

    private final Exports exports;
    private final History history;

    public ExportCopies(Exports exports, History history) {
        this.exports = exports;
        this.history = history;
    }

    /** Its tables and its staged work go by the destination and not by the name, so they stay as they are. */
    public ExportRef rename(ExportRef file, String name) {
        ExportRef renamed = exports.create(name, read(file));
        exports.delete(file);
        history.move(file, renamed);
        return renamed;
    }

    /**
     * The copy writes tables of its own, which are named after it. A copy with a schedule starts paused, so that it costs
     * nothing before it has been looked at.
     */
    public ExportRef duplicate(ExportRef file, String name) {
        String text = read(file);
        ExportOutline outline = exports.validate(file, text);
        YamlText yaml = YamlText.of(text, file.file());
        String own = NewExports.nameFor(name);
        if (!outline.isUnload()) {
            yaml = yaml.set(TABLE, beside(yaml.get(TABLE).orElse(""), outline.isSet() ? own + "_{name}" : own));
        }
        boolean scheduled = outline.schedule() != null;
        for (String override : yaml.keys(List.of("overrides"))) {
            List<String> table = List.of("overrides", override, "destination", "table");
            yaml = yaml.remove(table).remove(List.of("overrides", override, "paused"));
            scheduled |= yaml.keys(List.of("overrides", override)).contains("schedule");
        }
        String copy = (scheduled ? yaml.set(List.of("paused"), "true") : yaml).text();
        String destination = exports.validate(file, copy).destination();
        if (!outline.isUnload()) {
            exports.tables().stream()
                    .filter(other -> other.outline() != null
                            && other.outline().destination().equalsIgnoreCase(destination))
                    .findFirst()
                    .ifPresent(other -> {
                        throw CommonCode.ALREADY_EXISTS.needsFix(
                                other.name() + " writes " + destination + " already.", "Choose another name.");
                    });
        }
        return exports.create(name, copy);
    }

    /** Paths in a file are relative to it, so one from elsewhere would mean something else in the home. */
    private String read(ExportRef file) {
        if (!exports.folder().equals(file.file().getParent())) {
            throw CommonCode.INVALID_OPTION.needsFix(
                    file.name() + " is not in " + exports.folder() + ".", "Rename or copy the file in its own folder.");
        }
        return exports.read(file);
    }

    /** In the same dataset. */
    private static String beside(String table, String name) {
        return table.substring(0, table.lastIndexOf('.') + 1) + name;
    }
}
