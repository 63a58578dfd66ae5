package dev.tidemark.cli.output;

import dev.tidemark.workbench.text.JsonLines;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;

/** Messages as lines of JSON, under the names that Cloud Logging lifts into its entries. */
final class TerminalLog {
    enum Severity {
        DEBUG,
        INFO,
        WARNING,
        ERROR
    }

    private final Map<String, String> labels = new ConcurrentSkipListMap<>();

    TerminalLog copy() {
        TerminalLog copy = new TerminalLog();
        copy.labels.putAll(labels);
        return copy;
    }

    void label(String name, String value) {
        if (!value.isEmpty()) {
            labels.put(name, value);
        }
    }

    Line entry(Severity severity, String message, Map<String, ?> details) {
        Map<String, Object> entry = new LinkedHashMap<>();
        entry.put("severity", severity.name());
        entry.put("time", Instant.now());
        entry.put("message", message);
        entry.putAll(details);
        entry.put("logging.googleapis.com/labels", labels);
        return Line.of(JsonLines.value(entry).toString());
    }
}
