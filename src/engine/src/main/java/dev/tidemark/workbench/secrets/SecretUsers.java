package dev.tidemark.workbench.secrets;

import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.home.Home;
import dev.tidemark.internal.support.TextFiles;
import dev.tidemark.workbench.editing.Exports;
import java.nio.file.Path;
import java.util.List;

/** Finds the home's exports that refer to a secret. */
public record SecretUsers(Home home) {
    /** A file that cannot be read counts as one that does. */
    public List<Path> of(String reference) {
        return Exports.files(home.exports()).stream()
                .filter(export -> mayUse(export, reference))
                .toList();
    }

    private static boolean mayUse(Path export, String reference) {
        try {
            return TextFiles.read(export)
                    .replaceAll("(?i)\\$\\{keychain:\\s*([^{}\\s]+)\\s*}", "\\${keychain:$1}")
                    .contains(reference);
        } catch (TidemarkException e) {
            return true;
        }
    }
}
