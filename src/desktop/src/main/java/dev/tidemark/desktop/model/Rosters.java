package dev.tidemark.desktop.model;

import dev.tidemark.api.TidemarkException;
import dev.tidemark.desktop.task.Background;
import dev.tidemark.desktop.task.Poll;
import dev.tidemark.workbench.editing.ExportFile;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.members.Lineup;
import dev.tidemark.workbench.members.Members;
import java.util.List;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads the members of each file of many from its destination, which is free, so that those found by other machines show. */
final class Rosters {
    private static final Logger LOG = LoggerFactory.getLogger(Rosters.class);

    private Rosters() {}

    static void keepCurrent(Members members, ExportList exports, Background background) {
        Poll<List<Lineup>> lineups = new Poll<>(background, List.of(), () -> {
            List<ExportRef> files = shared(exports.files().get());
            return () -> files.stream().flatMap(file -> recall(members, file)).toList();
        });
        lineups.value().addListener((observable, before, now) -> exports.reload());
        exports.files().addListener((observable, before, now) -> {
            if (!shared(before).equals(shared(now))) {
                lineups.request();
            }
        });
        background.every(TableStatuses.KEPT, lineups::request);
    }

    private static List<ExportRef> shared(List<ExportFile> files) {
        return files.stream()
                .filter(file -> file.outline() != null
                        && file.outline().isSet()
                        && file.outline().sharesState())
                .map(ExportFile::ref)
                .toList();
    }

    /** The same failure shows as the health of the file's tables, and on its page. */
    private static Stream<Lineup> recall(Members members, ExportRef file) {
        try {
            return Stream.of(members.recall(file));
        } catch (TidemarkException e) {
            LOG.debug("The members of {} were not read", file.name(), e);
            return Stream.empty();
        }
    }
}
