package dev.tidemark.internal.deploy;

import static java.util.stream.Collectors.joining;

import dev.tidemark.internal.support.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A deployment as one container on any host, in which the resident scheduler runs, repairs and follows everything. */
public final class Compose {
    private Compose() {}

    /** By their paths. */
    public static Map<String, String> files(Workload workload, Image image) {
        List<String> variables = new ArrayList<>();
        image.plainVariables().forEach((name, value) -> variables.add(variable(name, value.replace("$", "$$"))));
        image.secrets()
                .forEach(name ->
                        variables.add(variable(name, "${" + name + ":?Set this secret in the shell or in .env}")));
        variables.add(variable("GOOGLE_APPLICATION_CREDENTIALS", "/run/secrets/google"));
        String roles = Grants.neededBy(workload.jobs()).stream()
                .map(grant -> "#   " + grant.role() + " on the " + grant.scope() + " " + grant.resource())
                .collect(joining("\n"));
        Map<String, String> files = image.files(List.of("schedule", "--port", "8080", "--bind", "0.0.0.0"));
        // A new volume takes the owner of the folder that it covers, so the image must have that folder.
        files.put("home/staging/.keep", "");
        files.put(
                "compose.yaml",
                Language.fill(
                        "compose.yaml",
                        Map.of(
                                "name",
                                workload.id(),
                                "roles",
                                roles,
                                "memory",
                                2 * workload.heapMegabytes() + "m",
                                "variables",
                                String.join("\n", variables))));
        return files;
    }

    private static String variable(String name, String value) {
        return "      " + Json.write(name) + ": " + Json.write(value);
    }
}
