package dev.tidemark.internal.settings;

import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a {@code destination} section. */
final class DestinationReader {
    private static final String BIGQUERY_KEYS =
            "type connection table project dataset mode location billingProject workDataset"
                    + " partition cluster maxBytesBilled credentials endpoint storageEndpoint " + FirebaseLayout.KEYS;
    private static final String DUCKDB_KEYS = "type connection path table mode " + FirebaseLayout.KEYS;

    /** Leaves room for the prefixes and suffixes of the state, staging and backup tables. */
    private static final String TABLE_NAME = "[\\p{L}\\p{M}\\p{N}_ -]{1,200}";

    private static final Pattern QUALIFIED = Pattern.compile("(?:(.+)[.:])?([^.:]+)\\.([^.]+)");

    private DestinationReader() {}

    static Destination read(Section destination) {
        if (destination.find("type").isEmpty()) {
            destination.allowing(BIGQUERY_KEYS + " path");
        }
        return destination.require("type").choice("bigquery", "duckdb").equals("bigquery")
                ? bigQuery(destination.allowing(BIGQUERY_KEYS))
                : duckDb(destination.allowing(DUCKDB_KEYS));
    }

    private static Destination bigQuery(Section section) {
        String defaultProject = section.find("project")
                .map(project -> project.as(Addresses::project))
                .orElse(null);
        String defaultDataset = section.text("dataset");
        List<String> table = section.require("table").as(text -> qualify(text, defaultProject, defaultDataset));
        List<String> work = section.find("workDataset")
                .map(dataset -> dataset.as(text -> qualify(text + ".state", table.get(0), null)))
                .orElse(table);
        List<String> cluster = section.find("cluster").isPresent() ? section.list("cluster", Setting::text) : null;
        if (cluster != null && cluster.size() > 4) {
            throw section.require("cluster")
                    .error("names more than four columns.", "BigQuery clusters by four at most.");
        }
        return new Destination.BigQuery(
                table.get(0),
                table.get(1),
                table.get(2),
                mode(section),
                section.text("location"),
                section.find("billingProject")
                        .map(project -> project.as(Addresses::project))
                        .orElse(table.get(0)),
                work.get(0),
                work.get(1),
                section.find("partition").map(DestinationReader::partition).orElse(null),
                cluster,
                section.find("maxBytesBilled")
                        .map(size -> size.as(Units::bytes))
                        .orElse(null),
                SourceReader.login(section),
                section.find("endpoint").map(Addresses::url).orElse(null));
    }

    /** Project, dataset and table, from any of the ways in which the console and the bq tool spell them. */
    private static List<String> qualify(String text, @Nullable String defaultProject, @Nullable String defaultDataset) {
        String name = text.replaceFirst("^`(.*)`$", "$1");
        Matcher parts =
                QUALIFIED.matcher(name.contains(".") || defaultDataset == null ? name : defaultDataset + "." + name);
        String project = parts.matches() && parts.group(1) != null ? parts.group(1) : defaultProject;
        if (!parts.matches() || project == null) {
            throw new IllegalArgumentException("Write project.dataset.table.");
        }
        return List.of(Addresses.project(project), Addresses.dataset(parts.group(2)), tableName(parts.group(3)));
    }

    private static Destination duckDb(Section section) {
        List<String> table = section.require("table").as(text -> {
            int dot = text.indexOf('.');
            return List.of(dot < 0 ? "main" : tableName(text.substring(0, dot)), tableName(text.substring(dot + 1)));
        });
        return new Destination.DuckDb(section.require("path").path(), table.get(0), table.get(1), mode(section));
    }

    private static String tableName(String name) {
        if (!name.matches(TABLE_NAME) || name.toLowerCase(Locale.ROOT).startsWith("_tidemark_")) {
            throw new IllegalArgumentException(
                    "A table's name has up to 200 letters, digits, underscores, dashes and spaces, and does not start with _tidemark_.");
        }
        return name;
    }

    private static Destination.Mode mode(Section section) {
        return section.find("mode")
                .map(mode -> mode.choice(Destination.Mode.class))
                .orElse(Destination.Mode.APPEND);
    }

    private static Destination.Partitioning partition(Setting setting) {
        if (!setting.isMap()) {
            return new Destination.Partitioning(setting.text(), "DAY");
        }
        Section section = new Section(setting).allowing("column by");
        String by = section.find("by")
                .map(unit -> unit.choice("hour", "day", "month", "year"))
                .orElse("day");
        return new Destination.Partitioning(section.require("column").text(), by.toUpperCase(Locale.ROOT));
    }
}
