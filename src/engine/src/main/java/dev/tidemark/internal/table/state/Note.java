package dev.tidemark.internal.table.state;

import com.google.common.collect.MapDifference;
import com.google.common.collect.Maps;
import dev.tidemark.api.Verdict;
import dev.tidemark.internal.spi.source.Position;
import java.io.UncheckedIOException;
import java.util.Optional;

/**
 * A checkpoint in the description of the state table, which costs no job to write or to read. It is outside the
 * transaction, so it counts only beside the run that it names. Without it the next run merely reads a little more.
 *
 * @param checkpoint with only those parts of the position that differ from the state row's
 */
record Note(String runId, Checkpoint checkpoint) {
    private static final int LONGEST = 16_000;
    static final String BLANK = "Tidemark's state.";
    private static final String SEPARATOR = "\n\n";

    /** Empty if the position has changed by more than a description can hold. */
    static Optional<String> write(State state, Checkpoint checkpoint) {
        MapDifference<String, String> change = Maps.difference(
                state.published().position().parts(), checkpoint.position().parts());
        Position changed = new Position(Maps.filterKeys(
                checkpoint.position().parts(), part -> !change.entriesInCommon().containsKey(part)));
        Verdict verdict = checkpoint.verdict();
        String text = BLANK
                + (verdict == null
                        ? ""
                        : " Last checked at " + verdict.checkedAt() + ": " + StateChange.word(verdict) + ".")
                + SEPARATOR
                + PackedJson.write(new Note(state.runId(), checkpoint.with(changed)), LONGEST / 2);
        return Optional.of(text)
                .filter(whole ->
                        whole.length() <= LONGEST && change.entriesOnlyOnLeft().isEmpty());
    }

    static Checkpoint read(String description, String runId, Checkpoint published) {
        return in(description, runId)
                .map(note -> note.checkpoint.with(published.position().with(note.checkpoint.position())))
                .orElse(published);
    }

    /** Whether the description has a note that does not count beside this run. */
    static boolean isVoid(String description, String runId) {
        return description.contains(SEPARATOR) && in(description, runId).isEmpty();
    }

    /** Anyone may edit a description, so one that cannot be read is as good as none. */
    private static Optional<Note> in(String description, String runId) {
        int start = description.indexOf(SEPARATOR);
        if (start < 0) {
            return Optional.empty();
        }
        try {
            return Optional.of(PackedJson.read(description.substring(start + SEPARATOR.length()), Note.class))
                    .filter(note -> runId.equals(note.runId));
        } catch (UncheckedIOException | IllegalArgumentException e) {
            return Optional.empty();
        }
    }
}
