package dev.tidemark.workbench.editing;

import com.anyascii.AnyAscii;
import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import dev.tidemark.api.CommonCode;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.home.Home;
import dev.tidemark.internal.settings.Export;
import dev.tidemark.internal.settings.ExportSet;
import dev.tidemark.internal.settings.Job;
import dev.tidemark.workbench.connections.Connection;
import dev.tidemark.workbench.discovery.CursorAdvice;
import dev.tidemark.workbench.discovery.Services;
import dev.tidemark.workbench.yaml.YamlScalars;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Writes an export file for each chosen collection or index, or one for all. It never overwrites a file, nor shares a table. */
public final class NewExports {
    private static final int NAME_LIMIT = 100;

    /**
     * @param cursor null for none
     * @param note written beside the cursor as a comment, such as {@link CursorAdvice#warning()}
     * @param filter as the source's filter takes it; empty for none
     * @param start the cursor value that the table begins at; empty for none
     */
    public record Choice(
            String entry, @Nullable String cursor, @Nullable String note, String filter, String start) {
        public Choice(String entry, @Nullable String cursor, @Nullable String note) {
            this(entry, cursor, note, "", "");
        }
    }

    /**
     * @param destination a saved connection
     * @param dataset BigQuery's dataset or DuckDB's schema; null for the connection's own
     * @param mode one of {@link ExportOutline#MODES}
     * @param staging a bucket or a folder; null for the home's
     */
    public record Target(
            Connection destination,
            @Nullable String dataset,
            String mode,
            @Nullable String staging) {}

    /** @param isNew false if this file already exported the entry to that table, and was left as it is */
    public record Created(String entry, Path file, boolean isNew) {
        public ExportRef ref() {
            return ExportRef.of(file);
        }
    }

    private record Known(Path file, Export export) {}

    private final Home home;
    private final Exports exports;

    public NewExports(Home home, Exports exports) {
        this.home = home;
        this.exports = exports;
    }

    /** The name that an entry's export and table get, unless it is taken. Touches nothing. */
    public static String nameFor(String entry) {
        String name = CharMatcher.is('_')
                .trimFrom(AnyAscii.transliterate(entry.replaceAll("\\{[^{}]*}", ""))
                        .replaceAll("[\\W_]+", "_"));
        return name.isEmpty() ? "documents" : Ascii.truncate(name, NAME_LIMIT, "");
    }

    /** @param source a saved connection */
    public List<Created> create(Connection source, List<Choice> choices, Target target) {
        return create(source, choices, target, home.exports());
    }

    public List<Created> create(Connection source, List<Choice> choices, Target target, Path folder) {
        Map<String, Known> byTable = new HashMap<>();
        for (Path file : Exports.files(folder)) {
            exports.tryRead(file).ifPresent(export -> byTable.put(tableOf(export), new Known(file, export)));
        }
        List<Created> created = new ArrayList<>();
        for (Choice choice : choices) {
            created.add(create(source, choice, target, folder.toAbsolutePath().normalize(), byTable));
        }
        return created;
    }

    /**
     * A file of many members, not yet saved.
     *
     * @param entries names and patterns, such as {@code **} or {@code clicks-*}
     * @param schedule such as {@code every 15m}
     */
    public static String wholeText(
            Connection source, List<String> entries, List<String> except, Target target, @Nullable String schedule) {
        return WholeText.of(source, entries, except, target, schedule);
    }

    /**
     * Saves a file of many members under the name, or under a numbered one if that is taken. It keeps a file that already
     * fills those tables from that source.
     */
    public Created createWhole(String name, String text, Path folder) {
        Path place = folder.toAbsolutePath().normalize();
        String free = nameFor(name);
        Export wanted = template(exports.job(ExportRef.of(place.resolve(free + ".yaml")), text))
                .orElseThrow();
        for (Path file : Exports.files(place)) {
            Export other = tryTemplate(file).orElse(null);
            if (other != null
                    && other.source().equals(wanted.source())
                    && tableOf(other).equals(tableOf(wanted))) {
                return new Created(name, file, false);
            }
        }
        return new Created(name, write(place, free, text), true);
    }

