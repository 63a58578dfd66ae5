package dev.tidemark.internal.unload;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.support.Json;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A run's hold on a folder. It is written once, so a run that has lost the folder cannot get it back.
 *
 * @param replaces the files that have to go once the run's manifest is written
 */
record Claim(int version, Set<String> replaces) {
    private static final int VERSION = 1;

    static Claim replacing(Set<String> names) {
        return new Claim(VERSION, names);
    }

    /** @param address where it lies, for messages */
    static Claim read(String json, String run, String address) {
        try {
            JsonNode tree = Json.MAPPER.readTree(json);
            Json.requireFormat(tree.path("version").asLong(), VERSION, address);
            JsonNode names = tree.path("replaces");
            if (names.isArray() && names.valueStream().allMatch(name -> Output.isDataFile(name.asText()))) {
                return Json.MAPPER.treeToValue(tree, Claim.class);
            }
            throw damaged(run, address, null);
        } catch (JsonProcessingException e) {
            throw damaged(run, address, e);
        }
    }

    private static TidemarkException damaged(String run, String address, @Nullable Throwable cause) {
        return UnloadCode.MANIFEST_DAMAGED.needsFix(
                address + " is damaged.",
                "Delete it, and those of the files " + Output.prefix(run) + "* that " + UnloadManifest.NAME
                        + " does not name.",
                cause);
    }
}
