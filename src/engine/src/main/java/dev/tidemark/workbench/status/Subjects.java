package dev.tidemark.workbench.status;

import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.exportfile.ExportReader;
import dev.tidemark.internal.settings.ExportSet;
import dev.tidemark.internal.settings.Job;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.editing.Exports;
import dev.tidemark.workbench.members.Member;
import java.util.Map;
import java.util.Optional;

/** Reads the subject that a reference stands for, however broken its file is. It contacts no service. */
public record Subjects(Exports exports, ExportReader reader, Map<String, String> environment) {
    public Subject of(ExportRef ref) {
        try {
            Job job = exports.job(ref);
            return job instanceof ExportSet ? Subject.salvaged(ref, null, reader, environment) : Subject.of(ref, job);
        } catch (TidemarkException e) {
            return Subject.salvaged(ref, e, reader, environment);
        }
    }

    /** What a failure to get the export going is about. Empty for a member that no pass would take, such as a mistyped one. */
    public Optional<Subject> toBlame(ExportRef ref) {
        Subject file = of(ExportRef.of(ref.file()));
        if (ref.member() == null || file.mistake() != null) {
            return Optional.of(file);
        }
        return Optional.ofNullable(exports.describe(ref).member())
                .filter(Member::isInPass)
                .map(member -> of(ref));
    }
}