    private Optional<Export> tryTemplate(Path file) {
        try {
            return template(exports.job(ExportRef.of(file)));
        } catch (TidemarkException e) {
            return Optional.empty();
        }
    }

    private static Optional<Export> template(Job job) {
        return job instanceof ExportSet set ? Optional.of(set.template()) : Optional.empty();
    }

    /** Writes the export that goes on where an instance of the Firebase extension leaves off. */
    public Created replace(ExtensionParameters extension, ExtensionParameters.Additions additions, Path folder) {
        Path place = folder.toAbsolutePath().normalize();
        String name = nameFor(extension.tablePrefix());
        String text = extension.export(additions);
        Export export = exports.parse(place.resolve(name + ".yaml"), text);
        for (Path file : Exports.files(place)) {
            Export other = exports.tryRead(file)
                    .filter(found -> tableOf(found).equals(tableOf(export)))
                    .orElse(null);
            if (other != null
                    && !other.source().identity().equals(export.source().identity())) {
                throw CommonCode.ALREADY_EXISTS.needsFix(
                        extension.file() + " names the table that " + file + " fills from "
                                + other.source().label() + ".",
                        "A table holds one export's documents. Give this instance another TABLE_ID.");
            } else if (other != null) {
                return new Created(extension.collection(), file, false);
            }
        }
        return new Created(extension.collection(), write(place, name, text), true);
    }

    private Created create(Connection source, Choice choice, Target target, Path folder, Map<String, Known> byTable) {
        String name = nameFor(choice.entry());
        for (int number = 1; ; number++) {
            String table = numbered(name, number);
            String text = text(source, choice, target, table);
            Export export = exports.parse(folder.resolve(table + ".yaml"), text);
            Known other = byTable.get(tableOf(export));
            if (other == null) {
                Path file = write(folder, table, text);
                byTable.put(tableOf(export), new Known(file, export));
                return new Created(choice.entry(), file, true);
            } else if (other.export().source().equals(export.source())) {
                return new Created(choice.entry(), other.file(), false);
            }
        }
    }

    private static Path write(Path folder, String name, String text) {
        for (int number = 1; ; number++) {
            Path file = folder.resolve(numbered(name, number) + ".yaml");
            if (Exports.writeNew(file, text)) {
                return file;
            }
        }
    }

    private static String text(Connection source, Choice choice, Target target, String table) {
        List<String> lines = new ArrayList<>();
        lines.add("source:");
        lines.add(line("connection", source.name()));
        lines.add(line(Services.sourceType(source).entryKey().name(), choice.entry()));
        if (!choice.filter().isEmpty()) {
            lines.add(line(Services.sourceType(source).filterKey().orElseThrow().name(), choice.filter()));
        }
        if (choice.note() != null) {
            lines.add("# " + choice.note().replaceAll("[\\p{C}\\p{Z}]+", " "));
        }
        if (choice.cursor() != null) {
            lines.add("cursor:");
            lines.add(line("field", choice.cursor()));
            if (!choice.start().isEmpty()) {
                lines.add(line("start", choice.start()));
            }
        }
        lines.addAll(destination(target, table));
        return String.join("\n", lines) + "\n";
    }

    static List<String> destination(Target target, String table) {
        List<String> lines = new ArrayList<>();
        if (target.staging() != null) {
            lines.add("staging: " + YamlScalars.write(target.staging(), false));
        }
        lines.add("destination:");
        lines.add(line("connection", target.destination().name()));
        lines.add(line(
                Services.destinationType(target.destination()).tableKey().name(),
                target.dataset() == null ? table : target.dataset() + "." + table));
        lines.add(line("mode", target.mode()));
        return lines;
    }

    static String line(String key, String value) {
        return "  " + key + ": " + YamlScalars.write(value, false);
    }

    private static String numbered(String name, int number) {
        return number == 1 ? name : name + "_" + number;
    }

    private static String tableOf(Export export) {
        return export.destination().identity().toLowerCase(Locale.ROOT);
    }
}
