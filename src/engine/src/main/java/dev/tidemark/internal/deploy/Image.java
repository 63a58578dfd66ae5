package dev.tidemark.internal.deploy;

import dev.tidemark.internal.support.Json;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;

/** The one container image of a deployment, and the variables that it is started with. */
public final class Image {
    private final Workload workload;
    private final PortableHome home;
    private final Endpoints endpoints = new Endpoints();

    /** Refuses what only this machine has. */
    public Image(Workload workload, Map<String, String> environment) {
        this.workload = workload;
        workload.parts().forEach(part -> endpoints.check(part, environment));
        home = new PortableHome(workload, environment);
    }

    public List<String> secrets() {
        return home.variables().secrets();
    }

    /** With the values that they have here. */
    public NavigableMap<String, String> plainVariables() {
        NavigableMap<String, String> plain = home.variables().plain();
        if (workload.needsZone()) {
            plain.put("TZ", Trigger.name(ZoneId.systemDefault()));
        }
        return plain;
    }

    Endpoints endpoints() {
        return endpoints;
    }

    /** By their paths, without the program's. */
    Map<String, String> files(List<String> command) {
        Map<String, String> files = new LinkedHashMap<>();
        files.put(
                "Dockerfile",
                Language.fill(
                        "Dockerfile",
                        Map.of("heap", Integer.toString(workload.heapMegabytes()), "command", Json.write(command))));
        home.files().forEach((path, text) -> files.put("home/" + path, text));
        return files;
    }
}
