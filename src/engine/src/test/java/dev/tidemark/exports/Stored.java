package dev.tidemark.exports;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.tidemark.api.Migration;
import java.util.List;

/** Whatever an export has written anywhere, as text to search. */
final class Stored {
    private Stored() {}

    static String everything(Rig rig) {
        StringBuilder all = new StringBuilder(rig.staged().toString());
        for (String table : rig.tables()) {
            rig.describe(table)
                    .filter(info -> !info.view())
                    .ifPresent(info -> all.append(info.description())
                            .append(rig.inWarehouse(warehouse -> warehouse
                                            .head(warehouse.target().sibling(table), 10_000)
                                            .values())
                                    .toString()));
        }
        return all.toString();
    }

    static List<String> backups(Rig rig) {
        return rig.tables().stream()
                .filter(name -> name.startsWith(rig.table + "_backup_"))
                .toList();
    }

    static String hash(String text) {
        return Hashing.hmacSha256(Rig.HASH_KEY.getBytes(UTF_8))
                .hashString(text, UTF_8)
                .toString();
    }

    static Migration migrate(Rig rig) {
        return rig.tidemark().migrate(rig.tidemark().previewMigration(), event -> {});
    }
}
