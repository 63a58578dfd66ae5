package dev.tidemark.workbench.secrets;

import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.home.Home;
import dev.tidemark.internal.support.TextFiles;
import dev.tidemark.workbench.editing.Exports;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** Finds the home's exports that refer to a secret. */
public record SecretUsers(Home home) {
    /** A file that cannot be read counts as one that does. */
    public List<Path> of(String reference) {
        return Exports.files(home.exports()).stream()
                .filter(export -> mayUse(export, reference))
                .toList();
    }

    /** Whether an export has it as its hash key. */
    boolean hashWith(String reference) {
        Pattern use = Pattern.compile("hashKey[\"']?:\\s*[\"']?" + Pattern.quote(reference));
        return of(reference).stream().anyMatch(export -> {
            try {
                return use.matcher(TextFiles.read(export)).find();
            } catch (TidemarkException e) {
                return false;
            }
        });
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
