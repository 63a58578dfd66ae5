package dev.tidemark.testkit.benchmark;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.ObjectArrays;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/** An export file, with default settings unless more are given, and the commands on it. */
final class Export {
    private static final ObjectMapper JSON = new ObjectMapper();

    private final Rig rig;
    private final Origin origin;
    private final Sink sink;
    private final Path file;

    Export(Rig rig, Origin origin, Sink sink) throws IOException {
        this(rig, origin, sink, Map.of());
    }

    Export(Rig rig, Origin origin, Sink sink, Map<String, Object> more) throws IOException {
        this.rig = rig;
        this.origin = origin;
        this.sink = sink;
        this.file = rig.emptyFolder("export").resolve("orders.yaml");
        Map<String, Object> settings = new HashMap<>(more);
        settings.put("source", origin.source());
        settings.putIfAbsent("cursor", Map.of("field", "updatedAt"));
        sink.settings().forEach(settings::putIfAbsent);
        // JSON is YAML too.
        JSON.writeValue(file.toFile(), settings);
    }

    static JsonNode result(Measurement command) throws IOException {
        return JSON.readTree(command.output());
    }

    Measurement preview() throws IOException {
        return rig.tidemark("preview", "--json", file.toString());
    }

    Measurement run(String... flags) throws IOException {
        Measurement run = runUnchecked(flags);
        check();
        return run;
    }

    /** For a run whose output a later {@link #check} covers. */
    Measurement runUnchecked(String... flags) throws IOException {
        return rig.tidemark(ObjectArrays.concat(new String[] {"run", "--json", file.toString()}, flags, String.class));
    }

    void check() throws IOException {
        sink.content().require(origin.checksum());
    }
}
