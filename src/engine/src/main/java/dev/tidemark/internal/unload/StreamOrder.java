package dev.tidemark.internal.unload;

import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.spi.result.Results;
import dev.tidemark.internal.support.Json;
import dev.tidemark.internal.support.RemoteExecutor;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/**
 * The work on one stream, which the run does itself or gives to another process.
 *
 * <p>Each attempt of another process writes under names of its own, so that none can spoil a file that the manifest
 * describes. The run removes the files of those that did not report, and one that outlasts the run removes its own.
 */
public record StreamOrder(String run, LocalDate date, int number, Results.Stream stream) {
    private record Report(List<UnloadManifest.File> files) {}

    /** The other process's part, in a session for the order's run and date. Returns the report. */
    public String execute(UnloadSession session) {
        Output output = session.output();
        if (!output.takesFiles()) {
            throw UnloadCode.FOLDER_NOT_SHARED.needsFix(
                    "The machine that was to write stream " + number + " does not find the unload under way in "
                            + session.address() + ".",
                    "Set uri to a bucket, or to a folder that every machine has under the same path.");
        }
        List<String> written = new ArrayList<>();
        String attempt = "-" + UUID.randomUUID().toString().substring(0, 8);
        Memory memory = Memory.here(Runtime.getRuntime().availableProcessors(), 0);
        try (StreamFiles files = new StreamFiles(session, number, attempt, stream.fields(), memory, file -> {
            written.add(file.name());
            requireWanted(session, written);
        })) {
            return Json.write(new Report(copy(session, files)));
        }
    }

    List<UnloadManifest.File> perform(UnloadSession session, Memory memory) {
        try (StreamFiles files = new StreamFiles(session, number, "", stream.fields(), memory, file -> {})) {
            return copy(session, files);
        }
    }

    List<UnloadManifest.File> giveTo(RemoteExecutor executor) {
        return Json.read(executor.perform("stream " + number, Json.write(this)), Report.class)
                .files();
    }

    private List<UnloadManifest.File> copy(UnloadSession session, StreamFiles files) {
        session.results().read(stream, files::write);
        return files.finish();
    }

    private void requireWanted(UnloadSession session, List<String> written) {
        if (!session.output().takesFiles()) {
            written.forEach(session.folder()::delete);
            throw UnloadCode.FOLDER_TAKEN_OVER.failure(
                    TidemarkException.Kind.SUPERSEDED,
                    "The unload ended while this attempt at stream " + number + " was under way.",
                    "Its files were removed.",
                    null);
        }
    }
}
